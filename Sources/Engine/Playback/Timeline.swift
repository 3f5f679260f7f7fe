import PhaseloopBase

/// What to play: a scene, a take, or a playlist of them.
package struct Timeline: Sendable {
  package struct Entry: Sendable {
    package enum Content: Sendable {
      case scene(Scene)
      case take(Take)
    }

    /// The name or path that it was opened by.
    package let name: String
    package let content: Content
    /// For a scene from a file: that file as it was when it was read.
    package let file: FileRevision?
    /// Its length with its fade; nil for a scene that plays on.
    package var ticks: Int?

    package init(name: String, content: Content, file: FileRevision? = nil) {
      self.name = name
      self.content = content
      self.file = file
      ticks = take.map { max(1, $0.ticks) }
    }

    package var start: SceneMixer {
      switch content {
      case .scene(let scene): SceneMixer(Stage(scene))
      case .take(let take): take.start
      }
    }

    /// The scene that it opens with.
    package var scene: Scene {
      switch content {
      case .scene(let scene): scene
      case .take(let take): take.start.stage.scene
      }
    }

    package var take: Take? {
      if case .take(let take) = content { take } else { nil }
    }
  }

  package static let playlistVersion: Int = 1
  package static let mostEntries: Int = 1024
  /// How long a playlist shows a scene, unless it says.
  package static let usualSeconds: Seconds = 20

  /// Never empty.
  package var entries: [Entry]
  package var fade: Seconds = 1
  package var isPlaylist: Bool = false
  /// The entries of a playlist that could not be opened, and why.
  package var skipped: [String] = []

  package init(entries: [Entry]) { self.entries = entries }

  /// Nil for a scene.
  package var length: Seconds? {
    entries[0].ticks == nil ? nil : Tick.seconds(in: entries.reduce(0) { $0 + ($1.ticks ?? 0) })
  }

  package var hasSound: Bool { entries.contains { $0.take?.hasSound == true } }

  var hasControls: Bool { entries.contains { $0.take?.hasControls == true } }

  /// No afterimage lasts longer.
  var trailReach: Seconds {
    entries.map { $0.take?.longestTrails ?? $0.scene.trailReach }.max() ?? 0
  }

  /// This scene as the opening of a playlist.
  package func followed(by playlist: Timeline) -> Timeline {
    var result: Timeline = playlist
    result.entries.insert(entries[0], at: 0)
    result.entries[0].ticks = Tick.count(in: Self.usualSeconds)
    return result
  }
}

extension Scene {
  /// The longest that its trails can be.
  var trailReach: Seconds {
    if case .number(let seconds) = settings[Self.trails] { seconds } else { Self.longestTrails }
  }
}
