import PhaseloopBase

/// One thing that happens before a tick. Playing, replaying and the demo all come down to these.
package enum Command: Sendable {
  case offset(ParameterID, Double)
  case swell(Double)
  case brake(Double)
  case jam(JamControls.Channel, Double)
  case sound(SoundFrame)
  /// Where the music is now. The beat clock runs on from there.
  case beat(Beat)
  /// Replaces all that the looper plays.
  case gestures([Gesture])
  /// What is drawn over all else. It is no part of a take.
  case overlays([Stage])
  /// Fades to black, or back.
  case blackout(Bool)
  /// Changes to another stage over `fade` ticks. A stage is large, and would set the size of every command.
  indirect case change(Stage, fade: Int, by: Transition = .dissolve)

  var isSound: Bool { if case .sound = self { true } else { false } }
}
