import GameLoop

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
