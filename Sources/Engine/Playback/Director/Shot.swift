import PhaseloopBase

/// An entry as a director shows it once: in a palette, with its dials moved, and with one of them drifting.
struct Visit: Sendable {
  /// The most that a dial moves, as a share of the way to an end of its range. The ends are for hands to find.
  private static let boldness: Double = 0.45
  private static let driftPeriod: Seconds = 26

  private(set) var entry: Timeline.Entry
  private var drift: (id: ParameterID, reach: Double)?

  init(_ plain: Timeline.Entry, palette: Int?, using random: inout SeededRandom) {
    entry = plain
    guard plain.take == nil else { return }
    var stage = plain.stage
    let chosen = Set(plain.overrides.map(\.key))
    for id in Self.dials(of: plain.scene).map(stage.stickParameter)
    where !chosen.contains(id.key.lowercased()) {
      let reach = stage.stickReach(of: id)
      let share = random.next(in: -1...1)
      stage.setOffset(Self.boldness * abs(share) * (share < 0 ? reach.lowerBound : reach.upperBound), of: id)
      guard drift == nil, !plain.scene.isStepped(id) else { continue }
      drift = (id, 0.25 * (share < 0 ? reach.upperBound : reach.lowerBound))
    }
    var scene = stage.dialledScene()
    if let palette {
      scene.ownPalette = .colors(Wardrobe.palettes[palette].colors, Wardrobe.palettes[palette])
    }
    entry.content = .scene(scene)
  }

  /// Every other tick is often enough.
  func command(atTick tick: Int) -> Command? {
    guard let drift, tick % 2 == 0 else { return nil }
    let offset = drift.reach * (1 - cos(tau * Tick.seconds(in: tick) / Self.driftPeriod)) / 2
    return .offset(drift.id, (offset * 1e6).rounded() / 1e6)
  }

  /// What the scene has given a good range: its dials, and the keys that it narrows for a stick. Speeds stay as they are.
  private static func dials(of scene: Scene) -> [ParameterID] {
    let own = scene.dials.filter { scene.settings[$0]?.formula == nil }.map {
      ParameterID(layer: nil, key: $0.key)
    }
    let bound = StickAxis.allCases.filter { scene.controls[$0]?.isNarrowed == true }.map {
      scene.parameters(on: $0, for: .leaning)
    }
    return own
      + bound.filter { $0.count == 1 }.joined().filter {
        $0.layer != nil && $0.key != Layer.speed.key && scene.parameter(of: $0)?.motion?.grain == .continuous
      }
  }
}
