import PhaseloopBase

/// Listens to a whole song before it plays.
package struct Survey: Sendable {
  private let rate: Double
  private var features: SongFeatures
  private var ear: Ear = Ear(.ahead)
  private var resampler: LinearResampler = LinearResampler()
  private var spare: [Float] = []

  /// For mono sound with this many samples a second.
  package init(rate: Int) {
    self.rate = Double(rate)
    features = SongFeatures(rate: rate)
  }

  package mutating func hear(_ samples: [Float]) {
    let samples = samples.map { $0.isFinite ? $0.clamped(to: -16...16) : 0 }
    features.hear(samples)
    spare += resampler.convert(samples, rate: rate)
    for block in spare.takeBlocks() { features.band.add(ear.hear(block), from: ear) }
  }

  package consuming func finish() -> SongMap {
    for _ in 0...ear.delays.lines {
      features.band.add(ear.hear(Array(repeating: 0, count: Audio.blockLength)), from: ear)
    }
    return SongMap(features)
  }
}
