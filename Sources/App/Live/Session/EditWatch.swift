import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix

/// Reads again whatever is on show once its files have been saved. It goes by what is there, and not by how that came.
struct EditWatch {
  private struct Watches: Sendable {
    var scene: FileWatch = FileWatch()
    var set: FileWatch = FileWatch()
    var overlays: FileWatch = FileWatch()
  }

  private static let ticksBetweenLooks: Int = Tick.rate / 20

  private var watches: Watches = Watches()
  private var changeCount: Int = 0
  private var nextLook: Int = 0
  private var look: BackgroundWork<(Watches, [Effect])>?

  func wait() { look?.wait() }

  mutating func collect() -> [Effect] {
    guard let (seen, effects) = look?.answer else { return [] }
    watches = seen
    look = nil
    return effects
  }

  /// Call it after a tick, when the player has taken up all that was collected.
  mutating func lookIfDue(at show: Show, ticks: Int, opener: @autoclosure () -> SceneOpener) {
    guard look == nil, ticks >= nextLook else { return }
    nextLook = ticks + Self.ticksBetweenLooks
    let scene = show.history.entry
    let set = show.programme.set
    let overlays = show.overlays.entries
    let overlayFiles = overlays.flatMap(\.files)
    guard set != nil || !scene.files.isEmpty || !overlayFiles.isEmpty else { return }
    // A playlist may bring back a scene as it was before its last edit.
    if changeCount != show.mixer.changeCount { watches.scene = FileWatch() }
    changeCount = show.mixer.changeCount

    look = BackgroundWork { [watches, opener = opener()] in
      var watches = watches
      var effects: [Effect] = []
      if let set, let file = set.file, watches.set.hasChanged(since: [file] + set.sources) {
        effects += Effect.of { try Self.reopen(set: file.path, with: opener) }
      }
      if watches.overlays.hasChanged(since: overlayFiles) {
        effects += Effect.of {
          let edited = try overlays.map { $0.files.isEmpty ? $0 : try opener.library.openOverlay($0.name) }
          return [.pictures(opener.prepare(edited)), .arrival(.editedOverlays(edited))]
        }
      }
      if watches.scene.hasChanged(since: scene.files) { effects += Self.reopen(scene, with: opener) }
      return (watches, effects)
    }
  }

  private static func reopen(set path: String, with opener: SceneOpener) throws -> [Effect] {
    let timeline = try opener.library.open(path)
    guard timeline.isPlaylist else { throw Problem.badInput("\(path): is no longer a playlist") }
    let shown = timeline.entries.filter { $0.name == opener.history.name }.prefix(1)
    return timeline.skipWarnings + [
      .pictures(opener.prepare(shown + timeline.overlays)), .arrival(.editedSet(timeline)),
    ]
  }

  private static func reopen(_ scene: Timeline.Entry, with opener: SceneOpener) -> [Effect] {
    do {
      let timeline = try opener.library.open(scene.name, setting: scene.overrides)
      guard timeline.length == nil else { throw Problem.badInput("\(scene.name): is no longer a scene") }
      var edited = timeline.first
      edited.overrides = scene.overrides
      return [.pictures(opener.prepare([edited])), .arrival(.editedScene(edited))]
    } catch {
      return [.arrival(.brokenEdit("\(error)"))]
    }
  }
}
