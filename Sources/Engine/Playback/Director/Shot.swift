import PhaseloopBase

/// One stay of one entry, as a director has chosen it.
struct Shot: Sendable {
  enum Dress: Hashable, Sendable {
    case own, cover
    /// A position in `Wardrobe.palettes`.
    case wardrobe(Int)

    /// Nil for the scene's own colours.
    var name: String? {
      switch self {
      case .own: nil
      case .cover: Palette.coverName
      case .wardrobe(let position): Wardrobe.names[position]
      }
    }
  }

  /// The most that a dial moves, as a share of the way to an end of its range. The ends are for hands to find.
  private static let boldness: Double = 0.45
  /// How far a dial drifts either way, as a share of its range, and the seconds that it takes.
  private static let drift: (share: Double, period: Int) = (0.12, 26)

  /// How many came before it. With the seed, this decides its dials.
  let number: Int
  let look: Look
  let passage: Passage
  /// In its song, if that was planned.
  var start: Seconds = 0
  /// Among the playlist's entries.
  var index: Int
  /// Nil for an entry with a time of its own, which plays as it is.
  var dress: Dress?
  var transition: Transition

  /// The entry, with this shot's palette, dials and transition.
  func entry(of timeline: Timeline) -> Timeline.Entry {
    var entry = timeline.entries[index]
    entry.transition = transition == .cut ? .cut : entry.transition ?? timeline.transition ?? transition
    guard entry.take == nil else { return entry }
    var scene = entry.scene
    let settings = settings(for: entry, seed: timeline.seed)
    // Dials can add to the work of a frame. A scene that they take past a limit stays as it is.
    guard (try? Override.apply(settings, to: &scene)) != nil else { return entry }
    entry.scene = scene
    entry.dressing = settings
    return entry
  }

  /// What the user has set is left alone.
  private func settings(for entry: Timeline.Entry, seed: Int) -> [Override] {
    guard let dress, !entry.isLook else { return [] }
    let chosen = Set(entry.overrides.map(\.key))
    let stage = entry.stage
    let ids = Self.dials(of: entry.scene).filter { !chosen.contains($0.key.lowercased()) }
    let drifting = ids.first { !entry.scene.isStepped($0) }
    var random = SeededRandom(seed, number, 1)
    let dials = ids.map { (id: ParameterID) in
      Override(
        key: id.text,
        text: Self.value(of: id, on: stage, share: random.next(in: -1...1), drifts: id == drifting))
    }
    return (entry.scene.hasPalette ? [] : [Override(key: Scene.palette.key, text: dress.name ?? "0")]) + dials
  }

  /// A number or a formula, with no more digits than someone would type.
  private static func value(of id: ParameterID, on stage: Stage, share: Double, drifts: Bool) -> String {
    let moved = stage.stickParameter(id)
    let reach = stage.stickReach(of: moved)
    let base = stage.baseValue(of: id)
    func value(at offset: Double) -> Double { moved.isRatio ? base * exp2(offset) : base + offset }
    let (first, last) = (value(at: reach.lowerBound), value(at: reach.upperBound))
    let middle = value(at: boldness * abs(share) * (share < 0 ? reach.lowerBound : reach.upperBound))
    let swing = min(drift.share * abs(last - first), abs(middle - first) / 2, abs(last - middle) / 2)
    let decimals = Int((2.5 - log10(max(1e-6, min(abs(last - first), moved.isRatio ? abs(middle) : 1e9)))))
    let (number, depth) = (middle.brief(max(0, decimals)), swing.brief(max(0, decimals)))
    return drifts && depth != "0" ? "\(number) + \(depth)*lfo(\(drift.period))" : number
  }

  /// The numbers that the scene has given a good range: its dials, and the keys that it narrows for a stick. Speeds stay as they are.
  private static func dials(of scene: Scene) -> [ParameterID] {
    let bound = StickAxis.allCases.filter { scene.controls[$0]?.isNarrowed == true }.map {
      scene.parameters(on: $0, for: .leaning)
    }
    let narrowed = bound.filter { $0.count == 1 }.joined().filter {
      $0.layer != nil && $0.key != Layer.speed.key && scene.parameter(of: $0)?.motion?.grain == .continuous
    }
    return (scene.dials.map { ParameterID(layer: nil, key: $0.key) } + narrowed.map(\.plain)).filter {
      scene.place(of: $0)?.value?.formula == nil
    }
  }
}

extension Scene {
  /// Whether its file, a playlist or `--set` has chosen one.
  fileprivate var hasPalette: Bool {
    ownPalette != nil || settings.isGiven(Self.palette) || settings.isGiven(Self.namedPalette)
  }
}
