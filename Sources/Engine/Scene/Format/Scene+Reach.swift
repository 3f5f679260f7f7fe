import PhaseloopBase

// How a stick moves a parameter, and how far.

extension Scene {
  /// How far a stick takes a size that is a formula, unless the scene says.
  private static let usualFactors: ClosedRange<Double> = 1.0 / 3...3
  /// A ratio never reaches 0, so a range that starts there ends at this share of its top.
  private static let leastShare: Double = 1.0 / 32

  /// `id`, or its ratio if a stick multiplies it. `value` is what there is to multiply.
  func stickParameter(_ id: ParameterID, at value: Double) -> ParameterID {
    guard let place = place(of: id), place.parameter.motion?.isRatio == true else { return id }
    let range = binding(of: id)?.range
    let isRatio = place.value?.formula == nil ? value > 0 && range?.lowerBound ?? 1 > 0 : range == nil
    return isRatio ? id.ratio : id
  }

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

  /// The layers whose formulas read a dial.
  package func readers(ofDial key: String) -> [Int] {
    guard let dial = vocabulary.dials.firstIndex(of: key.lowercased()) else { return [] }
    return layers.indices.filter { layers[$0].settings.formulas.contains { $0.reads(dial: dial) } }
  }
}
