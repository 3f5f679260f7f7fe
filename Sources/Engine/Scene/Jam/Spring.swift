import PhaseloopBase

/// A point on a damped spring.
struct Spring: Sendable {
  var position: SIMD2<Double> = .zero
  var velocity: SIMD2<Double> = .zero

  /// With a `damping` under 1 it overshoots.
  mutating func tick(toward target: SIMD2<Double>, hertz: Double, damping: Double) {
    let rate = tau * hertz
    let pull: SIMD2<Double> = (target - position) * (rate * rate)
    let drag: SIMD2<Double> = velocity * (2 * damping * rate)
    velocity += (pull - drag) * Tick.duration
    position += velocity * Tick.duration
  }

  /// For up to a tick, this is exactly where it was.
  func position(ago: Seconds) -> SIMD2<Double> { position - velocity * ago }
}
