import PhaseloopBase

/// The spectrum as drums show in it: a short window, in mel bands up to 10.5 kHz. Real mixes often have nothing higher.
struct DrumBands: Sendable {
  static let count: Int = 56
  /// The first bin of each band, and the end of the last. A bin is 23.4 Hz.
  private static let edges: [Int] = (1...count).reduce(into: [1]) { (edges: inout [Int], band: Int) in
    edges.append(max(edges[band - 1] + 1, Int(10 * (pow(46, Double(band) / Double(count)) - 1) + 0.5)))
  }
  private static let quietest: Float = -70

  private var transform: FourierTransform = FourierTransform(size: 2048, rate: Audio.rate)
  /// The powers of the last seven ticks, oldest first.
  private var recent: [SIMD64<Float>] = Array(repeating: .zero, count: 7)
  /// In decibels: peak followers of all the bands and of each, and each one's mean `level` over 0.3 s.
  private var loudest: Float = quietest
  private var peaks: SIMD64<Float> = SIMD64(repeating: -120)
  private(set) var means: SIMD64<Float> = SIMD64(repeating: quietest)
  /// The power that was not there 30 to 50 ms ago.
  private(set) var fresh: SIMD64<Float> = .zero
  /// For the network, and the same at any volume: each band's level, its rise above its mean, and what is fresh in it.
  private(set) var inputs: [Float] = Array(repeating: 0, count: 3 * count)

  /// The bands between two frequencies.
  static func bands(from low: Int, to high: Int) -> Range<Int> {
    func band(_ hertz: Int) -> Int { edges.dropLast().count { $0 * Audio.rate < hertz * 2048 } }
    return band(low)..<band(high)
  }

  mutating func hear(_ samples: [Float]) {
    transform.transform(samples)
    var power = SIMD64<Float>.zero
    var decibels = SIMD64<Float>(repeating: -120)
    for band in 0..<Self.count {
      power[band] = transform.power[Self.edges[band]..<Self.edges[band + 1]].reduce(0, +)
      decibels[band] = 10 * log10(power[band] + 1e-12)
    }
    recent.push(power)
    loudest = max(loudest - 0.025, decibels.max(), Self.quietest)
    for band in 0..<Self.count {
      let level = max(decibels[band] - loudest, Self.quietest)
      means[band] += (level - means[band]) / 36
      peaks[band] = max(peaks[band] - 0.05, decibels[band])
      fresh[band] = max(0, power[band] - max(recent[0][band], recent[1][band], recent[2][band]))
      inputs[band] = level / 20 + 1.5
      inputs[Self.count + band] = ((level - means[band]) / 12).clamped(to: -3...3)
      inputs[2 * Self.count + band] =
        3 * (fresh[band] / pow(10, max(peaks[band], loudest - 55) / 10)).squareRoot()
    }
  }
}
