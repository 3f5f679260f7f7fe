import PhaseloopBase

/// What drives a number: a constant or a formula, to which the controls add an offset.
struct Drive: Sendable {
  private(set) var formula: Formula?
  /// With a formula, the default, for where that has no value.
  private(set) var constant: Double = 0
  private let limits: ClosedRange<Double>

  init(_ parameter: Parameter, given: Value?) {
    limits = parameter.motion?.limits ?? -.infinity ... .infinity
    if case .number(let fallback) = parameter.fallback { constant = fallback }
    if case .number(let number) = given { constant = number }
    if parameter.motion != nil { formula = given?.formula }
  }

  var resting: Double { constant.clamped(to: limits) }

  @inline(__always) func value(offset: Double, doublings: Double = 0, _ variables: borrowing Variables)
    -> Double
  {
    moved(formula?.value(variables) ?? constant, offset: offset, doublings: doublings)
  }

  /// The variables are `inout` only so that they are not copied.
  @inline(__always) func result(on sheet: Worksheet, _ variables: inout Variables) -> Double {
    guard let formula else { return constant }
    return sheet.value(of: formula, &variables)
  }

  /// What the controls make of the formula's result.
  @inline(__always) func moved(_ base: Double, offset: Double, doublings: Double = 0) -> Double {
    let sum = (base.isNaN ? constant : base) + offset
    return (doublings == 0 ? sum : sum * exp2(doublings)).clamped(to: limits)
  }
}
