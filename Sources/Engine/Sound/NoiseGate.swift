import PhaseloopBase

/// Tells sound from silence, hiss and rumble, which automatic gain would otherwise blow up to full height.
struct NoiseGate: Sendable {
  /// The least loudness of the last two seconds.
  private struct Floor: Sendable {
    private var recent: History = History(count: 2 * Tick.rate, initial: .infinity)

    mutating func follow(_ loudness: Float) -> Float {
      recent.push(loudness)
      return recent.values.reduce(.infinity, min)
    }
  }

  private var floors: (whole: Floor, upper: Floor) = (Floor(), Floor())
  private var ticksSinceSilence: Int = 0
  private var ticksOpen: Int = 0
  private var ticksTonal: Int = 0

  /// Anything loud passes. What is quiet must have a pitch or notes, or stand out from its own noise floor: clearly
  /// in `upper`, the loudness above the bass, or very clearly overall, since rumble wavers by itself.
  mutating func isOpen(loudness: Float, upper: Float, peak: Float, isTonal: Bool) -> Bool {
    // The first moments after digital silence are no measure of the floor.
    ticksSinceSilence = loudness < 5e-5 ? 0 : ticksSinceSilence + 1
    let isMeasure: Bool = ticksSinceSilence > 4
    let standsOut: Bool = loudness > 16 * floors.whole.follow(isMeasure ? loudness : .infinity)
    let upperStandsOut: Bool = upper > 3 * floors.upper.follow(isMeasure ? upper : .infinity)
    // Noise can look like a pitch for a moment.
    ticksTonal = isTonal ? ticksTonal + 1 : 0
    let isSound: Bool =
      peak > 0.05 || (loudness > 4e-4 && (ticksTonal > Tick.rate / 6 || standsOut || upperStandsOut))
    ticksOpen = isSound ? Tick.rate / 2 : max(0, ticksOpen - 1)
    return ticksOpen > 0
  }
}
