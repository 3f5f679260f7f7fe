import PhaseloopBase

/// The arguments of an operation at many samples. Each common operation is one tight loop over them.
struct ArgumentColumns {
  let a: UnsafeMutablePointer<Double>
  let b: UnsafeMutablePointer<Double>
  let c: UnsafeMutablePointer<Double>
  let count: Int
  /// Whether the first two differ from sample to sample.
  let varies: (a: Bool, b: Bool)

  @inline(__always) func apply(
    _ operation: Operation, isPrecise: Bool, into results: UnsafeMutablePointer<Double>
  ) {
    @inline(__always) func each(_ value: (Int) -> Double) { for k in 0..<count { results[k] = value(k) } }
    switch operation {
    case .add: each { a[$0] + b[$0] }
    case .subtract: each { a[$0] - b[$0] }
    case .multiply: each { a[$0] * b[$0] }
    case .divide: each { a[$0] / b[$0] }
    case .sin where !isPrecise && areAnglesModest: each { Self.bounded(fastSine(a[$0])) }
    case .cos where !isPrecise && areAnglesModest: each { Self.bounded(fastCosine(a[$0])) }
    case .pow where !varies.b && b[0] == 2: each { a[$0] * a[$0] }
    case .sqrt: each { a[$0].squareRoot() }
    case .random: each { Noise.random(seed: a[$0]) }
    case .abs: each { abs(a[$0]) }
    case .negate: each { -a[$0] }
    case .min: each { b[$0] < a[$0] ? b[$0] : a[$0] }
    case .max: each { b[$0] > a[$0] ? b[$0] : a[$0] }
    case .smoothstep: each { ease((c[$0] - a[$0]) / (b[$0] - a[$0])) }
    case .terrain:
      let noise = Noise(period: 1, Variables())
      var cell = Noise.Cell()
      each { noise.value(at: a[$0], reusing: &cell) }
    default: each { operation.apply(a[$0], b[$0], c[$0]) }
    }
  }

  /// For an operation that has a `hiddenInput`.
  @inline(never) func apply(
    _ operation: Operation, _ variables: UnsafePointer<Variables>, isPrecise: Bool,
    into results: UnsafeMutablePointer<Double>
  ) {
    let variables = variables.pointee
    switch operation {
    case .noise where !varies.a:
      let noise = Noise(period: a[0], variables)
      var cell = Noise.Cell()
      for k in 0..<count { results[k] = noise.value(at: b[k], reusing: &cell) }
    case .swirlX where !varies.a, .swirlY where !varies.a, .planeNoise where !varies.a:
      PlaneNoise(period: a[0], variables)
        .values(operation, x: b, y: c, isPrecise: isPrecise, into: results, count: count)
    case .ago, .soft:
      MeterReader(Meter(position: b[0]), isSoft: operation == .soft, variables)
        .values(secondsAgo: a, into: results, spare: c, count: count)
    default: for k in 0..<count { results[k] = operation.apply(a[k], b[k], c[k], variables) }
    }
  }

  /// A hair past 1 would leave asin(sin(x)) with no value at its corners.
  @inline(__always) private static func bounded(_ sine: Double) -> Double {
    let capped = sine > 1 ? 1 : sine
    return capped < -1 ? -1 : capped
  }

  /// Whether they are small enough for `fastSine` to stay far inside a pixel.
  private var areAnglesModest: Bool {
    var large = 0
    for k in 0..<count { large &+= abs(a[k]) > 1e9 ? 1 : 0 }
    return large == 0
  }
}
