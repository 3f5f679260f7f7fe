import PhaseloopBase

/// Tells sound from silence, hiss and rumble, which automatic gain would otherwise blow up to full height.
struct NoiseGate: Sendable {
  /// The loudness of the last two seconds, overall and above the bass. The least of each is its noise floor.
  private var wholes: [Float] = Array(repeating: .infinity, count: 2 * Tick.rate)
  private var uppers: [Float] = Array(repeating: .infinity, count: 2 * Tick.rate)
  private var ticksSinceSilence: Int = 0
  private var ticksOpen: Int = 0
  private var ticksTonal: Int = 0

  /// Anything loud passes. What is quiet must have a pitch or notes, or stand out from its own noise floor: clearly
  /// in `upper`, the loudness above the bass, or very clearly overall, since rumble wavers by itself.
  mutating func isOpen(loudness: Float, upper: Float, peak: Float, isTonal: Bool) -> Bool {
    // The first moments after digital silence are no measure of the floor.
    ticksSinceSilence = loudness < 5e-5 ? 0 : ticksSinceSilence + 1
    let isMeasure: Bool = ticksSinceSilence > 4
    wholes.push(isMeasure ? loudness : .infinity)
    uppers.push(isMeasure ? upper : .infinity)
    let standsOut = loudness > 16 * wholes.reduce(.infinity, min) || upper > 3 * uppers.reduce(.infinity, min)
    // Noise can look like a pitch for a moment.
    ticksTonal = isTonal ? ticksTonal + 1 : 0
    let isSound = peak > 0.05 || (loudness > 4e-4 && (ticksTonal > Tick.rate / 6 || standsOut))
    ticksOpen = isSound ? Tick.rate / 2 : max(0, ticksOpen - 1)
    return ticksOpen > 0
  }
}
