/// The positions at which the picture is stamped into its trails, whatever the frame rate.
package struct StampGrid: Sendable {
  package var origin: Double = 0
  package var spacing: Double = Double(Tick.rate) / 60
  /// Whether there are pictures before the origin.
  package var hasPast: Bool = false

  package init() {}

  /// In ticks.
  package func position(of stamp: Int) -> Double { origin + Double(stamp) * spacing }
}
