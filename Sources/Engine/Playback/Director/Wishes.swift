/// What the user asks of a director.
package struct Wishes: Equatable, Sendable {
  /// How often the scene changes.
  package enum Pace: String, CaseIterable, Sendable {
    case seldom, usual, often

    /// What a scene's stay is multiplied by.
    var stretch: Double { self == .seldom ? 3 : self == .often ? 0.5 : 1 }
  }

  package var pace: Pace = .usual
  package var mood: Timeline.Entry.Mood?
  package var ground: Ground?
  /// The names of scenes and palettes, in lower case.
  package var without: Set<String> = []

  package init() {}

  package func leavesOut(_ entry: Timeline.Entry) -> Bool { !without.isDisjoint(with: entry.shortNames) }

  /// Whether a palette is left to dress a scene in.
  package var leavesPalette: Bool {
    Wardrobe.palettes.contains { !without.contains($0.palette.name) && allows(Wardrobe.families[$0.family]) }
  }

  func allows(_ family: Wardrobe.Family) -> Bool { ground ?? family.ground == family.ground }

  /// The force to direct for, in place of the music's own.
  func force(for heard: Float?) -> Float? {
    switch mood {
    case .calm: min(heard ?? 1, 0.2)
    case .wild: max(heard ?? 0, 0.7)
    case nil: heard
    }
  }
}
