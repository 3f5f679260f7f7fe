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

  /// As a plucked string does. A wide swing dies sooner than a narrow one, which can ring on without flashing.
  mutating func ring(isLong: Bool) {
    let swing = hypot(position.length, velocity.length / 14)
    tick(toward: .zero, hertz: 2.3, damping: isLong ? 0.075 + 0.35 * swing : 0.14 + 0.8 * swing)
    if isLong, swing < 1e-3 { self = Spring() }
  }

  /// No hand takes it further or faster. Beyond this, its swing would grow with every tick.
  mutating func keepInReach() {
    position.clamp(lowerBound: [-3, -3], upperBound: [3, 3])
    velocity.clamp(lowerBound: [-70, -70], upperBound: [70, 70])
  }

  /// For up to a tick, this is exactly where it was.
  func position(ago: Seconds) -> SIMD2<Double> { position - velocity * ago }
}

extension SIMD2<Double> {
  var length: Double { hypot(x, y) }
}
