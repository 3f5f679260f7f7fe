import PhaseloopBase

/// The power spectrum of the newest samples. Every fourth sample makes a sequence of its own; the four go through
/// one radix-2 fast Fourier transform side by side, and are then joined for each bin that is wanted.
struct FourierTransform: Sendable {
  private struct Complex: Sendable {
    var real: SIMD4<Float> = .zero
    var imaginary: SIMD4<Float> = .zero

    /// A clockwise turn in each lane.
    static func turn(_ turns: SIMD4<Double>) -> Complex {
      Complex(
        real: SIMD4(turns.indices.map { Float(cos(tau * turns[$0])) }),
        imaginary: SIMD4(turns.indices.map { Float(-sin(tau * turns[$0])) }))
    }

    @inline(__always) static func * (a: Complex, b: Complex) -> Complex {
      Complex(
        real: a.real * b.real - a.imaginary * b.imaginary,
        imaginary: a.real * b.imaginary + a.imaginary * b.real)
    }
  }

  let size: Int
  let hertzPerBin: Double
  /// For the lowest quarter of the rate. A full-scale sine peaks at about 1.
  private(set) var power: [Float]
  private let window: [SIMD4<Float>]
  private let reversed: [Int]
  /// For the stage of half-length h, the factors are at h..<2h.
  private let factors: [Complex]
  private let joins: [Complex]
  private var values: [Complex]

  /// The window peaks near its new end, so that a sound shows when it is heard and not half a window later. It falls over
  /// one part in `fall` of its length.
  init(size: Int, rate: Int, fall: Int = 8) {
    self.size = size
    hertzPerBin = Double(rate) / Double(size)
    let count = size / 4
    let fall = size / fall
    func weight(_ index: Int) -> Float {
      let progress =
        index < size - fall ? Double(index) / Double(size - fall) : Double(size - index) / Double(fall)
      return Float((1 - cos(Double.pi * progress)) * 2 / Double(size))
    }
    window = (0..<count).map { SIMD4((4 * $0..<4 * $0 + 4).map(weight)) }
    let bits = count.trailingZeroBitCount
    reversed = (0..<count).map { (index: Int) in (0..<bits).reduce(0) { $0 << 1 | index >> $1 & 1 } }
    factors = (0..<count).map { (index: Int) in
      let half = 1 << max(0, Int.bitWidth - 1 - index.leadingZeroBitCount)
      return .turn(SIMD4(repeating: Double(index - half) / Double(2 * half)))
    }
    joins = (0..<count).map { .turn(SIMD4(0, 1, 2, 3) * Double($0) / Double(size)) }
    values = Array(repeating: Complex(), count: count)
    power = Array(repeating: 0, count: count)
  }

  /// Of the `size` samples before `end`, or else the newest. They must be there.
  mutating func transform(_ samples: [Float], endingAt end: Int? = nil) {
    let start = (end ?? samples.count) - size
    for index in values.indices {
      let first = start + 4 * index
      let four = SIMD4(samples[first], samples[first + 1], samples[first + 2], samples[first + 3])
      values[reversed[index]] = Complex(real: four * window[index])
    }
    Self.combine(&values, factors, count: window.count)
    for bin in power.indices {
      let parts = values[bin] * joins[bin]
      let sum = SIMD2(parts.real.sum(), parts.imaginary.sum())
      power[bin] = sum.x * sum.x + sum.y * sum.y
    }
  }

  private static func combine(
    _ values: UnsafeMutablePointer<Complex>, _ factors: UnsafePointer<Complex>, count: Int
  ) {
    for stage in 0..<count.trailingZeroBitCount {
      let half = 1 &<< stage
      for pair in 0..<count / 2 {
        let place = pair & (half &- 1)
        let first = 2 &* pair &- place
        let plain = values[first]
        let turned = values[first &+ half] * factors[half &+ place]
        values[first] = Complex(real: plain.real + turned.real, imaginary: plain.imaginary + turned.imaginary)
        values[first &+ half] = Complex(
          real: plain.real - turned.real, imaginary: plain.imaginary - turned.imaginary)
      }
    }
  }
}
