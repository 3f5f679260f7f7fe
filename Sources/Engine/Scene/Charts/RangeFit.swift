import PhaseloopBase

/// Finds the heights that show some graphs best: all of their values, but for the last stretch up to a pole.
struct RangeFit {
  /// For a graph that stands still, and for one that moves. Each makes a prime number of steps, which few periods divide.
  private static let mostSamples: (still: Int, moving: Int) = (19_208, 2004)
  /// A graph that moves is also fitted at these times, so that the view stands still while it does.
  private static let times: [Seconds] = (0..<24).map { Double($0) * 0.53 }
  /// As shares of the width: what is left out on each side of a pole, and for all poles together.
  private static let poleMargin: Double = 0.02
  private static let poleMargins: Double = 0.08
  /// Toward a pole, the view grows by this share, so that the curve is seen to run off.
  private static let poleRoom: Double = 0.3

  private var low: Double = .infinity
  private var high: Double = -.infinity

  /// Flat data is centred.
  var range: ClosedRange<Double> {
    guard low <= high else { return -1...1 }
    let size = max(abs(low), abs(high))
    guard high - low <= size * 1e-7 else { return low...high }
    return size == 0 ? -1...1 : low - size / 2...high + size / 2
  }

  /// Takes in a graph as it is now, and as it is with the scene's own `dials`. So turning one down shows.
  mutating func include(
    _ y: Formula, over range: (start: Double, end: Double), steps: Int, _ variables: Variables,
    dials: SIMD16<Double>, using plotter: inout FormulaPlotter
  ) {
    let moves = y.reads(.t) || y.reads(.phase)
    let count = steps.clamped(to: 2...(moves ? Self.mostSamples.moving : Self.mostSamples.still))
    plotter.sampler.isPrecise = true
    var usual = variables
    usual.readings.dials = dials
    var hasPoles = false
    for time in moves ? Self.times : [0] {
      usual[.t] = time
      usual[.phase] = time
      hasPoles = include(y, over: range, count: count, usual, using: &plotter) || hasPoles
    }
    // Poles that slide past the samples would make the view tremble.
    if !hasPoles { _ = include(y, over: range, count: count, variables, using: &plotter) }
  }

  /// The least range that the points are sure to reach, so that rounding is never magnified into a curve.
  private static func heights(
    of points: [SIMD2<Double>], on y: Formula, over range: (start: Double, end: Double),
    _ variables: Variables
  ) -> ClosedRange<Double>? {
    guard let lowest = points.min(by: { $0.y < $1.y }), let highest = points.max(by: { $0.y < $1.y }) else {
      return nil
    }
    var variables = variables
    func error(at point: SIMD2<Double>) -> Double {
      variables[.sample] = mix(range.start, range.end, (point.x + 1) / 2)
      return 4 * y.roundingError(variables)
    }
    guard max(error(at: lowest), error(at: highest)) > 1e-3 * (highest.y - lowest.y) else {
      return lowest.y...highest.y
    }
    var (low, high) = (Double.infinity, -Double.infinity)
    for point in points {
      let error = error(at: point)
      (low, high) = (min(low, point.y + error), max(high, point.y - error))
    }
    guard low > high else { return low...high }
    // All of it may be one value, which is zero if it can be.
    let flat = high <= 0 && low >= 0 ? 0 : (low + high) / 2
    return flat...flat
  }

  /// Returns whether it has poles.
  private mutating func include(
    _ y: Formula, over range: (start: Double, end: Double), count: Int, _ variables: Variables,
    using plotter: inout FormulaPlotter
  ) -> Bool {
    let curve = Curve.graph(y: y)
    var path: [SIMD2<Double>] = []
    plotter.sample(curve, range: range, count: count, variables, into: &path)
    guard !curve.isUnbroken(over: Bounds(range.start, range.end), variables) else {
      if let heights = Self.heights(of: path.filter { abs($0.y) < 1e300 }, on: y, over: range, variables) {
        low = min(low, heights.lowerBound)
        high = max(high, heights.upperBound)
      }
      return false
    }
    let heights = path.map(\.y).filter { abs($0) < 1e300 }.sorted()
    let middle = heights.isEmpty ? 0 : heights[heights.count / 2]
    let spread = heights.isEmpty ? 0 : heights[heights.count * 19 / 20] - heights[heights.count / 20]
    plotter.mend(&path, of: curve, scale: SIMD3(1000, 1000 / max(spread, 1e-300), 0), variables)

    let runs = path.split { !(abs($0.y) < 1e300) }
    // A steep curve is no pole just for ending at the frame's side.
    let sides = [range.start, range.end].map { (end: Double) in
      let reach = (range.end - range.start) / Double(count)
      return !curve.isUnbroken(over: Bounds(end - reach, end + reach), variables)
    }
    let ends = runs.flatMap { [$0[$0.startIndex], $0[$0.endIndex - 1]] }
    let poles = ends.filter { (end: SIMD2<Double>) in
      guard abs(end.x) < 1 || sides[end.x < 0 ? 0 : 1] else { return false }
      return spread > 0 && abs(end.y - middle) > 2.5 * spread
    }
    let poleCount = 1 + zip(poles, poles.dropFirst()).count { $1.x - $0.x > 1e-3 }
    let margin = 2 * min(Self.poleMargin, Self.poleMargins / Double(poleCount))
    var next = 0
    let kept = runs.joined().filter { (point: SIMD2<Double>) in
      while next < poles.count, poles[next].x + margin <= point.x { next += 1 }
      return next == poles.count || point.x <= poles[next].x - margin
    }
    guard let seen = Self.heights(of: kept, on: y, over: range, variables) else { return !poles.isEmpty }
    let room = seen.span * Self.poleRoom
    low = min(low, seen.lowerBound - (poles.contains { $0.y < middle } ? room : 0))
    high = max(high, seen.upperBound + (poles.contains { $0.y > middle } ? room : 0))
    return !poles.isEmpty
  }
}
