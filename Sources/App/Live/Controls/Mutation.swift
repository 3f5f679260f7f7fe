import PhaseloopBase
import PhaseloopEngine

/// New offsets for the chosen layers, each well away from where it is and within what looks good.
struct Mutation {
  /// How far round its reach a parameter goes.
  private static let leaps: ClosedRange<Double> = 0.3...0.7
  /// The doublings that a size may take, where the scene has not said what is good.
  private static let modestReach: ClosedRange<Double> = -0.8...0.8

  private(set) var offsets: [ParameterID: Double] = [:]
  private let stage: Stage
  private let present: [ParameterID: Double]
  private var random: SeededRandom

  /// `present` are the offsets that it starts from.
  init(of choice: LayerChoice, on stage: Stage, from present: [ParameterID: Double], seed: UInt64) {
    self.stage = stage
    self.present = present
    random = SeededRandom(seed: seed)
    let scene = stage.scene
    let layers = scene.layers(reachedBy: choice.layer)
    if choice.layer == nil {
      for dial in scene.dials where scene.settings[dial]?.formula == nil {
        leap([ParameterID(layer: nil, key: dial.key)])
      }
    }
    for axis in StickAxis.allCases {
      leap(choice.parameters(on: axis, in: scene).filter(isSafe))
    }
    let shifts = layers.filter { stage.matters(Layer.colorShift, inLayer: $0) }
    leap(shifts.map { scene.id(layer: $0, key: Layer.colorShift.key) })

    // A scene whose dials are on every stick has said what is worth varying.
    guard choice.layer != nil || scene.dials.count < StickAxis.allCases.count else { return }
    for layer in layers {
      var shared = random
      for (id, value) in stage.mutation(ofLayer: layer, using: &shared)
      where offsets[id.ratio] == nil && offsets[id] == nil {
        offsets[id] = value - stage.baseValue(of: id)
      }
    }
  }

  /// Whether any value within a stick's reach makes a picture.
  private func isSafe(_ id: ParameterID) -> Bool {
    guard let motion = stage.scene.parameter(of: id)?.motion, motion.grain == .continuous,
      id.key != Layer.speed.key
    else { return false }
    return stage.scene.binding(of: id)?.isNarrowed == true || stage.mayScale(id)
  }

  /// They all go the same way, so that layers that belong together stay together.
  private mutating func leap(_ ids: [ParameterID]) {
    let leap = random.next(in: Self.leaps)
    for id in ids.map(stage.stickParameter) where offsets[id] == nil {
      var reach = stage.stickReach(of: id)
      if id.isRatio, id.layer != nil, stage.scene.binding(of: id)?.isNarrowed != true {
        reach = reach.clamped(to: Self.modestReach)
      }
      guard reach.span > 0 else { continue }
      let share = ((present[id] ?? 0) - reach.lowerBound) / reach.span
      offsets[id] = reach.lowerBound + reach.span * flooredRemainder(share + leap, 1)
    }
  }
}
