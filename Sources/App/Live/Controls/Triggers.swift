import PhaseloopBase
import PhaseloopEngine

/// Swell and slow: they follow their triggers, and spring back.
struct Triggers {
  /// The share of the way that each goes in a tick. A swell strikes fast, and rings on.
  private static let swellRise: Double = 0.25
  private static let swellFall: Double = 0.06
  private static let brakePace: Double = 0.2

  private var swell: Double = 0
  private var brake: Double = 0

  mutating func tick(_ axes: Axes, on stage: Stage, into commands: inout [Command]) {
    swell = Self.follow(axes.swell, from: swell, pace: axes.swell > swell ? Self.swellRise : Self.swellFall)
    brake = Self.follow(axes.slow, from: brake, pace: Self.brakePace)
    if swell != stage.dialled.swell { commands.append(.swell(swell)) }
    if brake != stage.dialled.brake { commands.append(.brake(brake)) }
  }

  /// Takes up a swell or freeze that a take left on screen, so that it springs back instead of jumping.
  mutating func takeOver(_ stage: Stage) {
    swell = stage.dialled.swell
    brake = stage.dialled.brake
  }

  private static func follow(_ target: Double, from value: Double, pace: Double) -> Double {
    abs(target - value) < 1e-3 ? target : mix(value, target, pace).quantized
  }
}
