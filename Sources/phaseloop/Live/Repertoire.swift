import Posix
import Show

/// Which scene is on show, which come before and after it, and whether its file has been saved again.
struct Repertoire {
  private(set) var name: String = ""
  /// Scene files that were opened by path.
  private var opened: [String] = []
  private var file: (path: String, status: FileStatus?)?

  init(showing entry: Programme.Entry) { show(entry) }

  mutating func show(_ entry: Programme.Entry) {
    (name, file) = (entry.file?.path ?? entry.name, entry.file)
    if file != nil, !all.contains(name) { opened.append(name) }
  }

  /// Every other scene, in the order that stepping from this one meets them.
  func others(inDirection step: Int) -> [String] {
    let names: [String] = step > 0 ? all : all.reversed()
    guard let index = names.firstIndex(of: name) else { return names }
    return Array(names[(index + 1)...] + names[..<index])
  }

  /// The scene's path, once after each save. While an editor has the file away, nothing has changed yet.
  mutating func changedFile() -> String? {
    guard let path = file?.path, let status = FileStatus(path), status.isRegular, status != file?.status
    else { return nil }
    file?.status = status
    return path
  }

  private var all: [String] {
    opened + Library.builtInScenes + Library.savedScenes.map { "\(UserFolder.scenes.path)/\($0).json" }
  }
}
