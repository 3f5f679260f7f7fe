import PhaseloopBase

// Interval arithmetic. Samples alone can miss a pole or a jump that lies between them; bounds cannot.

extension Formula {
  /// Whether it is sure to have no pole, jump or edge of its domain while the sample stays within `samples`.
  func isUnbroken(over samples: Bounds, _ variables: borrowing Variables) -> Bool {
    guard top.mayBreak else { return true }
    guard function == nil else { return false }
    return bounds(of: Int32(nodes.count - 1), over: samples, variables) != nil
  }

  /// Nil if it may be broken.
  private func bounds(of index: Int32, over samples: Bounds, _ variables: borrowing Variables) -> Bounds? {
    guard index >= 0 else { return Bounds(only: 0) }
    guard nodes[Int(index)].reads(.sample) else { return Bounds(only: value(of: index, variables)) }
    guard case .call(let operation, let arguments) = nodes[Int(index)].kind else { return samples }
    if operation == .now { return bounds(of: arguments.x, over: samples, variables.atPresent) }
    guard let a = bounds(of: arguments.x, over: samples, variables) else { return nil }
    if operation == .if {
      guard a.isPoint || !a.holdsZero else { return nil }
      return a.isEmpty ? a : bounds(of: a.low != 0 ? arguments.y : arguments.z, over: samples, variables)
    }
    guard let b = bounds(of: arguments.y, over: samples, variables),
      let c = bounds(of: arguments.z, over: samples, variables),
      let result = operation.bounds(a, b, c, variables), result.low.isNaN == result.high.isNaN
    else { return nil }
    return result
  }
}

extension Operation {
  /// Whether an unbroken argument in this place can give a broken result.
  func mayBreak(atArgument place: Int) -> Bool {
    switch self {
    case .divide: place == 1
    case .if: place == 0
    case .smoothstep: place < 2
    case .lfo, .noise, .planeNoise, .swirlX, .swirlY: place == 0
    case .tan, .asin, .acos, .acosh, .atanh, .atan2, .log, .log2, .log10, .pow, .sqrt: true
    case .remainder, .fract, .saw: true
    default: isStepped && self != .random
    }
  }

  fileprivate func bounds(_ a: Bounds, _ b: Bounds, _ c: Bounds, _ variables: borrowing Variables) -> Bounds?
  {
    let variables = copy variables
    func at(_ x: Double, _ y: Double) -> Double { apply(x, y, c.low, variables) }
    var ends: Bounds { Bounds(at(a.low, b.low), apply(a.high, b.high, c.high, variables)) }
    var corners: Bounds { a.combined(with: b, at) }
    if a.isEmpty || b.isEmpty || c.isEmpty || (a.isPoint && b.isPoint && c.isPoint) { return ends }

    switch self {
    case .add, .negate, .atan, .sinh, .tanh, .asinh, .cbrt, .exp, .min, .max, .clamp, .if, .now: return ends
    case .subtract, .multiply: return corners
    case .divide: return b.holdsZero ? nil : corners
    case .sqrt, .log, .log2, .log10:
      return a.high < 0 || a.low > 0 || (a.low == 0 && self == .sqrt) ? ends : nil
    case .acosh: return a.low >= 1 || a.high < 1 ? ends : nil
    case .atanh: return a.magnitude.high < 1 || a.magnitude.low > 1 ? ends : nil
    case .asin, .acos: return a.magnitude.high <= 1 || a.magnitude.low > 1 ? ends : nil
    case .less, .atMost, .greater, .atLeast, .step, .sign, .floor, .ceil, .round:
      return corners.isPoint ? corners : nil
    case .equal, .unequal: return a.combined(with: b, -).holdsZero ? nil : ends
    case .fract: return a.map { $0.rounded(.down) }.isPoint ? ends : nil
    case .remainder:
      return !b.holdsZero && a.combined(with: b) { ($0 / $1).rounded(.down) }.isPoint ? corners : nil
    case .abs, .cosh, .hypot: return a.magnitude.combined(with: b.magnitude, at)
    case .sin: return a.sine
    case .cos: return a.map { $0 + .pi / 2 }.sine
    case .tan: return a.map { $0 + .pi / 2 }.sine.holdsZero ? nil : ends
    case .atan2: return a.holdsZero && b.low <= 0 ? nil : corners
    case .pow: return Self.power(a, b, at)
    case .mix: return a.combined(with: b.combined(with: a, -).combined(with: c, *), +)
    case .smoothstep:
      let width = b.combined(with: a, -)
      return width.holdsZero ? nil : c.combined(with: a, -).combined(with: width, /).map(ease)
    case .lfo, .saw:
      guard !a.holdsZero else { return nil }
      let turns = a.map { variables.cycles(of: $0).count }.combined(with: b, +)
      return self == .lfo ? turns.map { tau * $0 }.sine : Operation.fract.bounds(turns, c, c, variables)
    case .noise: return a.isPoint ? b.following(slope: 3.75, within: -1...1) { at(a.low, $0) } : Bounds(-1, 1)
    case .swirlX, .swirlY: return Bounds(-5, 5)
    case .planeNoise: return Bounds(-1, 1)
    case .terrain: return a.following(slope: 3.75, within: -1...1) { at($0, 0) }
    case .band: return a.following(slope: Double(SoundFrame.bandCount), within: 0...1) { at($0, 0) }
    case .ago, .soft:
      let range = Meter(position: b.low).range
      return a.following(
        slope: Double(Tick.rate) * Double(range.upperBound - range.lowerBound),
        within: Double(range.lowerBound)...Double(range.upperBound)
      ) { at($0, b.low) }
    // Of a sample, these are a jagged line and not a row of jumps.
    case .random, .pulse: return Bounds(0, 1)
    }
  }

  private static func power(_ base: Bounds, _ exponent: Bounds, _ at: (Double, Double) -> Double) -> Bounds? {
    guard exponent.isPoint, exponent.low == exponent.low.rounded() else {
      if base.high < 0 { return Bounds(only: .nan) }
      return base.low > 0 || (base.low == 0 && exponent.low > 0) ? base.combined(with: exponent, at) : nil
    }
    guard exponent.low >= 0 || !base.holdsZero else { return nil }
    let isEven = exponent.low.truncatingRemainder(dividingBy: 2) == 0
    return (isEven ? base.magnitude : base).combined(with: exponent, at)
  }
}
