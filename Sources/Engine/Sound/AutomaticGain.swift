import PhaseloopBase

/// What counts as full: the greatest value of the last two seconds. It rises at once, and then glides down
/// in decibels, so that even after a very loud passage a quiet one fills the picture within three.
struct AutomaticGain: Sendable {
  private var recent: History = History(count: 2 * Tick.rate)
  private(set) var reference: Float = 1e-6

  mutating func follow(_ value: Float) {
    recent.push(value)
    let target: Float = max(recent.greatest, 1e-6)
    reference = target >= reference ? target : reference * pow(target / reference, 0.045)
  }
}
