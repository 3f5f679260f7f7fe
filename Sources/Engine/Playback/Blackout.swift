import PhaseloopBase

/// A fade to black and back, which outlasts any change of scene.
package struct Blackout: Equatable, Sendable {
  package static let length: Int = Tick.count(in: 0.8)

  package var isOn: Bool
  /// How far it has come, before and after the last tick.
  package private(set) var ticks: Int
  private var previousTicks: Int

  package init(isOn: Bool = false, ticks: Int = 0) {
    self.isOn = isOn
    self.ticks = ticks
    previousTicks = ticks
  }

  mutating func tick() {
    previousTicks = ticks
    ticks = (ticks + (isOn ? 1 : -1)).clamped(to: 0...Self.length)
  }

  func darkness(at fraction: Double) -> Double {
    ease(mix(Double(previousTicks), Double(ticks), fraction) / Double(Self.length))
  }
}
