import PhaseloopBase
import PhaseloopEngine

/// A shake of one pad, or of all.
package struct Rumble: Equatable, Sendable {
  static let drop: Rumble = Rumble(low: 1, high: 0.6, seconds: 0.7)
  /// For a run of hits on the beat.
  static let reward: Rumble = Rumble(low: 0.7, high: 1, seconds: 1)

  /// Of the low and the high motor, from 0 to 1.
  package let low: Double
  package let high: Double
  package let seconds: Seconds
  package var pad: Int?

  static func of(_ hit: JamControls.Channel) -> Rumble {
    switch hit {
    case .punch: Rumble(low: 1, high: 0.4, seconds: 0.11)
    case .burst: Rumble(low: 0.6, high: 0.8, seconds: 0.3)
    default: Rumble(low: 0, high: 0.7, seconds: 0.05)
    }
  }
}
