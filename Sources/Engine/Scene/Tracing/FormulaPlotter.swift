import PhaseloopBase

/// Samples the formulas of a curve.
struct FormulaPlotter {
  /// What is left of the frame's allowance for looking between samples.
  var effort: Int = CurveMender.effortPerFrame

  /// For each point of the last curve that needed mending, how far along it lies.
  var progress: [Double] = []
  let sampler: FormulaSampler = FormulaSampler()
  private var range: (start: Double, end: Double) = (0, 1)
  private var samples: [Double] = []
  private var firsts: [Double] = []
  private var seconds: [Double] = []
  private var angles: [Double] = []
  private var directions: [SIMD2<Double>] = []
  private var spare: [SIMD2<Double>] = []

  /// Makes `path` the curve's points at even steps. A graph's x runs from -1 to 1. With `isExact`, whole steps give whole
  /// numbers, which dots count by.
  mutating func sample(
    _ curve: Curve, range: (start: Double, end: Double), count: Int, isExact: Bool = false,
    _ variables: Variables, into path: inout [SIMD2<Double>]
  ) {
    let last = Double(max(1, count - 1))
    let step = (range.end - range.start) / last
    self.range = range
    progress.removeAll(keepingCapacity: true)
    samples.refill(count: count) {
      isExact ? range.start + Double($0) * step : mix(range.start, range.end, Double($0) / last)
    }
    switch curve {
    case .graph(let y):
      sampler.evaluate(y, at: samples, variables, into: &firsts)
      path.refill(count: count) { [firsts] in SIMD2(2 * Double($0) / last - 1, firsts[$0]) }
    case .polar(let r):
      sampler.evaluate(r, at: samples, variables, into: &firsts)
      // Every copy and echo of a layer mostly has the same angles.
      if angles != samples {
        angles.replaceSubrange(angles.indices, with: samples)
        directions.refill(count: count) { [samples] in SIMD2(fastCosine(samples[$0]), fastSine(samples[$0])) }
      }
      path.refill(count: count) { [firsts, directions] in directions[$0] * firsts[$0] }
    case .parametric(let x, let y):
      sampler.evaluate(x, at: samples, variables, into: &firsts)
      sampler.evaluate(y, at: samples, variables, into: &seconds)
      path.refill(count: count) { [firsts, seconds] in SIMD2(firsts[$0], seconds[$0]) }
    }
  }

  /// For a path that has gained or lost points.
  mutating func moveSamples(to progress: [Double]) {
    samples.refill(count: progress.count) { [range] in mix(range.start, range.end, progress[$0]) }
  }

  /// Another formula at the same samples.
  func evaluate(
    _ formula: Formula, nears: [Double] = [], _ variables: Variables, into results: inout [Double]
  ) {
    sampler.evaluate(formula, at: samples, nears: nears, variables, into: &results)
  }

  /// Breaks the path that was just sampled where its curve is broken. `scale` is the pixels that one unit will have.
  mutating func mend(
    _ path: inout [SIMD2<Double>], of curve: Curve, z: Formula? = nil, scale: SIMD3<Double>,
    _ variables: Variables
  ) {
    guard !curve.isUnbroken(z: z, over: Bounds(range.start, range.end), variables) else { return }
    var mender = CurveMender(
      curve: curve, z: z, range: range, samples: path, scale: scale, variables: variables, effort: effort)
    spare.removeAll(keepingCapacity: true)
    swap(&mender.path, &spare)
    swap(&mender.progress, &progress)
    mender.mend()
    swap(&mender.progress, &progress)
    effort = mender.effort
    spare = path
    path = mender.path
  }
}
