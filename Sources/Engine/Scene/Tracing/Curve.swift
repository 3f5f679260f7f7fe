import PhaseloopBase

/// The formulas of a `formula` layer.
enum Curve {
  case graph(y: Formula)
  case parametric(x: Formula, y: Formula)
  case polar(r: Formula)

  var cost: Int {
    switch self {
    case .graph(let formula), .polar(let formula): formula.cost
    case .parametric(let x, let y): x.cost + y.cost
    }
  }

  var isGraph: Bool { if case .graph = self { true } else { false } }

  /// Whether it is a closure, of which only samples can be known.
  var isOpaque: Bool {
    if case .graph(let y) = self { y.function != nil } else { false }
  }

  /// A graph's x is left at 0.
  func point(_ variables: borrowing Variables) -> SIMD2<Double> {
    switch self {
    case .graph(let y): SIMD2(0, y.value(variables))
    case .parametric(let x, let y): SIMD2(x.value(variables), y.value(variables))
    case .polar(let r): SIMD2(cos(variables[.sample]), sin(variables[.sample])) * r.value(variables)
    }
  }

  func isUnbroken(z: Formula? = nil, over samples: Bounds, _ variables: borrowing Variables) -> Bool {
    if let z, !z.isUnbroken(over: samples, variables) { return false }
    switch self {
    case .graph(let formula), .polar(let formula): return formula.isUnbroken(over: samples, variables)
    case .parametric(let x, let y):
      guard x.isUnbroken(over: samples, variables) else { return false }
      return y.isUnbroken(over: samples, variables)
    }
  }
}
