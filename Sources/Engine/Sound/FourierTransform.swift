import PhaseloopBase

/// The power spectrum of the newest samples, by a radix-2 fast Fourier transform.
struct FourierTransform: Sendable {
  let size: Int
  /// One value for each bin below half the size. A full-scale sine peaks at about 1.
  private(set) var power: [Float]
  private let window: [Float]
  private let reversed: [Int]
  /// For the stage of half-length h, the factors are at h..<2h.
  private let cosines: [Float]
  private let sines: [Float]
  private var real: [Float]
  private var imaginary: [Float]

  init(size: Int) {
    self.size = size
    // The window peaks near its new end, so that a sound shows when it is heard and not half a window later.
    let fall: Int = size / 8
    window = (0..<size).map { (index: Int) in
      let progress: Double =
        index < size - fall ? Double(index) / Double(size - fall) : Double(size - index) / Double(fall)
      return Float((1 - cos(Double.pi * progress)) * 2 / Double(size))
    }
    let bits: Int = size.trailingZeroBitCount
    reversed = (0..<size).map { (index: Int) in (0..<bits).reduce(0) { $0 << 1 | index >> $1 & 1 } }
    let angles: [Double] = (0..<size).map { (index: Int) in
      let half: Int = 1 << max(0, Int.bitWidth - 1 - index.leadingZeroBitCount)
      return -Double.pi * Double(index - half) / Double(half)
    }
    cosines = angles.map { Float(cos($0)) }
    sines = angles.map { Float(sin($0)) }
    real = Array(repeating: 0, count: size)
    imaginary = real
    power = Array(repeating: 0, count: size / 2)
  }

  var hertzPerBin: Double { Double(Audio.rate) / Double(size) }

  mutating func transform(_ samples: [Float]) {
    let start: Int = samples.count - size
    for index in 0..<size {
      real[reversed[index]] = samples[start + index] * window[index]
      imaginary[index] = 0
    }
    Self.combine(&real, &imaginary, cosines, sines, size: size)
    for bin in power.indices { power[bin] = real[bin] * real[bin] + imaginary[bin] * imaginary[bin] }
  }

  private static func combine(
    _ real: UnsafeMutablePointer<Float>, _ imaginary: UnsafeMutablePointer<Float>,
    _ cosines: UnsafePointer<Float>,
    _ sines: UnsafePointer<Float>, size: Int
  ) {
    for stage in 0..<size.trailingZeroBitCount {
      let half: Int = 1 << stage
      for start in stride(from: 0, to: size, by: 2 * half) {
        for k in 0..<half {
          let a: Int = start &+ k
          let b: Int = start &+ k &+ half
          let cosine: Float = cosines[half &+ k]
          let sine: Float = sines[half &+ k]
          let x: Float = real[b] * cosine - imaginary[b] * sine
          let y: Float = real[b] * sine + imaginary[b] * cosine
          real[b] = real[a] - x
          imaginary[b] = imaginary[a] - y
          real[a] = real[a] + x
          imaginary[a] = imaginary[a] + y
        }
      }
    }
  }
}
