import GameLoop
import Numerics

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

/// Tells sound from silence and hiss, which automatic gain would otherwise blow up to full height.
struct NoiseGate: Sendable {
  private var floors: History = History(count: 2 * Tick.rate, initial: .infinity)
  private var ticksSinceSilence: Int = 0
  private var ticksOpen: Int = 0

  /// Anything loud passes. What is quiet must have a pitch, or stand out from its own noise floor.
  mutating func isOpen(loudness: Float, peak: Float, isTonal: Bool) -> Bool {
    // The first moments after digital silence are no measure of the floor.
    ticksSinceSilence = loudness < 5e-5 ? 0 : ticksSinceSilence + 1
    floors.push(ticksSinceSilence > 4 ? loudness : .infinity)
    let floor: Float = floors.values.reduce(.infinity, min)
    let isSound: Bool = peak > 0.05 || (loudness > 4e-4 && (isTonal || loudness > 3 * floor))
    ticksOpen = isSound ? Tick.rate / 8 : max(0, ticksOpen - 1)
    return ticksOpen > 0
  }
}
