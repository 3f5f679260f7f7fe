import PhaseloopBase

/// Looks between the samples of a plot, for whatever would make its picture lie.
struct PlotSurvey {
  /// The samples to try, in turn. The later ones make a prime number of steps, which few periods divide.
  private static let counts: [Int] = [1201, 4802, 19_208]
  private static let probeCount: Int = 60_000
  /// The share of the plot's height that can be missed unnoticed.
  private static let tolerance: Double = 0.03

  /// How many samples show the function.
  private(set) var steps: Int = counts[0]
  /// Each follows the function's name.
  private(set) var warnings: [String] = []
  private let formula: Formula
  private let range: ClosedRange<Double>
  private let sampler: FormulaSampler = FormulaSampler()
  /// Dials are at 1, where a plot starts them.
  private var variables: Variables = Variables()

  init(_ formula: Formula, over range: ClosedRange<Double>) {
    self.formula = formula
    self.range = range
    sampler.isPrecise = true
    variables.readings.dials = .one
    // Steps of the golden ratio fall in with no period.
    let shares = (0..<min(Self.probeCount, 2_000_000 / formula.cost)).map {
      flooredRemainder(0.618_033_988_749_895 * Double($0 + 1), 1)
    }
    let probes = zip(shares, values(at: shares)).filter { $1.isFinite }.map { (share: $0, value: $1) }
    if formula.takesOddRootOfNegative(at: shares.prefix(200).map(x), variables) {
      warnings.append(
        "has no value where a negative number is raised to a fraction; for a cube root, write cbrt(x), or cbrt(x)^2"
      )
    }
    let heights = probes.map(\.value).sorted()
    guard let least = heights.first, let most = heights.last else { return }
    let hasBreaks = !formula.isUnbroken(over: Bounds(range.lowerBound, range.upperBound), variables)
    let span = hasBreaks ? heights[heights.count * 49 / 50] - heights[heights.count / 50] : most - least
    let lost = probes.prefix(200).filter {
      error(at: $0.share) > Self.tolerance * max(span, abs($0.value)) && error(at: $0.share) > 1e-9
    }
    if lost.count > 4 {
      warnings.append("loses its digits to rounding, as at x = \(x(lost[0].share).brief())")
    }
    var missed: Double?
    for count in Self.counts {
      steps = count
      missed = firstMiss(among: probes, by: Self.tolerance * (span > 0 ? span : most - least))
      if missed == nil { return }
    }
    warnings.append(
      "changes too fast to be drawn truly near x = \((missed ?? 0).brief()); give a narrower --range")
  }

  private func x(_ share: Double) -> Double { mix(range.lowerBound, range.upperBound, share) }

  private func values(at shares: [Double]) -> [Double] {
    var values: [Double] = []
    sampler.evaluate(formula, at: shares.map(x), variables, into: &values)
    return values
  }

  private func error(at share: Double) -> Double {
    var variables = variables
    variables[.sample] = x(share)
    return formula.roundingError(variables)
  }

  /// An x where the function goes beyond both of the samples around it. At a pole or a jump, the pen looks for itself.
  private func firstMiss(among probes: [(share: Double, value: Double)], by tolerance: Double) -> Double? {
    let last = Double(steps - 1)
    let samples = values(at: (0..<steps).map { Double($0) / last })
    return probes.first { (share: Double, value: Double) in
      let step = min(steps - 2, Int(share * last))
      let miss = max(
        value - max(samples[step], samples[step + 1]), min(samples[step], samples[step + 1]) - value)
      let ends = [Double(step) / last, Double(step + 1) / last]
      return miss > tolerance && miss > 4 * (ends + [share]).map(error).reduce(0, +)
        && formula.isUnbroken(over: Bounds(x(ends[0]), x(ends[1])), variables)
    }.map { x($0.share) }
  }
}
