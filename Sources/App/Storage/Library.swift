import PhaseloopBase
import PhaseloopBuiltIn
import PhaseloopEngine
import Posix

/// Opens scenes, playlists and takes, by name or by path.
package struct Library: Sendable {
  package let userFolder: UserFolder
  private let overrides: [Override]
  /// Throws if a picture cannot be used.
  private let checkImage: @Sendable (String) throws -> Void

  package init(
    userFolder: UserFolder = .standard, overrides: [Override] = [],
    checkImage: @escaping @Sendable (String) throws -> Void = { _ in }
  ) {
    self.userFolder = userFolder
    self.overrides = overrides
    self.checkImage = checkImage
  }

  /// The built-in names and then the saved paths, in the order that the shoulder buttons go through them.
  package var scenes: [String] { BuiltIn.sceneNames + userFolder.files(on: .scenes) }

  /// The newest first.
  package var takes: [String] {
    userFolder.files(on: .takes).map { ($0, FileStatus($0)?.changed ?? 0) }.sorted { $0.1 > $1.1 }.map(\.0)
  }

  /// How something begins. Of a take, only the first line is read.
  package func preview(_ input: String) throws -> SceneMixer {
    guard let path = try Origin(input, saved: userFolder).path, try Take.isTake(path) else {
      return try open(input).start()
    }
    return try Take.begin(path: path, overrides: overrides).start
  }

  package func openDemo() throws -> Timeline { try open(BuiltIn.demoName) }

  /// Opens what the user asked for, which must have a use for every `--set`.
  package func openChecked(_ input: String) throws -> Timeline {
    let timeline = try open(input)
    let scenes = timeline.entries.map(\.scene)
    for change in overrides where !scenes.contains(where: { (try? change.check(against: $0)) != nil }) {
      try change.check(against: scenes[0])
    }
    return timeline
  }

  package func open(_ input: String) throws -> Timeline { try open(input, in: ".", allowsPlaylist: true) }

  private func open(_ input: String, in folder: String, allowsPlaylist: Bool) throws -> Timeline {
    let origin = try Origin(input, in: folder, saved: userFolder)
    if let path = origin.path, try Take.isTake(path) {
      let take = try Take(path: path, overrides: overrides)
      try reporting(at: path) { try take.imagePaths.forEach(checkImage) }
      return Timeline(entries: [Timeline.Entry(name: input, content: .take(take))])
    }
    // Noted before the file is read, so that a save in between is not missed.
    let revision = origin.path.flatMap(FileStatus.init)?.revision
    let root = try Field(parsing: try origin.text(), source: origin.path ?? input)
    let home = origin.path.map(Path.folder) ?? "."
    if Timeline.isPlaylist(root) {
      guard allowsPlaylist else {
        throw Problem.badInput("\(input): a playlist cannot play another playlist")
      }
      var playlist = try Timeline(playlist: root) { try open($0, in: home, allowsPlaylist: false).entries[0] }
      playlist.file = revision
      return playlist
    }
    var scene = try Scene(reading: root, locate: pathLocator(in: home))
    try Override.apply(overrides, to: &scene)
    try reporting(at: root.source) { try Set(scene.imagePaths).forEach(checkImage) }
    let name = origin.path ?? input.lowercased()
    return Timeline(entries: [Timeline.Entry(name: name, content: .scene(scene), file: revision)])
  }
}
