import PhaseloopBase

/// How far into its stride the music is: loud for this song, filling the spectrum, and driven by a kick.
struct EnergyMeter: Sendable {
  private var power: Float = 0
  private var gain: AutomaticGain = AutomaticGain()
  private var spectrum: SIMD64<Float> = .zero
  private var drive: Float = 0
  private(set) var energy: Float = 0

  /// `bands` have had their gain.
  mutating func hear(loudness: Float, bands: SIMD64<Float>, isKick: Bool) {
    power.approach(loudness * loudness, within: 0.5)
    gain.follow(power.squareRoot())
    spectrum += (bands - spectrum) / Float(Tick.rate / 2) + 1e-20
    drive = isKick ? 1 : max(0, drive - 0.5 / Float(Tick.rate))

    let loud = min(1, power.squareRoot() / gain.reference / 0.85)
    let fullness = spectrum.indices.reduce(0) { $0 + min(1, spectrum[$1] * 6) } / Float(SoundFrame.bandCount)
    let target = min(1, loud * (0.35 + 0.45 * fullness + 0.3 * min(1, 2 * drive)))
    // A drop must land at once, and a gap between two notes must not show.
    energy.approach(target, within: target > energy ? 0.35 : 0.9)
  }
}

extension Float {
  /// One tick of going toward `target`, most of the way in `seconds`.
  mutating func approach(_ target: Float, within seconds: Float) {
    self += (target - self) / (seconds * Float(Tick.rate))
    if abs(self) < 1e-20 { self = 0 }
  }
}
