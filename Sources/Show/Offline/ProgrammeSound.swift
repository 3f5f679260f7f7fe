import Sound

/// The sound that a programme's takes carry, with silence where they have none.
package final class ProgrammeSound: SoundStream {
  private var director: Director

  package init(_ programme: Programme) { director = Director(programme, repeats: programme.isPlaylist) }

  package func nextBlock() throws -> [Sample]? {
    var commands: [Command] = []
    try director.nextCommands(into: &commands)
    for case .sound(let frame) in commands where !frame.samples.isEmpty { return frame.samples }
    return Audio.silentBlock
  }

  package func skip(blocks: Int) throws {
    for _ in 0..<blocks { _ = try nextBlock() }
  }
}
