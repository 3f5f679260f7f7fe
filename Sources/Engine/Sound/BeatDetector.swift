import PhaseloopBase

/// Finds kicks: moments when the low end jumps above all that it reached in the last tenth of a second.
struct BeatDetector: Sendable {
  private var peaks: History = History(count: 13)
  private var loudest: AutomaticGain = AutomaticGain()
  /// Starting below zero keeps a sound that is already playing from counting as a kick.
  private var ticksSinceBeat: Int = -4

  /// `low` and `whole` are a tick's peaks, below 150 Hz and overall.
  mutating func isBeat(low: Float, whole: Float) -> Bool {
    peaks.push(low)
    loudest.follow(low)
    ticksSinceBeat += 1
    let before: Float = peaks.values.dropLast(3).reduce(0, max)
    guard ticksSinceBeat >= Tick.rate / 10, low > 1.25 * before, low > 0.38 * loudest.reference,
      low > 0.2 * whole
    else { return false }
    ticksSinceBeat = 0
    return true
  }
}
