import Posix
import Scene
import Show

/// Which scene is on show, which come before and after it, and whether its file has been saved again.
struct SceneHistory {
  private(set) var name: String = ""
  /// Scene files that were opened by path.
  private var opened: [String] = []
  /// The file of the scene on show, as it was when that was read.
  private(set) var loaded: (path: String, status: FileStatus?)?
  /// How that file was when it was last tried.
  private var lastSeen: FileStatus?

  /// What was dialled in on the scenes that the player has stepped away from.
  private var keptOffsets: [String: [(id: ParameterID, offset: Double)]] = [:]

  init(showing entry: Timeline.Entry) { show(entry) }

  mutating func show(_ entry: Timeline.Entry) {
    name = entry.file?.path ?? entry.name
    loaded = entry.file
    lastSeen = entry.file?.status
    if loaded != nil, !all.contains(name) { opened.append(name) }
  }

  mutating func keepOffsets(of stage: Stage) { keptOffsets[name] = stage.offsets }

  mutating func forgetOffsets() { keptOffsets = [:] }

  func withKeptOffsets(_ stage: Stage) -> Stage {
    var stage: Stage = stage
    for (id, offset) in keptOffsets[name] ?? [] { stage.setOffset(offset, of: id) }
    return stage
  }

  /// Every other scene, in the order that stepping from this one meets them.
  func others(inDirection step: Int) -> [String] {
    let names: [String] = step > 0 ? all : all.reversed()
    guard let index = names.firstIndex(of: name) else { return names }
    return Array(names[(index + 1)...] + names[..<index])
  }

  /// The scene's path, once after each save. While an editor has the file away, nothing has changed yet.
  mutating func changedFile() -> String? {
    guard let path = loaded?.path, let status = FileStatus(path), status.isRegular, status != lastSeen
    else { return nil }
    lastSeen = status
    return path
  }

  private var all: [String] {
    opened + Library.builtInScenes + Library.savedScenes.map { "\(UserFolder.scenes.path)/\($0).json" }
  }
}
