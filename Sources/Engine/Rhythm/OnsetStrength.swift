import PhaseloopBase

/// How much that is new a tick brings: the rises in a compressed spectrum, less what is usual.
struct OnsetStrength: Sendable {
  private var meanBand: Float = 0
  private var ticks: Float = 0
  /// The compressed spectra of the last two ticks.
  private var older: SIMD64<Float> = .zero
  private var newer: SIMD64<Float> = .zero
  private var usual: Float = 0
  /// The share of the last seconds in which the sound fell far below its mean.
  private var pauses: Float = 0

  /// Whether it keeps pausing, as speech does.
  var isHalting: Bool { pauses > 0.06 }

  mutating func strength(of bands: SIMD64<Float>) -> Float {
    let count = Float(SoundFrame.bandCount)
    ticks = min(ticks + 1, Float(4 * Tick.rate))
    meanBand += (bands.sum() / count - meanBand) / ticks + 1e-20
    var levels = bands / (meanBand / 2 + 1e-7)
    for band in levels.indices { levels[band] = log(1 + levels[band]) }
    let rise = pointwiseMax(levels - older, .zero).sum() / count
    pauses.approach(bands.sum() / count < 0.35 * meanBand ? 1 : 0, within: 3)
    older = newer
    newer = levels
    usual.approach(rise, within: 0.25)
    return rise - usual
  }
}
