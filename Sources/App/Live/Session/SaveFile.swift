import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix
import PhaseloopStorage

/// The file that `--save` names. It is often the one being edited, so nothing in it may be lost.
package struct SaveFile {
  private let path: String
  private let isInput: Bool
  /// Whether it may replace a file that is not a scene.
  private let isForced: Bool

  package init(path: String, playing timeline: Timeline, isForced: Bool) throws {
    self.path = path
    self.isForced = isForced
    isInput = timeline.entries.contains { $0.file.map { Path.isSame($0.path, path) } == true }
    try PendingFile.check(target: path, overwrite: true)
    guard Path.suffix(of: path) != "take" else {
      throw Problem.badInput(
        "--save \(path): a scene with that name would be read as a take; name another file")
    }
    if !isForced { try FileKind.scene.checkMayReplace(path) }
  }

  /// Returns a warning, if there is one.
  package func write(from session: LiveSession) throws -> String? {
    if let reason = reasonToLeaveAlone(session.player.history) {
      throw Problem.failure(
        "\(path): left as it is, since \(reason); saved \(try session.saveNewScene()) instead")
    }
    let folder = Path.absolute(Path.folder(of: Path.absolute(path)))
    let text = try SceneText(of: session.player.mixer.stage, in: folder)
    // A file that says the same keeps its comments and layout.
    let present = try? Library().open(Path.resolve(Path.name(of: Path.absolute(path)), in: folder))
    if present?.length != nil
      || text.bytes != present.map({ Array($0.entries[0].scene.json(in: folder).pretty.utf8) })
    {
      try PendingFile.write(text.bytes, to: path, overwrite: true)
    }
    return text.warning
  }

  private func reasonToLeaveAlone(_ history: SceneHistory) -> String? {
    if let shown = history.file, Path.isSame(shown.path, path) {
      return FileStatus(shown.path).map { $0.revision != shown } == true
        ? "its last edit was not loaded" : nil
    }
    if isInput { return "another scene was on show" }
    return isForced || (try? FileKind.scene.checkMayReplace(path)) != nil ? nil : "it is no longer a scene"
  }
}
