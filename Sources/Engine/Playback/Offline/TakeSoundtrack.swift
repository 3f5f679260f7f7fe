import Sound

/// The sound that a programme's takes carry, with silence where they have none.
package final class TakeSoundtrack: SoundStream {
  private var timelinePlayer: TimelinePlayer

  package init(_ timeline: Timeline) {
    timelinePlayer = TimelinePlayer(timeline, repeats: timeline.isPlaylist)
  }

  package func nextBlock() throws -> [Sample]? {
    var commands: [Command] = []
    try timelinePlayer.nextCommands(into: &commands)
    for case .sound(let frame) in commands where !frame.samples.isEmpty { return frame.samples }
    return Audio.silentBlock
  }

  package func skip(blocks: Int) throws {
    for _ in 0..<blocks { _ = try nextBlock() }
  }
}
