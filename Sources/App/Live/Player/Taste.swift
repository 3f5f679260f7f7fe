import PhaseloopBase
import PhaseloopEngine

/// What the window remembers of how the demo should be. It is a part of the settings file, and no export reads it.
package struct Taste: Sendable {
  package enum Key: String, CaseIterable, Sendable {
    case mood, ground, pace, dropped
  }

  package static let section: String = "demo"
  private static let either: String = "either"

  /// Those of the command line win, until they are changed on screen.
  package var wishes: Wishes = Wishes()
  /// The names and paths of the scenes that are not wanted.
  package var dropped: [String] = []

  package init() {}

  package init(reading root: Field?, under given: Wishes = Wishes()) throws {
    wishes = given
    guard let field = root?[Self.section] else { return }
    try field.allow(keys: Key.allCases.map(\.rawValue))
    func choice<Value: RawRepresentable<String> & CaseIterable>(_ key: Key, isOptional: Bool = true) throws
      -> Value?
    {
      let names = Value.allCases.map(\.rawValue) + (isOptional ? [Self.either] : [])
      return try field[key.rawValue].flatMap {
        Value(rawValue: names[try $0.choice(among: names, called: key.rawValue)])
      }
    }
    let (mood, ground): (Timeline.Entry.Mood?, Ground?) = (try choice(.mood), try choice(.ground))
    wishes.mood = given.mood ?? mood
    wishes.ground = given.ground ?? ground
    wishes.pace = try choice(.pace, isOptional: false) ?? .usual
    dropped = try field[Key.dropped.rawValue]?.elements().map { try $0.string().trimmed } ?? []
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

  func json(of key: Key) -> JSON {
    switch key {
    case .mood: JSON(wishes.mood?.rawValue ?? Self.either)
    case .ground: JSON(wishes.ground?.rawValue ?? Self.either)
    case .pace: JSON(wishes.pace.rawValue)
    case .dropped: JSON(dropped.map(JSON.init))
    }
  }
}
