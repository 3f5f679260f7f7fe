import ECS
import Formula
import GameLoop
import Numerics

/// Gives every copy its speed for this tick: the scene's number or formula, plus what the controls add.
func evaluateSpeeds(in world: inout World, inputs: borrowing Inputs, variables: Variables) {
  var variables: Variables = variables
  let offsets: [Double] = inputs.offsets
  world.updateFromTwo { (speed: inout Speed, motor: Motor, copy: Copy) in
    var base: Double = 0
    if case .number(let number) = motor.setting { base = number }
    if case .formula(let formula) = motor.setting {
      variables[.i] = Double(copy.index)
      variables[.n] = Double(copy.count)
      base = formula.value(variables)
    }
    speed.radiansPerSecond =
      ((base.isNaN ? 0 : base) + offsets[motor.slot]).clamped(to: -1e6...1e6) + motor.trim
  }
}

/// Moves every wave along. Phase accumulates, so a change of speed never makes a wave jump.
func advancePhases(in world: inout World, by step: Seconds) {
  world.update { (phase: inout Phase, speed: Speed) in phase.advance(by: speed.radiansPerSecond * step) }
}

/// Spawns and despawns strokes until `copy` has `count` of them.
func matchStrokes(of copy: Entity, count: Int, in world: inout World) {
  guard var strokes = world[copy, Strokes.self], strokes.entities.count != count else { return }
  while strokes.entities.count < count { strokes.entities.append(world.spawn()) }
  while strokes.entities.count > count { world.despawn(strokes.entities.removeLast()) }
  world.set(strokes, for: copy)
}
