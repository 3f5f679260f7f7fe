import PhaseloopBase
import PhaseloopEngine

/// Turns the sticks, triggers and buttons that play a scene into commands.
package struct Hands {
  package internal(set) var mapper: InputMapper = InputMapper()
  /// Whoever acted last, whose chosen layer the display speaks of.
  private(set) var lastSeat: Int = 0
  var triggers: Triggers = Triggers()
  var knobs: Knobs = Knobs()
  private var random: SeededRandom

  init(seed: UInt64) { random = SeededRandom(seed: seed) }

  /// Forgets the chosen layers, the glides and undo, which all belong to one scene.
  mutating func startAfresh() { (mapper, knobs) = (InputMapper(), Knobs()) }

  /// Carries on in the same scene, after an edit.
  mutating func carryOver(_ match: LayerMatch, on stage: Stage) {
    mapper.follow(match, on: stage)
    knobs = Knobs()
  }

  /// Moves what is on each player's sticks.
  mutating func push(_ intents: [Intent], on stage: Stage) {
    for (seat, intent) in intents.enumerated() where intent.isMoving {
      lastSeat = seat
      mapper.push(intent.axes, seat: seat, on: stage)
    }
  }

  /// Emits this tick's commands, for the triggers and for whatever has been moved since the last.
  mutating func tick(_ intents: [Intent], on stage: Stage, into commands: inout [Command]) {
    mapper.tick(on: stage, into: &commands)
    triggers.tick(intents.reduce(into: Axes()) { $0.add($1.axes) }, on: stage, into: &commands)
  }

  /// Returns what happened, in words; nil for a control that does nothing to a scene.
  mutating func tap(
    _ control: Control, seat: Int, among players: Int, on stage: Stage, into commands: inout [Command]
  )
    -> String?
  {
    lastSeat = seat
    switch control {
    case .previousLayer, .nextLayer:
      mapper[seat: seat].step(by: control == .nextLayer ? 1 : -1, in: stage.scene)
      let who = players > 1 ? "player \(seat + 1)  ·  " : ""
      return who
        + (mapper[seat: seat].layer.map { "layer: " + stage.scene.title(ofLayer: $0) } ?? "all layers")
    case .mutate:
      mapper.mutate(stage, seat: seat, seed: random.next())
      return "mutate"
    case .undo: return mapper.undo(stage, into: &commands) ? "undo" : "nothing to undo"
    case .gesture: return mapper.togglePass(on: stage, into: &commands)
    case .palette: return "palette: " + mapper.nextPalette(stage)
    default: return nil
    }
  }

  /// The same, for a button that is held.
  mutating func hold(_ control: Control, on stage: Stage, into commands: inout [Command]) -> String? {
    switch control {
    case .undo:
      mapper.reset(stage, into: &commands)
      return "back to the scene's own values"
    case .gesture:
      mapper.clearGestures(on: stage, into: &commands)
      return "gestures cleared"
    default: return nil
    }
  }
}
