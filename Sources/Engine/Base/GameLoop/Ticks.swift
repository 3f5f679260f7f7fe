@usableFromInline package typealias Seconds = Double

/// The fixed step of the simulation. Time is a whole count of these, so it never loses precision.
@usableFromInline package enum Tick {
  @inlinable package static var rate: Int { 120 }
  @inlinable package static var duration: Seconds { 1 / Double(rate) }

  @inlinable package static func count(in seconds: Seconds) -> Int { Int((seconds * Double(rate)).rounded()) }

  @inlinable package static func seconds(in ticks: Int) -> Seconds { Double(ticks) / Double(rate) }
}

/// A time to draw: the simulation has run `tick` ticks, and the picture lies `fraction` of the way
/// from the state before the last tick to the state after it.
package struct Moment: Equatable, Sendable {
  package let tick: Int
  package let fraction: Double

  /// `position` counts ticks. Rounding errors around a whole tick are ignored.
  package init(position: Double) {
    let isWhole: Bool = abs(position - position.rounded()) < 1e-6
    tick = Int(position.rounded(isWhole ? .toNearestOrAwayFromZero : .up))
    fraction = isWhole ? 1 : position - Double(tick - 1)
  }
}
