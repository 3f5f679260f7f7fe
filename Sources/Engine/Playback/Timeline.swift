import PhaseloopBase

/// What to play: a scene, a take, or a playlist of them.
package struct Timeline: Sendable {
  package struct Entry: Sendable {
    package enum Length: Equatable, Sendable {
      case ticks(Int)
      /// It ends on a bar line.
      case bars(Int)

      func seconds(at bpm: Double) -> Seconds {
        switch self {
        case .ticks(let ticks): Tick.seconds(in: ticks)
        case .bars(let bars): Double(bars) * Beat.perBar * 60 / bpm
        }
      }
    }

    package enum Mood: String, CaseIterable, Sendable {
      case calm, wild
    }

    enum Part: String, CaseIterable, Sendable {
      case drums, notes
    }

    /// The name or path that it was opened by.
    package let name: String
    /// The scene that it opens with.
    package internal(set) var scene: Scene
    package let take: Take?
    /// For a scene from a file: that file as it was when it was read.
    package let file: FileRevision?
    /// The pictures and fonts that it names, as they were then.
    package var artworkFiles: [FileRevision] = []
    /// With its fade; nil for a scene that plays on.
    package var length: Length?
    /// The kind of music that it is played for.
    package var mood: Mood?
    /// Whether a director keeps it for drops. It is wild too.
    var isForDrops: Bool = false
    /// What a director takes care not to show twice running.
    var kind: String?
    /// What it shows plainly of the band; nil if the playlist does not say.
    var parts: Set<Part>?
    package var isFavourite: Bool = false
    /// Whether it was liked just as it is, so that a director leaves its colours and dials alone.
    package var isLook: Bool = false
    /// The time in the show at which it starts, whatever is playing.
    var start: Seconds?
    /// Whether it stays past its length, as the last of the entries with a `start` does.
    var playsOn: Bool = false
    var transition: Transition?
    /// What the playlist and `--set` set in it.
    package var overrides: [Override] = []
    /// What a director has set besides.
    var dressing: [Override] = []

    package init(name: String, scene: Scene, file: FileRevision? = nil) {
      (self.name, self.scene, self.file, take) = (name, scene, file, nil)
    }

    package init(name: String, take: Take) {
      (self.name, self.take, scene, file) = (name, take, take.start.stage.scene, nil)
      length = .ticks(max(1, take.ticks))
    }

    package var stage: Stage { take?.start.stage ?? Stage(scene) }

    /// What someone might call it, in lower case: its file's name without and with the suffix, and its path.
    package var shortNames: [String] {
      let file = name.split(separator: "/").last ?? ""
      return [file[..<(file.lastIndex(of: ".") ?? file.endIndex)], file, name[...]].map { $0.lowercased() }
    }

    /// All that it was read from, as it was then.
    package var files: [FileRevision] { (file.map { [$0] } ?? []) + artworkFiles }
  }

  package static let playlistVersion: Int = 1
  package static let mostEntries: Int = 1024
  /// How long a playlist shows a scene, unless it says.
  package static let usualSeconds: Seconds = 20

  /// Never empty.
  package var entries: [Entry]
  package var fade: Seconds = 1
  package var isPlaylist: Bool = false
  /// For a playlist from a file: that file as it was when it was read.
  package var file: FileRevision?
  /// The files that its entries and overlay name, whether or not they opened.
  package var sources: [FileRevision] = []
  /// Drawn over whatever plays.
  package var overlays: [Entry] = []
  /// The seed, for a playlist that is shuffled.
  package var shuffle: Int?
  var transition: Transition?
  /// Whether a director chooses among the entries, and its seed.
  package var isDirected: Bool = false
  package var seed: Int = 1
  package var wishes: Wishes = Wishes()
  /// Whether each song gets its card, though the music was not the input.
  package var showsCard: Bool = false
  /// Whether it was composed for a loop. It then begins where the loop does, and is just as long.
  package var isRound: Bool = false
  /// Whether even a director must begin with the first entry, as it is.
  var opensWithFirst: Bool = false
  /// The tempo wherever no music, tap or take sets one.
  package var bpm: Double = Beat.usualTempo
  /// The entries of a playlist that could not be opened, and why.
  package var skipped: [String] = []

  package init(entries: [Entry]) { self.entries = entries }

  /// Nil for a scene. Bars are counted at the steady tempo.
  package var length: Seconds? {
    entries[0].length == nil
      ? nil : entries.reduce(0) { (isDirected ? $0 : $1.start ?? $0) + ($1.length?.seconds(at: bpm) ?? 0) }
  }

  /// What its entries open with, and its overlays.
  package var scenes: [Scene] { (entries + overlays).map(\.scene) }

  /// The entry that plays first.
  package var first: Entry { isPlaylist ? RunningOrder(self).entry : entries[0] }

  /// Before the first tick. `sound` is what is being heard by then.
  package func start(hearing sound: SoundFrame? = nil) -> SceneMixer {
    let first = first
    var mixer = first.take?.start ?? SceneMixer(first.stage)
    if first.take?.hasBeat != true { mixer.apply(.beat(Beat(bpm: bpm))) }
    if let sound { mixer.begin(with: sound) } else { mixer.stage.settle() }
    mixer.apply(.overlays(overlays.map(\.stage)))
    return mixer
  }

  /// Whether a picture depends on all the sound before it.
  var accumulatesSound: Bool {
    isDirected || overlays.contains(where: \.scene.accumulatesSound)
      || entries.contains { (entry: Entry) in
        if case .bars = entry.length { return true }
        return entry.mood != nil || entry.take?.accumulatesSound ?? entry.scene.accumulatesSound
      }
  }

  package var hasSound: Bool { entries.contains { $0.take?.hasSound == true } }

  var hasControls: Bool { entries.contains { $0.take?.hasControls == true } }

  /// No picture depends on one that is longer ago. Smoke mixes, and so has a faint memory of two of its lives.
  package var trailReach: Seconds {
    let longest = entries.map { $0.take?.longestTrails ?? $0.scene.trailReach }.max() ?? 0
    guard entries.contains(where: { $0.take?.flows ?? ($0.scene.flow != nil) }) else { return longest }
    // Smoke lasts for as long as its scene is slowed.
    let isSlowed = entries.contains { $0.take?.loopsSlow ?? $0.scene.gestures.slows }
    return longest * 2 * (isSlowed ? 4 : 1) + entries.reduce(0) { $0 + ($1.take?.slowedSeconds ?? 0) }
  }

  var echoReach: Seconds {
    (entries + overlays).map { $0.take?.echoReach ?? $0.scene.echoReach }.max() ?? 0
  }

  /// One that is new takes what the playlist says of the scene that it was made from.
  package mutating func add(favourite: Entry) {
    if !entries.contains(where: { $0.name == favourite.name }) {
      var entry = favourite
      if entry.isLook, let original = entries.first(where: { $0.scene.name == entry.scene.name }) {
        (entry.mood, entry.isForDrops, entry.kind, entry.parts) = (
          original.mood, original.isForDrops, original.kind, original.parts
        )
      }
      entry.length = entries[0].length
      entries.append(entry)
    }
    for index in entries.indices where entries[index].name == favourite.name {
      entries[index].isFavourite = true
    }
  }

  /// This scene as the opening of a playlist.
  package func followed(by playlist: Timeline) -> Timeline {
    var result: Timeline = playlist
    result.overlays = overlays
    result.opensWithFirst = true
    result.entries.insert(entries[0], at: 0)
    result.entries[0].length = .ticks(Tick.count(in: Self.usualSeconds))
    return result
  }
}

extension Scene {
  /// The longest that its trails can be.
  package var trailReach: Seconds {
    guard case .number(let seconds) = settings[Self.trails] else { return Self.longestTrails }
    return gestures.movesTrails ? Self.longestTrails : seconds
  }
}
