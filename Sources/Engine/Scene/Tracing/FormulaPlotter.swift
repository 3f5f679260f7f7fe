import PhaseloopBase

/// Samples the formulas of a curve.
struct FormulaPlotter {
  /// What is left of the frame's allowance for looking between samples.
  var effort: Int = CurveMender.effortPerFrame
  /// For each point of a curve that needed mending, how far along it lies; otherwise empty.
  var progress: [Double] = []
  private var sampler: FormulaSampler = FormulaSampler()
  private var samples: [Double] = []
  private var firsts: [Double] = []
  private var seconds: [Double] = []
  private var angles: [Double] = []
  private var directions: [SIMD2<Double>] = []
  private var spare: [SIMD2<Double>] = []

  /// Makes `path` the curve's points at even steps. A graph's x runs from -1 to 1.
  mutating func sample(
    _ curve: Curve, range: (start: Double, end: Double), count: Int, _ variables: Variables,
    into path: inout [SIMD2<Double>]
  ) {
    let last = Double(max(1, count - 1))
    samples.removeAll(keepingCapacity: true)
    path.removeAll(keepingCapacity: true)
    samples.append(contentsOf: repeatElement(0, count: count))
    path.append(contentsOf: repeatElement(.zero, count: count))
    Self.fill(&samples) { mix(range.start, range.end, Double($0) / last) }
    switch curve {
    case .graph(let y):
      sampler.evaluate(y, at: samples, variables, into: &firsts)
      Self.fill(&path) { [firsts] in SIMD2(2 * Double($0) / last - 1, firsts[$0]) }
    case .polar(let r):
      sampler.evaluate(r, at: samples, variables, into: &firsts)
      // Every copy and echo of a layer mostly has the same angles.
      if angles != samples {
        angles.replaceSubrange(angles.indices, with: samples)
        directions.replaceSubrange(
          directions.indices, with: samples.lazy.map { SIMD2(fastCosine($0), fastSine($0)) })
      }
      Self.fill(&path) { [firsts, directions] in directions[$0] * firsts[$0] }
    case .parametric(let x, let y):
      sampler.evaluate(x, at: samples, variables, into: &firsts)
      sampler.evaluate(y, at: samples, variables, into: &seconds)
      Self.fill(&path) { [firsts, seconds] in SIMD2(firsts[$0], seconds[$0]) }
    }
  }

  @inline(__always) private static func fill<Element>(
    _ array: inout [Element], with element: (Int) -> Element
  ) {
    array.withUnsafeMutableBufferPointer { (elements: inout UnsafeMutableBufferPointer<Element>) in
      for index in elements.indices { elements[index] = element(index) }
    }
  }

  /// Breaks a sampled path where its curve is broken. `scale` is the pixels that one unit will have.
  mutating func mend(
    _ path: inout [SIMD2<Double>], of curve: Curve, range: (start: Double, end: Double), scale: SIMD2<Double>,
    _ variables: Variables
  ) {
    guard !curve.isUnbroken(over: Bounds(range.start, range.end), variables) else { return }
    var mender = CurveMender(
      curve, range: range, samples: path, scale: scale, variables: variables, effort: effort)
    spare.removeAll(keepingCapacity: true)
    progress.removeAll(keepingCapacity: true)
    swap(&mender.path, &spare)
    swap(&mender.progress, &progress)
    mender.mend()
    swap(&mender.progress, &progress)
    effort = mender.effort
    spare = path
    path = mender.path
  }
}
