import PhaseloopBase

// What a stick drives, how it moves that, and how far.

package enum StickUse: Equatable, Sendable {
  /// A player dials in one layer or, with nil, all of them.
  case dialling(layer: Int?)
  /// A jam or a director moves the scene as a whole. Its `controls` then reach locked layers too.
  case leaning
}

extension Scene {
  /// How far a stick takes a size that is a formula, unless the scene says.
  private static let usualFactors: ClosedRange<Double> = 1.0 / 3...3
  /// A ratio never reaches 0, so a range that starts there ends at this share of its top.
  private static let leastShare: Double = 1.0 / 32

  /// What the scene's `controls` put on an axis, or else what that usually drives.
  package func parameters(on axis: StickAxis, for use: StickUse) -> [ParameterID] {
    let target = controls[axis]?.target
    var bound = target.flatMap { try? resolve($0) } ?? []
    var reached = unlockedLayers
    switch use {
    case .dialling(let chosen):
      reached = layers(reachedBy: chosen)
      bound.removeAll { (id: ParameterID) in
        guard let index = place(of: id)?.layer else {
          // Whoever has chosen one layer must not move the others through a dial.
          return chosen != nil && readers(ofDial: id.key).contains { $0 != chosen }
        }
        // Text and images are only passed over by default, so a scene may still put one on a stick by name.
        let isNamed = chosen == nil && target?.layer != nil && !layers[index].saysLocked
        return !reached.contains(index) && !isNamed
      }
    case .leaning:
      let dial = dials.dropFirst(axis == .leftX ? 0 : 1).first
      if bound.isEmpty, let dial { bound = [ParameterID(layer: nil, key: dial.key)] }
    }
    guard bound.isEmpty else { return bound }
    return reached.map { (layer: Int) in
      switch axis {
      case .leftX: id(layer: layer, key: layers[layer].shape.stickX.key)
      case .leftY: id(layer: layer, key: layers[layer].shape.stickY.key)
      case .rightX: id(layer: layer, key: Layer.speed.key)
      case .rightY: id(layer: layer, key: Layer.lineWidth.key)
      }
    }
  }

  /// With no layer chosen, locked layers, text and images are left alone, unless there is nothing else.
  package func layers(reachedBy chosen: Int?) -> [Int] {
    chosen.map { [$0] } ?? (unlockedLayers.isEmpty ? Array(layers.indices) : unlockedLayers)
  }

  private var unlockedLayers: [Int] { layers.indices.filter { !layers[$0].isLocked } }

  /// The offsets that a stick covers, for a parameter whose value without them is `base`.
  func reach(of id: ParameterID, from base: Double) -> ClosedRange<Double> {
    guard let place = place(of: id), let motion = place.parameter.motion else { return 0...0 }
    let binding = binding(of: id)
    let range = binding?.range ?? motion.range.widened(toInclude: base)
    guard id.isRatio else { return range.lowerBound - base...range.upperBound - base }
    var factors = binding?.times ?? Self.usualFactors
    if binding?.times == nil, place.value?.formula == nil, base > 1e-9, range.upperBound > 0 {
      let least = range.lowerBound > 0 ? range.lowerBound : min(base, range.upperBound * Self.leastShare)
      factors = least / base...range.upperBound / base
    }
    return log2(factors.lowerBound)...log2(factors.upperBound)
  }

  /// The entry of `controls` that names a parameter.
  package func binding(of id: ParameterID) -> StickBinding? {
    StickAxis.allCases.lazy.compactMap { controls[$0] }.first { (binding: StickBinding) in
      guard binding.target.key.matches(id.key) else { return false }
      return binding.target.layer == nil || (try? resolve(binding.target)) == [id.plain]
    }
  }

  /// Whether it is a dial that the scene uses as a whole number, or as a switch.
  func isStepped(_ id: ParameterID) -> Bool {
    guard id.layer == nil, let dial = vocabulary.dials.firstIndex(of: id.key.lowercased()) else {
      return false
    }
    return formulas.contains { $0.takesWholeSteps(ofDial: dial) }
  }

  /// The layers whose formulas read a dial.
  package func readers(ofDial key: String) -> [Int] {
    guard let dial = vocabulary.dials.firstIndex(of: key.lowercased()) else { return [] }
    return layers.indices.filter { layers[$0].settings.formulas.contains { $0.reads(dial: dial) } }
  }
}
