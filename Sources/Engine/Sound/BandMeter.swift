import PhaseloopBase

/// Log-spaced bands from 50 Hz to 10 kHz, tilted so that music lies about level across them.
struct BandMeter: Sendable {
  private var mono: History = History(count: 8192)
  private var fast: FourierTransform = FourierTransform(size: 4096)
  /// Bass bands are narrower than the fast transform's bins.
  private var fine: FourierTransform = FourierTransform(size: 8192)
  private(set) var bands: SIMD64<Float> = .zero

  private static let edges: [Double] = (0...SoundFrame.bandCount).map {
    50 * pow(200, Double($0) / Double(SoundFrame.bandCount))
  }

  mutating func hear(_ block: [Float]) {
    mono.push(block)
    fast.transform(mono.values)
    fine.transform(mono.values)
    for band in 0..<SoundFrame.bandCount {
      let low: Double = Self.edges[band]
      let high: Double = Self.edges[band + 1]
      let power: Double = Self.meanPower(of: high < 250 ? fine : fast, from: low, to: high)
      bands[band] = Float(power.squareRoot() * pow(low / 500, 0.85))
    }
  }

  /// Whether much of the power lies at one pitch, as it never does in hiss.
  var isTonal: Bool {
    let bins: ArraySlice<Float> = fast.power[4..<1024]
    guard let top = bins.indices.max(by: { bins[$0] < bins[$1] }) else { return false }
    let peak: Float = fast.power[top - 1...top + 1].reduce(0, +)
    // Rumble has its power at the bottom too, but spread evenly around the peak.
    let around: Float = fast.power[max(0, top - 12)...top + 12].reduce(0, +)
    return peak > 0.2 * bins.reduce(0, +) && peak > 0.75 * around
  }

  private static func meanPower(of transform: FourierTransform, from low: Double, to high: Double) -> Double {
    let from: Double = low / transform.hertzPerBin + 0.5
    let to: Double = high / transform.hertzPerBin + 0.5
    var sum: Double = 0
    for bin in Int(from)...Int(to) {
      sum += Double(transform.power[bin]) * (min(to, Double(bin + 1)) - max(from, Double(bin)))
    }
    return sum / (to - from)
  }
}
