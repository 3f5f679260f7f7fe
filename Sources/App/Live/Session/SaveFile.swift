import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix
import PhaseloopStorage

/// The file that `--save` names. It is often the one being edited, so nothing in it may be lost.
package struct SaveFile {
  private let path: String
  private let isInput: Bool
  /// The file as it was when the window opened.
  private let original: FileRevision
  /// Whether it may replace a file that is not a scene.
  private let isForced: Bool

  package init(path: String, playing timeline: Timeline, isForced: Bool) throws {
    self.path = path
    self.isForced = isForced
    original = FileStatus.revision(of: path)
    isInput = timeline.entries.contains { $0.file.map { Path.isSame($0.path, path) } == true }
    try PendingFile.check(target: path, overwrite: true)
    guard Path.suffix(of: path) != "take" else {
      throw Problem.badInput(
        "--save \(path): a scene with that name would be read as a take; name another file")
    }
    if !isForced { try FileKind.scene.checkMayReplace(path) }
  }

  /// Returns a warning, if there is one. If the file cannot or must not be written, the scene is saved with the
  /// user's others, and the error says where.
  package func write(from session: LiveSession) throws -> String? {
    let show = session.player.show
    do {
      return try Path.whileLocked(Path.folder(of: path)) {
        if let reason = reasonToLeaveAlone(show.history) {
          throw Problem.failure("\(path): left as it is, since \(reason)")
        }
        return try write(show.mixer.stage)
      }
    } catch {
      let saved = Result { try session.library.userFolder.save(show.mixer.stage, title: show.title) }
      switch saved {
      case .success(let elsewhere): throw Problem.failure("\(error); saved \(elsewhere) instead")
      case .failure(let second):
        throw Problem.failure(
          "\(error); \(second); the scene was:\n\(show.mixer.stage.dialledScene().json.pretty)")
      }
    }
  }

  private func write(_ stage: Stage) throws -> String? {
    let folder = Path.absolute(Path.folder(of: Path.absolute(path)))
    let text = try SceneText(of: stage, in: folder)
    guard let rewritten = try text.written(into: path, in: folder) else {
      try PendingFile.write(text.bytes, to: path, overwrite: true)
      return text.warning
    }
    if try rewritten != TextFile.read(path) { try TextFile.write(rewritten, to: path) }
    return text.warning
  }

  private func reasonToLeaveAlone(_ history: SceneHistory) -> String? {
    if let shown = history.entry.file, Path.isSame(shown.path, path) {
      return FileStatus(shown.path).map { $0.revision != shown } == true
        ? "its last edit was not loaded" : nil
    }
    if isInput { return "another scene was on show" }
    guard isForced || (try? FileKind.scene.checkMayReplace(path)) != nil else {
      return "it is no longer a scene"
    }
    return Path.exists(path) && FileStatus.revision(of: path) != original
      ? "something else has saved it meanwhile" : nil
  }
}
