import Diagnostics
import JSON
import Posix
import Scene
import Show

/// The file that `--save` names. It is often the one being edited, so nothing in it may be lost.
struct SaveFile {
  private let path: String
  private let isInput: Bool

  init(path: String, playing timeline: Timeline) throws {
    try PendingFile.check(target: path, overwrite: true)
    guard Path.suffix(of: path) != "take", Self.contents(of: path)?.length == nil else {
      throw Problem.badInput("--save \(path): a scene cannot replace a take or playlist; name another file")
    }
    self.path = path
    isInput = timeline.entries.contains { $0.file.map { Path.isSame($0.path, path) } == true }
  }

  func write(from live: LivePlayer) throws {
    if let reason = reasonToLeaveAlone(live) {
      throw Problem.failure(
        "\(path): left as it is, since \(reason); saved \(try live.saveNewScene()) instead")
    }
    let folder: String = Path.folder(of: Path.absolute(path))
    let text: String = live.mixer.stage.dialledScene.json(in: folder).pretty
    // A file that says the same keeps its comments and layout.
    guard text != Self.contents(of: path)?.entries[0].scene.json(in: folder).pretty else {
      return
    }
    try PendingFile.write(Array(text.utf8), to: path, overwrite: true)
  }

  private func reasonToLeaveAlone(_ live: LivePlayer) -> String? {
    guard let shown = live.history.loaded, Path.isSame(shown.path, path) else {
      return isInput ? "another scene was on show" : nil
    }
    return Path.exists(path) && FileStatus(path) != shown.status ? "its last edit was not loaded" : nil
  }

  private static func contents(of path: String) -> Timeline? {
    Path.exists(path) ? try? Library().open(Path.absolute(path)) : nil
  }
}
