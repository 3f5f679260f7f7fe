import PhaseloopBase

/// Log-spaced bands from 50 Hz to 10 kHz, tilted so that music lies about level across them.
struct BandMeter: Sendable {
  private var middle: Spectra = Spectra()
  private var side: Spectra = Spectra()
  /// The power of both together.
  private var fast: [Float] = []
  /// The fast spectrum over the last quarter second, in which noise evens out and notes do not.
  private var steady: [Float] = Array(repeating: 0, count: 512)
  private(set) var bands: SIMD64<Float> = .zero

  private static let edges: [Double] = (0...SoundFrame.bandCount).map {
    50 * pow(200, Double($0) / Double(SoundFrame.bandCount))
  }

  private static let tilts: [Double] = edges.map { pow($0 / 500, 0.85) }

  mutating func hear(middle middleBlock: [Float], side sideBlock: [Float]) {
    middle.hear(middleBlock)
    side.hear(sideBlock)
    fast = zip(middle.fast.power, side.fast.power).map(+)
    let fine = zip(middle.fine.power, side.fine.power).map(+)
    for band in 0..<SoundFrame.bandCount {
      let low: Double = Self.edges[band]
      let high: Double = Self.edges[band + 1]
      let hertzPerBin = high < 250 ? middle.fine.hertzPerBin : middle.fast.hertzPerBin
      let power = Self.mean(
        of: high < 250 ? fine : fast, from: low / hertzPerBin + 0.5, to: high / hertzPerBin + 0.5)
      bands[band] = Float(power.squareRoot() * Self.tilts[band])
    }
    for bin in steady.indices { steady[bin] += (fast[bin] - steady[bin]) / 30 + 1e-20 }
  }

  /// Whether much of the power lies at one pitch, as it never does in hiss.
  var isTonal: Bool {
    let bins: ArraySlice<Float> = fast[4..<1000]
    let top: Int = bins.indexOfGreatest
    let peak: Float = fast[top - 1...top + 1].reduce(0, +)
    // Rumble has its power at the bottom too, but spread evenly around the peak.
    let around: Float = fast[max(0, top - 12)...top + 12].reduce(0, +)
    return peak > 0.2 * bins.reduce(0, +) && peak > 0.75 * around
  }

  /// Whether a good share of the power above the bass lies in notes that stand out from the bins beside them.
  var hasNotes: Bool {
    var total: Float = 0
    var inNotes: Float = 0
    for bin in 14..<steady.count - 6 {
      let beside = steady[bin - 5] + steady[bin - 3] + steady[bin + 3] + steady[bin + 5]
      total += steady[bin]
      if steady[bin] > beside { inNotes += steady[bin] }
    }
    return inNotes > 0.08 * total
  }

  /// `from` and `to` count bins.
  private static func mean(of power: [Float], from: Double, to: Double) -> Double {
    var sum: Double = 0
    for bin in Int(from)...Int(to) {
      sum += Double(power[bin]) * (min(to, Double(bin + 1)) - max(from, Double(bin)))
    }
    return sum / (to - from)
  }
}

/// Two views of one signal's spectrum.
private struct Spectra: Sendable {
  private static let thinning: Int = 16

  private(set) var fast: FourierTransform = FourierTransform(size: 4096, rate: Audio.rate)
  /// Bass bands are narrower than the fast transform's bins, so they look twice as far back, at a lower rate.
  private(set) var fine: FourierTransform = FourierTransform(size: 512, rate: Audio.rate / thinning)
  private var samples: [Float] = Array(repeating: 0, count: 4096)
  private var thinned: [Float] = Array(repeating: 0, count: 512)
  /// The side of a mono sound is silent, and needs no work.
  private var hasSounded: Bool = false

  mutating func hear(_ block: [Float]) {
    hasSounded = hasSounded || block.contains { $0 != 0 }
    guard hasSounded else { return }
    samples.push(contentsOf: block)
    fast.transform(samples)
    thin(newest: block.count)
    fine.transform(thinned)
  }

  /// Each thinned sample is the mean under a triangle, which keeps higher pitches from folding into the bass.
  private mutating func thin(newest count: Int) {
    let step = Self.thinning
    for centre in stride(from: samples.count - count, to: samples.count, by: step) {
      let sum = (1 - step..<step).reduce(0) { $0 + samples[centre + $1] * Float(step - abs($1)) }
      thinned.push(sum / Float(step * step))
    }
  }
}
