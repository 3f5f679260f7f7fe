import PhaseloopBase

/// The sound that a timeline's takes carry, with silence where they have none.
///
/// Live sound comes in bursts, so a tick may have brought no block or several. They are played in one piece.
package final class TakeSoundtrack: SoundStream {
  private let playback: Playback
  /// Sound that has fallen half a second behind its picture, as after a stall, skips ahead.
  private var buffer: SoundBuffer<[Sample]> = SoundBuffer(limit: Tick.rate / 2, inHand: 0)
  private var ticksPlayed: Int = 0
  private var isSounding: Bool = false
  /// What has not been read of the last block.
  private var spare: ArraySlice<Sample> = []

  package init(_ timeline: Timeline, from start: Int = 0) throws {
    playback = try Playback(PlaybackInput(timeline))
    for _ in 0...start / Audio.blockLength { spare = try nextBlock().dropFirst(start % Audio.blockLength) }
  }

  package func read(upTo count: Int) throws -> [Sample] {
    if spare.isEmpty { spare = try nextBlock()[...] }
    defer { spare = spare.dropFirst(count) }
    return Array(spare.prefix(count))
  }

  private func nextBlock() throws -> [Sample] {
    ticksPlayed += 1
    // A block that came a little late still follows on from the one before.
    let horizon = ticksPlayed + (isSounding ? SoundBuffer<[Sample]>.patience : 0)
    while playback.tick < (buffer.count == 0 ? horizon : ticksPlayed) {
      try playback.advance(to: Double(playback.tick + 1))
      for case .sound(let frame) in playback.show.lastCommands where !frame.samples.isEmpty {
        buffer.append([frame.samples])
      }
    }
    let block = buffer.take()?.last
    isSounding = block != nil
    return block ?? Audio.silentBlock
  }
}
