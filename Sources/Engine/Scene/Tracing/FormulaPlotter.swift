import PhaseloopBase

/// Samples the formulas of a curve, and lifts the pen where the curve jumps.
struct FormulaPlotter {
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
  }

  /// A step longer than this, where the frame reaches ±1, is looked into.
  private static let suspiciousStep: Double = 0.15
  private static let halvings: Int = 10

  private var sampler: FormulaSampler = FormulaSampler()
  private var samples: [Double] = []
  private var firsts: [Double] = []
  private var seconds: [Double] = []

  /// Appends the curve's points to `path`. A graph's x runs from -1 to 1.
  mutating func plot(
    _ curve: Curve, from start: Double, to end: Double, count: Int, _ variables: Variables,
    into path: inout [SIMD2<Double>]
  ) {
    let last = Double(max(1, count - 1))
    samples.removeAll(keepingCapacity: true)
    for index in 0..<count { samples.append(mix(start, end, Double(index) / last)) }
    switch curve {
    case .graph(let formula), .polar(let formula):
      sampler.evaluate(formula, at: samples, variables, into: &firsts)
    case .parametric(let x, let y):
      sampler.evaluate(x, at: samples, variables, into: &firsts)
      sampler.evaluate(y, at: samples, variables, into: &seconds)
    }
    var previous = SIMD2<Double>(.nan, .nan)
    var lastStep: SIMD2<Double> = .zero
    // Looking into a step is slow, so a curve that is all jumps gets only so many looks.
    var looks: Int = 16 + count / 16
    for index in 0..<count {
      let point: SIMD2<Double> =
        switch curve {
        case .graph: SIMD2(2 * Double(index) / last - 1, firsts[index])
        case .parametric: SIMD2(firsts[index], seconds[index])
        case .polar: SIMD2(fastCosine(samples[index]), fastSine(samples[index])) * firsts[index]
        }
      // A steep stretch goes on as it was going. A jump is sudden, and a pole turns back.
      let step: Double = Self.distance(previous, point)
      let goesOn: Bool =
        ((point - previous) * lastStep).sum() > 0 && step < 2 * Self.distance(lastStep, .zero)
      lastStep = point - previous
      if step > Self.suspiciousStep, !goesOn {
        looks -= 1
        if looks < 0 ? step > 4 : jumps(curve, from: samples[index - 1], to: samples[index], variables) {
          path.append(SIMD2(.nan, .nan))
        }
      }
      path.append(point)
      previous = point
    }
  }

  /// Halves the interval again and again, keeping the half with the longer step. Along an unbroken curve
  /// the step shrinks with it; at a pole or a jump it does not.
  private func jumps(_ curve: Curve, from: Double, to: Double, _ variables: Variables) -> Bool {
    var variables: Variables = variables
    func point(_ sample: Double) -> (sample: Double, place: SIMD2<Double>) {
      variables[.sample] = sample
      switch curve {
      case .graph(let y): return (sample, SIMD2(0, y.value(variables)))
      case .parametric(let x, let y): return (sample, SIMD2(x.value(variables), y.value(variables)))
      case .polar(let r): return (sample, SIMD2(cos(sample), sin(sample)) * r.value(variables))
      }
    }
    var low: (sample: Double, place: SIMD2<Double>) = point(from)
    var high: (sample: Double, place: SIMD2<Double>) = point(to)
    let small: Double = max(Self.suspiciousStep * 0.6, Self.distance(low.place, high.place) / 20)
    for _ in 0..<Self.halvings {
      let middle: (sample: Double, place: SIMD2<Double>) = point((low.sample + high.sample) / 2)
      let before: Double = Self.distance(low.place, middle.place)
      let after: Double = Self.distance(middle.place, high.place)
      guard before.isFinite, after.isFinite else { return true }
      if max(before, after) < small { return false }
      if before > after { high = middle } else { low = middle }
    }
    return true
  }

  private static func distance(_ a: SIMD2<Double>, _ b: SIMD2<Double>) -> Double {
    abs(a.x - b.x) + abs(a.y - b.y)
  }
}
