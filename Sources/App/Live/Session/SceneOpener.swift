import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix
import PhaseloopStorage

/// Finds and reads what the player asks for, and gets its pictures ready. All of it may take long.
struct SceneOpener: Sendable {
  private static let unknownScene: Effect = .complain(.unknownScene, address: "/phaseloop/scene")

  /// Saved scenes are known by their paths here, so its names are the built-in ones.
  let library: Library
  let musicFolder: String?
  /// The scenes that stepping passes over.
  let dropped: [String]
  let artwork: (any ArtworkSource & Sendable)?
  let reachesSavedFiles: Bool
  let history: SceneHistory
  /// The names in the open playlist, if there is one.
  let set: [String]?
  /// Of the window's picture.
  let size: PixelSize

  func open(_ cue: Cue) throws -> [Effect] {
    switch cue {
    case .file(let path): return arrive(try library.open(path), alone: true)
    case .named(let name):
      return reachesSavedFiles || scenes.contains(name) ? arrive(try library.open(name)) : []
    // A name may lead out of the playlist, and a number may not. Saved scenes come last, and win.
    case .listed(let name) where set == nil || reachesSavedFiles:
      return try choose(listed: scenes.last { Path.stem(of: $0).matches(name) })
    case .position(let index) where set == nil && index >= 0:
      return try choose(listed: scenes.dropFirst(index).first)
    case .listed, .position, .shortcut, .next, .cut: return [Self.unknownScene]
    case .step(let steps): return neighbour(by: steps)
    case .entry(let entry): return choose(entry)
    case .demo: return [.arrival(.demo(try library.openDemo()))]
    case .favourites(let names):
      var library = library
      library.favourites = names
      var demo = try library.openDemo()
      demo.entries.removeAll { !$0.isFavourite }
      return [demo.entries.isEmpty ? .news("no favourite is a scene that opens") : .arrival(.demo(demo))]
    }
  }

  func items(on shelf: Browser.Shelf) -> [Browser.Item] {
    switch shelf {
    case .albums: albums
    case .loops: library.takes.map { Browser.Item(name: $0, kind: .take) }
    case .scenes, .dropped: catalogue
    }
  }

  /// Each folder that has songs.
  private var albums: [Browser.Item] {
    guard let musicFolder, Path.exists(musicFolder), let list = try? SongList([musicFolder]) else {
      return []
    }
    return list.groups.map { Browser.Item(name: $0.folder ?? musicFolder, kind: .album, songs: $0.songs) }
  }

  private var catalogue: [Browser.Item] {
    let entries = (set ?? []).enumerated().map { Browser.Item(name: $1, kind: .entry($0)) }
    let scenes = library.scenesByKind.filter(isInReach)
    let others = reachesSavedFiles ? scenes + library.takes : set == nil ? scenes : []
    return entries
      + others.filter { set?.contains($0) != true }.map { (name: String) in
        Browser.Item(
          name: name, kind: Path.suffix(of: name) == "take" ? .take : name.contains("/") ? .saved : .builtIn)
      }
  }

  /// Decodes, scales and typesets what these will draw first.
  func prepare(_ entries: [Timeline.Entry]) -> [PlacedImage] {
    entries.filter(\.scene.hasArtwork).flatMap { (entry: Timeline.Entry) in
      var tracer = MixTracer(artwork: artwork.map { Sleeve($0) })
      var list = DrawList(size: size)
      tracer.trace(Snapshot(SceneMixer(entry.stage)), into: &list)
      return list.images
    }
  }

  private var scenes: [String] { library.scenes.filter(isInReach) }

  private func isInReach(_ name: String) -> Bool { reachesSavedFiles || !name.contains("/") }

  /// Unless it is to play `alone`, a scene leaves a playlist waiting.
  private func arrive(_ timeline: Timeline, alone: Bool = false) -> [Effect] {
    guard alone || timeline.length != nil else { return choose(timeline.first) }
    return timeline.skipWarnings + [
      .pictures(prepare([timeline.first] + timeline.overlays)), .arrival(.opened(timeline)),
    ]
  }

  private func choose(listed name: String?) throws -> [Effect] {
    try name.map { choose(try library.open($0).first) } ?? [Self.unknownScene]
  }

  private func choose(_ entry: Timeline.Entry) -> [Effect] {
    [.pictures(prepare([entry])), .arrival(.chosen(entry))]
  }

  /// A saved scene that no longer opens is passed over, and so is a playlist among them.
  private func neighbour(by steps: Int) -> [Effect] {
    var warnings: [Effect] = []
    for name in history.neighbours(by: steps, among: scenes) where !dropped.contains(name) {
      do {
        let timeline = try library.open(name)
        if timeline.length == nil { return warnings + choose(timeline.first) }
      } catch {
        warnings.append(.window(.report("warning: skipping \(error)")))
      }
    }
    return warnings
  }
}

extension Timeline {
  var skipWarnings: [Effect] { skipped.prefix(8).map { .window(.report("warning: skipping \($0)")) } }
}
