import PhaseloopBase
import PhaseloopBuiltIn
import PhaseloopEngine
import PhaseloopPosix

/// Opens scenes, playlists and takes, by name or by path.
package struct Library: Sendable {
  package static let plotName: String = "plot"

  package let userFolder: UserFolder
  /// The text of the scene that `phaseloop plot` has made.
  package var plot: String?
  package var overrides: [Override]
  /// For a director. The demo also draws on the favourites.
  package var seed: Int = 1
  package var wishes: Wishes = Wishes()
  package var favourites: [String] = []
  /// What `--overlay` names.
  package var overlays: [String] = []
  /// Throws if a picture or a font file cannot be used.
  package var checkArtwork: @Sendable (String) throws -> Void = { _ in }
  private var knowsSavedNames: Bool = true

  package init(userFolder: UserFolder = .standard, overrides: [Override] = []) {
    self.userFolder = userFolder
    self.overrides = overrides
  }

  /// The same library, for what the program names itself: a name then always means the built-in scene.
  package var builtIn: Library {
    var library = self
    library.knowsSavedNames = false
    return library
  }

  /// The built-in names and then the saved paths, in the order that the shoulder buttons go through them.
  package var scenes: [String] { BuiltIn.sceneNames + userFolder.files(on: .scenes) }

  /// The same, with the built-in ones by kind, and then the liked looks.
  package var scenesByKind: [String] {
    BuiltIn.kinds.flatMap(\.scenes) + userFolder.files(on: .scenes) + userFolder.files(on: .looks)
  }

  package static func kind(ofScene name: String) -> String? { BuiltIn.kind(ofScene: name) }

  /// The newest first.
  package var takes: [String] {
    userFolder.files(on: .takes).map { ($0, FileStatus($0)?.changed ?? 0) }.sorted { $0.1 > $1.1 }.map(\.0)
  }

  /// How something begins. Of a take, only the first line is read.
  package func preview(_ input: String) throws -> SceneMixer {
    guard let path = try origin(of: input).path, try Take.isTake(path) else {
      return try open(input).start()
    }
    return try TakeCursor(path: path, overrides: overrides).start
  }

  /// The built-in card, unless the timeline shows the title itself.
  package func card(for timeline: Timeline) throws -> TitleCard? {
    guard !timeline.overlays.contains(where: \.scene.showsTitle), !timeline.entries[0].scene.showsTitle else {
      return nil
    }
    return TitleCard(try builtIn.openEntry(BuiltIn.cardName, in: ".", overrides: []).scene)
  }

  /// Whether an input is a song, a folder or a list of songs. The name of a scene wins over a folder's.
  package func isMusic(_ input: String) -> Bool {
    let isName = !input.contains("/") && !input.contains(".") && (try? origin(of: input)) != nil
    return !isName && SongList.takes(input)
  }

  /// What a playlist in any folder must call an entry, to open the same one.
  package func lastingName(of entry: Timeline.Entry) -> String {
    guard entry.file == nil, entry.take == nil, !entry.name.contains(".") else {
      return Path.absolute(entry.name)
    }
    return (try? origin(of: entry.name).path) == nil ? entry.name : Origin.builtInPrefix + entry.name
  }

  package func openDemo() throws -> Timeline { try builtIn.open(BuiltIn.demoName) }

  /// Opens what the user asked for, which must have a use for every `--set`.
  /// With no `input`, it is the built-in `fallback`.
  package func openChecked(_ input: String?, or fallback: String = BuiltIn.demoName) throws -> Timeline {
    var timeline = try input.map { try open($0) } ?? builtIn.open(fallback)
    if !overlays.isEmpty {
      // A card has a shade, which must lie under the others.
      timeline.overlays = try reporting(at: "--overlay") { try overlays.map { try openOverlay($0) } }.sorted {
        $0.scene.showsTitle && !$1.scene.showsTitle
      }
    }
    let scenes = timeline.scenes
    for change in overrides where !scenes.contains(where: { (try? change.check(against: $0)) != nil }) {
      try change.check(against: scenes[0])
    }
    try reporting(at: "--without") { try checkWishes(against: timeline) }
    return timeline
  }

  private func checkWishes(against timeline: Timeline) throws {
    guard !wishes.without.isEmpty else { return }
    let names =
      scenes.map { Path.stem(of: $0).lowercased() } + Palette.allNames
      + timeline.entries.flatMap(\.shortNames)
    if let unknown = wishes.without.sorted().first(where: { !names.contains($0) }) {
      throw Problem.badInput(
        "no scene or palette is named \(quoted(unknown))" + suggestion(for: unknown, among: names))
    }
    guard wishes.leavesPalette else { throw Problem.badInput("this leaves no palette") }
    guard !timeline.isDirected || !timeline.entries.allSatisfy(wishes.leavesOut) else {
      throw Problem.badInput("this leaves no scene")
    }
  }

  /// `own` are a playlist entry's, which `--set` overrules.
  package func open(_ input: String, setting own: [Override] = []) throws -> Timeline {
    try open(input, in: ".", overrides: own + overrides)
  }

  package func openOverlay(_ input: String, in folder: String = ".") throws -> Timeline.Entry {
    let own = overrides.filter(\.namesLayer)
    if let path = try origin(of: input, in: folder).path, Self.isPicture(path) {
      try checkArtwork(path)
      let file = Override(key: BuiltIn.logoName + ".file", text: Path.absolute(path))
      let logo = try builtIn.openEntry(BuiltIn.logoName, in: folder, overrides: [file] + own)
      var entry = Timeline.Entry(name: path, scene: logo.scene)
      entry.artworkFiles = logo.artworkFiles
      return entry
    }
    let entry = try openEntry(input, in: folder, overrides: own)
    guard entry.take == nil else {
      throw Problem.badInput("\(input): an overlay must be a scene, not a take")
    }
    return entry
  }

  /// Any file but a scene's, which begins with a brace or a comment.
  private static func isPicture(_ path: String) -> Bool {
    guard FileStatus(path)?.isRegular == true, !["json", "take"].contains(Path.suffix(of: path)) else {
      return false
    }
    return (try? TextFile.read(path))?.first { $0 > 0x20 }.map("{/#".utf8.contains) != true
  }

  private func origin(of input: String, in folder: String = ".") throws -> Origin {
    if let plot, input == Self.plotName { return .builtIn(text: plot) }
    return try Origin(input, in: folder, saved: knowsSavedNames ? userFolder : nil)
  }

  private func openEntry(_ input: String, in folder: String, overrides: [Override]) throws -> Timeline.Entry {
    try open(input, in: folder, overrides: overrides, isEntry: true).entries[0]
  }

  private func open(_ input: String, in folder: String, overrides: [Override], isEntry: Bool = false) throws
    -> Timeline
  {
    let origin = try origin(of: input, in: folder)
    if let path = origin.path, try Take.isTake(path) {
      var take = try Take(path: path, overrides: overrides)
      try reporting(at: path) { try take.artworkPaths.forEach(checkArtwork) }
      // A playlist may have more takes than a process has descriptors.
      if isEntry { take.cursor.rest() }
      return Timeline(entries: [Timeline.Entry(name: path, take: take)])
    }
    // Noted before the file is read, so that a save in between is not missed.
    let revision = origin.path.flatMap { FileStatus($0) }?.revision
    let home = origin.path.map(Path.folder) ?? "."
    let root = try Field(parsing: origin.text(), source: origin.path ?? input, locate: pathLocator(in: home))
    let isLook = origin.path.map(LookFile.isOne) == true
    if Timeline.isPlaylist(root), !isLook {
      guard !isEntry else {
        throw Problem.badInput("\(input): a playlist cannot play another playlist, or be an overlay")
      }
      var reader = self
      reader.knowsSavedNames = origin.path != nil
      var playlist = try reader.readPlaylist(root, in: home)
      playlist.file = revision
      playlist.seed = seed
      playlist.wishes = wishes
      if origin.path == nil, input.matches(BuiltIn.demoName) { builtIn.addFavourites(to: &playlist) }
      return playlist
    }
    var scene = try Scene(reading: root)
    guard !isLook || scene.artworkPaths.isEmpty else {
      throw Problem.badInput("\(root.source): the scene in this picture names a file, which a look may not")
    }
    try Override.apply(overrides, to: &scene)
    var entry = Timeline.Entry(
      name: origin.path ?? String(input.lowercased().trimmingPrefix(Origin.builtInPrefix)),
      scene: scene, file: revision)
    entry.overrides = overrides
    entry.isLook = isLook
    entry.artworkFiles = Set(scene.artworkPaths).sorted().map(FileStatus.revision)
    try reporting(at: root.source) { try entry.artworkFiles.map(\.path).forEach(checkArtwork) }
    return Timeline(entries: [entry])
  }

  private func addFavourites(to demo: inout Timeline) {
    for name in favourites {
      let entry =
        demo.entries.first { $0.name == name } ?? (try? openEntry(name, in: ".", overrides: overrides))
      if let entry, entry.take == nil { demo.add(favourite: entry) }
    }
  }

  private func readPlaylist(_ root: Field, in folder: String) throws -> Timeline {
    var sources: [FileRevision] = []
    func note(_ name: String) {
      guard let path = try? origin(of: name, in: folder).path, (try? Take.isTake(path)) != true
      else { return }
      sources.append(FileStatus.revision(of: path))
    }
    var playlist = try Timeline(playlist: root) { (name: String, own: [Override]) in
      note(name)
      return try openEntry(name, in: folder, overrides: own + overrides)
    }
    if let field = root["overlay"], case let name = try field.string().trimmed {
      note(name)
      playlist.overlays = [try reporting(at: field.place) { try openOverlay(name, in: folder) }]
    }
    playlist.sources = sources
    return playlist
  }
}
