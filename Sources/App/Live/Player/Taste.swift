import PhaseloopBase
import PhaseloopEngine

/// What the window remembers of how the demo and the sound should be. It is a part of the settings file, and no
/// export reads it.
package struct Taste: Sendable {
  package enum Key: String, CaseIterable, Sendable {
    case mood, ground, pace, dropped, listen, delay, lyrics

    package var section: String { [.listen, .delay, .lyrics].contains(self) ? "sound" : "demo" }
  }

  package static let delays: ClosedRange<Int> = -250...1000
  static let sections: [String] = ["demo", "sound"]
  private static let either: String = "either"

  /// Those of the command line win, until they are changed on screen.
  package var wishes: Wishes = Wishes()
  /// The names and paths of the scenes that are not wanted.
  package var dropped: [String] = []
  /// What the demo listens to; nil until the user has said.
  package var source: SoundChoice?
  /// In milliseconds.
  package var delay: Int = 0
  package var showsLyrics: Bool = false

  package init() {}

  package init(reading root: Field?, under given: Wishes = Wishes()) throws {
    for section in Self.sections {
      try root?[section]?.allow(keys: Key.allCases.filter { $0.section == section }.map(\.rawValue))
    }
    func field(_ key: Key) -> Field? { root?[key.section]?[key.rawValue] }
    func choice<Value: RawRepresentable<String> & CaseIterable>(_ key: Key, isOptional: Bool = true) throws
      -> Value?
    {
      let names = Value.allCases.map(\.rawValue) + (isOptional ? [Self.either] : [])
      return try field(key).flatMap {
        Value(rawValue: names[try $0.choice(among: names, called: key.rawValue)])
      }
    }
    let (mood, ground): (Timeline.Entry.Mood?, Ground?) = (try choice(.mood), try choice(.ground))
    wishes = given
    wishes.mood = given.mood ?? mood
    wishes.ground = given.ground ?? ground
    wishes.pace = try choice(.pace, isOptional: false) ?? .usual
    dropped = try field(.dropped)?.elements().map { try $0.string().trimmed }.unique(by: \.self) ?? []
    showsLyrics = try field(.lyrics)?.choice(among: ["off", "on"], called: "choice") == 1
    source = try field(.listen).map { (field: Field) in
      let source = SoundChoice(try field.string().trimmed)
      if source.program?.isEmpty == false { return source }
      return try field.choice(among: ["none", "system", "app:NAME"], called: "source") == 1
        ? .system : .nothing
    }
    delay = try field(.delay)?.integer(in: Self.delays) ?? 0
  }

  /// With the dropped scenes left out.
  var allWishes: Wishes {
    var all = wishes
    all.without.formUnion(dropped.map { $0.lowercased() })
    return all
  }

  /// The timeline as the window plays it. A built-in playlist with no director only loses the dropped scenes.
  func applied(to timeline: Timeline) -> Timeline {
    var timeline = timeline
    timeline.wishes = allWishes
    let wanted = timeline.entries.filter { !allWishes.leavesOut($0) }
    if timeline.isPlaylist, !timeline.isDirected, timeline.file == nil, !wanted.isEmpty {
      timeline.entries = wanted
    }
    return timeline
  }

  package func json(of key: Key) -> JSON {
    switch key {
    case .mood: JSON(wishes.mood?.rawValue ?? Self.either)
    case .ground: JSON(wishes.ground?.rawValue ?? Self.either)
    case .pace: JSON(wishes.pace.rawValue)
    case .dropped: JSON(dropped.map(JSON.init))
    case .listen: JSON((source ?? .nothing).word)
    case .delay: JSON(delay)
    case .lyrics: JSON(showsLyrics ? "on" : "off")
    }
  }
}
