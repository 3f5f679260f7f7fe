import PhaseloopBase

/// Gives every copy its speed for this tick: the scene's number or formula, plus what the controls add.
/// `variables` are only needed where a speed is a formula.
func evaluateSpeeds(in world: inout World, inputs: borrowing Inputs, variables: Variables?) {
  var variables = variables ?? Variables()
  let offsets = inputs.offsets
  world.speeds.update(with: world.copies) { (speed: inout Speed, copy: Copy) in
    speed.radiansPerSecond = speed.value(of: copy, offsets: offsets, &variables)
  }
}

/// Moves every wave along. Phase accumulates, so a change of speed never makes a wave jump.
func advancePhases(in world: inout World, by step: Seconds) {
  world.phases.update(with: world.speeds) { $0.advance(by: $1.radiansPerSecond * step) }
}
