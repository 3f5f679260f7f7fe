import PhaseloopBase

/// One instant of smooth, seeded noise on a plane. It is a sum of waves that travel in all directions, so it never
/// stands still, and its slopes are exact.
struct PlaneNoise {
  private struct Wave {
    /// In radians for each unit of the plane.
    let slope: SIMD2<Double>
    let height: Double
    /// Its period, in periods of the noise.
    let slowness: Double
  }

  /// Their directions are a golden angle apart, and the shortest is a third as long as the longest.
  private static let waves: [Wave] = (0..<12).map { (index: Int) in
    let share = Double(index) / 11
    let angle = 0.4 + Double(index) * .pi * (3 - 5.0.squareRoot())
    let rate = 1.5 * pow(3, share)
    return Wave(
      slope: SIMD2(cos(angle), sin(angle)) * rate, height: 0.72 / rate,
      slowness: 2.1 + 2.4 * flooredRemainder(Double(index) * 2.0.squareRoot(), 1))
  }

  static var slownesses: [Double] { waves.map(\.slowness) }
  static var cost: Int { waves.count }
  /// So many places fit on the stack.
  private static var batch: Int { 80 }

  private var phases: SIMD16<Double> = .zero

  init(period: Double, _ variables: borrowing Variables) {
    // Seeding by period keeps two noises of a scene unrelated.
    var random = SeededRandom(Int((period * 1000).clamped(to: -1e18...1e18)), 2)
    for (index, wave) in Self.waves.enumerated() {
      let turns = variables.cycles(of: period * wave.slowness).count
      phases[index] = tau * (turns - turns.rounded(.down) + random.next(in: 0...1))
    }
  }

  /// Its height, between -1 and 1. A swirl is one part of the velocity along its contour lines, which has no sources or sinks.
  func value(_ operation: Operation, x: Double, y: Double) -> Double {
    var sum = 0.0
    for (index, wave) in Self.waves.enumerated() {
      sum +=
        Self.weight(of: wave, operation)
        * fastSine(wave.slope.x * Self.tamed(x) + wave.slope.y * Self.tamed(y) + phases[index])
    }
    return operation == .planeNoise ? Self.limited(sum) : sum
  }

  /// The same for many places. Near the origin, single precision is within a ten-thousandth and far quicker.
  func values(
    _ operation: Operation, x: UnsafePointer<Double>, y: UnsafePointer<Double>, isPrecise: Bool,
    into sums: UnsafeMutablePointer<Double>, count: Int
  ) {
    /// One wave at a time, so that the inner loop is one of vectors.
    @inline(__always) func add<Real: BinaryFloatingPoint>(with sine: (Real) -> Real) {
      withUnsafeTemporaryAllocation(of: Real.self, capacity: 3 * Self.batch) { memory in
        guard let xs = memory.baseAddress else { return }
        let (ys, totals) = (xs + Self.batch, xs + 2 * Self.batch)
        for start in stride(from: 0, to: count, by: Self.batch) {
          let length = min(Self.batch, count - start)
          for k in 0..<length {
            (xs[k], ys[k], totals[k]) = (Real(Self.tamed(x[start &+ k])), Real(Self.tamed(y[start &+ k])), 0)
          }
          for (index, wave) in Self.waves.enumerated() {
            let weight = Real(Self.weight(of: wave, operation))
            let (across, up, phase) = (Real(wave.slope.x), Real(wave.slope.y), Real(phases[index]))
            for k in 0..<length { totals[k] += weight * sine(across * xs[k] + up * ys[k] + phase) }
          }
          for k in 0..<length { sums[start &+ k] = Double(totals[k]) }
        }
      }
    }
    var far = 0
    for k in 0..<count { far &+= abs(x[k]) + abs(y[k]) < 32 ? 0 : 1 }
    if far > 0 || isPrecise {
      add { (angle: Double) in fastSine(angle) }
    } else {
      add { (angle: Float) in fastSine(angle) }
    }
    if operation == .planeNoise { for k in 0..<count { sums[k] = Self.limited(sums[k]) } }
  }

  private static func weight(of wave: Wave, _ operation: Operation) -> Double {
    switch operation {
    case .swirlX: wave.height * wave.slope.y / 2
    case .swirlY: wave.height * -wave.slope.x / 2
    default: wave.height * 0.75
    }
  }

  @inline(__always) private static func limited(_ sum: Double) -> Double {
    sum / (1 + sum * sum).squareRoot()
  }

  /// Too far out for `fastSine`, it has no value.
  @inline(__always) private static func tamed(_ position: Double) -> Double {
    abs(position) < 1e8 ? position : .nan
  }
}
