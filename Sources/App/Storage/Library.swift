import CAssets
import Diagnostics
import Drawing
import GameLoop
import JSON
import Posix
import Scene

/// Finds and opens scenes, playlists and takes, by name or by path.
package struct Library {
  package static let demoName: String = "demo"
  /// In the order that the shoulder buttons go through them.
  package static let builtInScenes: [String] = builtIn.map(\.name).filter { $0 != demoName }

  private static let builtIn: [(name: String, text: String)] = (0..<asset_count()).map {
    (String(cString: asset_name($0)), String(cString: asset_text($0)))
  }

  private let overrides: [Override]
  /// Throws if a picture cannot be used.
  private let checkImage: (String) throws -> Void

  package init(overrides: [Override] = [], checkImage: @escaping (String) throws -> Void = { _ in }) {
    self.overrides = overrides
    self.checkImage = checkImage
  }

  package static var savedScenes: [String] { UserFolder.scenes.names(withSuffix: "json") }

  /// The text of a scene or playlist, as UTF-8.
  package static func text(of input: String) throws -> [UInt8] {
    try path(of: input, in: ".").map(TextFile.read) ?? builtInText(input)
  }

  /// Opens what the user asked for, which must have a use for every `--set`.
  package func openChecked(_ input: String) throws -> Timeline {
    let timeline: Timeline = try open(input)
    let scenes: [Scene] = timeline.entries.map(\.scene)
    for change in overrides where !scenes.contains(where: { (try? change.check(against: $0)) != nil }) {
      try change.check(against: scenes[0])
    }
    return timeline
  }

  package func open(_ input: String) throws -> Timeline { try open(input, in: ".", allowsPlaylist: true) }

  private func open(_ input: String, in folder: String, allowsPlaylist: Bool) throws -> Timeline {
    let path: String? = try Self.path(of: input, in: folder)
    if let path, try Self.isTake(path) {
      let take = try Take(path: path, overrides: overrides)
      try reporting(at: path) { try take.imagePaths.forEach(checkImage) }
      return Timeline(entries: [
        Timeline.Entry(name: input, content: .take(take), ticks: max(1, take.ticks))
      ])
    }
    let status: FileStatus? = path.flatMap(FileStatus.init)
    let root = try Field(
      parsing: try path.map(TextFile.read) ?? Self.builtInText(input), source: path ?? input)
    let home: String = path.map(Path.folder) ?? "."
    if root["playlist"] != nil || (root["fade"] != nil && root["layers"] == nil) {
      guard allowsPlaylist else {
        throw Problem.badInput("\(input): a playlist cannot play another playlist")
      }
      return try playlist(root, in: home)
    }
    var scene = try Scene(reading: root, folder: home)
    try Override.apply(overrides, to: &scene)
    try reporting(at: root.source) { try Set(scene.imagePaths).forEach(checkImage) }
    return Timeline(entries: [
      Timeline.Entry(
        name: path == nil ? input.lowercased() : input, content: .scene(scene),
        file: path.map { ($0, status) })
    ])
  }

  private func playlist(_ root: Field, in folder: String) throws -> Timeline {
    try root.checkVersion(newest: Timeline.playlistVersion)
    try root.allow(keys: ["version", "name", "fade", "playlist"])
    var timeline = Timeline(
      entries: [], fade: try root["fade"]?.number(in: 0...3600) ?? 2, isPlaylist: true)
    var opened: [String: Timeline.Entry] = [:]
    for field in try root.required("playlist").elements(count: 1...Timeline.mostEntries) {
      do {
        try field.allow(keys: ["play", "seconds"])
        let name: String = try field.required("play").string().trimmed
        var entry: Timeline.Entry =
          try opened[name]
          ?? reporting(at: field.place) { try open(name, in: folder, allowsPlaylist: false).entries[0] }
        opened[name] = entry
        entry.ticks =
          try field["seconds"].map { Tick.count(in: try $0.number(in: 0.01...86_400)) } ?? entry.ticks
          ?? Tick.count(in: Timeline.usualSeconds)
        timeline.entries.append(entry)
      } catch let problem as Problem {
        timeline.skipped.append(problem.description)
      }
    }
    guard !timeline.entries.isEmpty else {
      throw Problem.badInput(
        "\(root.source): no entry can be played:\n" + timeline.skipped.prefix(5).joined(separator: "\n"))
    }
    return timeline
  }

  /// The file that `input` stands for; nil for a built-in name.
  private static func path(of input: String, in folder: String) throws -> String? {
    if input.contains("/") || input.contains(".") { return Path.resolve(input, in: folder) }
    if builtIn.contains(where: { $0.name.matches(input) }) { return nil }
    var names: [String] = builtIn.map(\.name)
    for saved in [UserFolder.scenes.path, UserFolder.takes.path] {
      let files: [String] = Path.contents(of: saved)
      if let file = files.first(where: { Path.stem(of: $0).matches(input) }) { return saved + "/" + file }
      names += files.map(Path.stem)
    }
    let hint: String =
      Path.exists(Path.resolve(input, in: folder))
      ? "; for the file, write ./\(input)" : suggestion(for: input, among: names)
    throw Problem.badInput("no scene is named \(quoted(input))\(hint)")
  }

  private static func builtInText(_ name: String) -> [UInt8] {
    Array((builtIn.first { $0.name.matches(name) }?.text ?? "").utf8)
  }

  /// By its suffix, or else by how it starts. A pipe can be read only once, so it is not looked into.
  private static func isTake(_ path: String) throws -> Bool {
    guard Path.suffix(of: path) != "take", FileStatus(path)?.isRegular == true else {
      return Path.suffix(of: path) == "take"
    }
    return try File(reading: path).read(upTo: 24).split(separator: UInt8(ascii: "\"")).contains(
      ArraySlice("take".utf8))
  }
}
