import PhaseloopBase

/// The sound that a timeline's takes carry, with silence where they have none.
///
/// Live sound comes in bursts, so a tick may have brought no block or several. They are played in one piece.
package final class TakeSoundtrack: SoundStream {
  private let playback: Playback
  /// Sound that has fallen half a second behind its picture, as after a stall, skips ahead.
  private var buffer: SoundBuffer<[Sample]> = SoundBuffer(limit: Tick.rate / 2, inHand: 0)
  private var ticksRead: Int = 0
  private var ticksPlayed: Int = 0
  private var isSounding: Bool = false

  package init(_ timeline: Timeline) throws {
    playback = try Playback(PlaybackInput(timeline))
  }

  package func nextBlock() throws -> [Sample]? {
    ticksPlayed += 1
    // A block that came a little late still follows on from the one before.
    let horizon = ticksPlayed + (isSounding ? SoundBuffer<[Sample]>.patience : 0)
    while ticksRead < ticksPlayed || (buffer.count == 0 && ticksRead < horizon) { try readTick() }
    let block = buffer.take()?.last
    isSounding = block != nil
    return block ?? Audio.silentBlock
  }

  package func skip(blocks: Int) throws {
    for _ in 0..<blocks { _ = try nextBlock() }
  }

  private func readTick() throws {
    ticksRead += 1
    try playback.advance(to: Double(ticksRead))
    for case .sound(let frame) in playback.show.lastCommands where !frame.samples.isEmpty {
      buffer.append([frame.samples])
    }
  }
}
