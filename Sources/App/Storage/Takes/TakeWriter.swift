import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix

/// Writes a take as it goes.
package final class TakeWriter {
  /// It may become so at any time, so only the owner can read any take until its writer goes.
  package var isPrivate: Bool
  private let usualPermissions: mode_t
  private var ticks: Int = 0
  private let file: File
  /// The scene on show, by whose layers the file numbers its offsets.
  private var scene: Scene
  private var scope: Scope = Scope()

  package init(path: String, startingFrom mixer: SceneMixer, overwrite: Bool = false, isPrivate: Bool) throws
  {
    self.isPrivate = isPrivate
    scene = mixer.stage.scene
    let pending = try PendingFile(target: path, overwrite: overwrite, isPrivate: true)
    usualPermissions = try pending.usualPermissions()
    file = try pending.create()
    try file.write(TakeFormat.header(mixer, scope: &scope).compact + "\n")
    try pending.commit()
  }

  deinit { if !isPrivate { file.setPermissions(usualPermissions) } }

  /// Writes some ticks, each with the commands that came before it.
  package func add(_ more: [[Command]]) throws {
    var text = ""
    for commands in more {
      ticks += 1
      for command in commands { text += line(command) }
    }
    text += line(nil)
    try file.write(text)
  }

  private func line(_ command: Command?) -> String {
    defer { if case .change(let stage, _, _) = command { scene = stage.scene } }
    return TakeFormat.line(command, tick: ticks, in: scene, scope: &scope).compact + "\n"
  }
}
