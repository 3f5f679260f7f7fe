/// Notices a kick on every beat. It then says which tempo is meant, where the bass or a hat would suggest its double.
struct SteadyKick: Sendable {
  private static let leastRun: Int = 2

  /// In beats a tick; nil until several kicks have come evenly.
  private(set) var pace: Double?
  private var kicksInStep: Int = 0
  private var lastGap: Int = 0
  private var ticksSinceKick: Int = 0

  /// A run is over once two of its kicks have failed to come.
  func isSteady(at pace: Double) -> Bool {
    kicksInStep >= Self.leastRun && ticksSinceKick <= 2 * lastGap && abs(Double(lastGap) * pace - 1) < 0.04
  }

  /// Returns whether this is a kick that keeps step with those before it.
  mutating func hear(isKick: Bool) -> Bool {
    ticksSinceKick += 1
    guard isKick else { return false }
    let isInStep = abs(ticksSinceKick - lastGap) <= 2 && TempoFolds.covers(pace: 1 / Double(ticksSinceKick))
    kicksInStep = isInStep ? kicksInStep + 1 : 0
    if kicksInStep >= Self.leastRun { pace = 2 / Double(ticksSinceKick + lastGap) }
    lastGap = ticksSinceKick
    ticksSinceKick = 0
    return kicksInStep >= Self.leastRun
  }
}
