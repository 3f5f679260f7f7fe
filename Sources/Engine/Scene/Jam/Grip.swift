/// A hand's hold on the picture: it has that at `anchor`, and has pulled the place away by `stretch`.
struct Grip: Sendable {
  /// A hand that goes further than this slips, and takes hold of what it passes.
  private static let longestPull: Double = 0.8
  /// A picture is wider than it is high, so the same share of it is a longer way.
  private static let shape: SIMD2<Double> = [1.5, 1]

  var anchor: SIMD2<Double> = .zero
  var stretch: Spring = Spring()

  /// What a player lets go `ringsLong`, for about a bar.
  mutating func tick(
    from before: SIMD2<Double>, to place: SIMD2<Double>, isGripping: Bool, wasGripping: Bool, ringsLong: Bool
  ) {
    guard isGripping else { return stretch.ring(isLong: ringsLong) }
    // One that still rings is taken up where it is, so that nothing jumps.
    if !wasGripping {
      anchor += (before - anchor) * max(0, 1 - 6 * (stretch.position.length + stretch.velocity.length / 20))
    }
    anchor +=
      (place - anchor) * max(0, 1 - Self.longestPull / max(1e-9, ((place - anchor) * Self.shape).length))
      * 0.2
    stretch.tick(toward: place - anchor, hertz: 7, damping: 0.55)
  }
}
