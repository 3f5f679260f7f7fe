import PhaseloopBase

/// The sound that a timeline's takes carry, with silence where they have none.
///
/// Live sound comes in bursts, so a tick may have brought no block or several. They are played in one piece.
package final class TakeSoundtrack: SoundStream {
  /// A block that came up to this many ticks late still follows on from the one before.
  private static let patience: Int = Tick.rate / 4
  /// Sound that has fallen this far behind its picture, as after a stall, skips ahead.
  private static let longestLag: Int = Tick.rate / 2

  private let playback: Playback
  private var waiting: [[Sample]] = []
  private var ticksRead: Int = 0
  private var ticksPlayed: Int = 0
  private var isSounding: Bool = false

  package init(_ timeline: Timeline) throws {
    playback = try Playback(PlaybackInput(timeline), start: 0, tracer: MixTracer(artwork: nil))
  }

  package func nextBlock() throws -> [Sample]? {
    ticksPlayed += 1
    let horizon = ticksPlayed + (isSounding ? Self.patience : 0)
    while ticksRead < ticksPlayed || (waiting.isEmpty && ticksRead < horizon) { try readTick() }
    if waiting.count > Self.longestLag { waiting.removeFirst(waiting.count - 1) }
    isSounding = !waiting.isEmpty
    return isSounding ? waiting.removeFirst() : Audio.silentBlock
  }

  package func skip(blocks: Int) throws {
    for _ in 0..<blocks { _ = try nextBlock() }
  }

  private func readTick() throws {
    ticksRead += 1
    try playback.advance(to: Double(ticksRead))
    for case .sound(let frame) in playback.show.lastCommands where !frame.samples.isEmpty {
      waiting.append(frame.samples)
    }
  }
}
