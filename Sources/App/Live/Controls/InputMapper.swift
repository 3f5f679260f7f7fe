import PhaseloopBase
import PhaseloopEngine

/// Turns what the players ask for into commands for one scene: sticks into offsets, and buttons into glides.
package struct InputMapper {
  /// Full tilt crosses a range in this long.
  private static let crossing: Seconds = 2
  /// And in this long the range of a dial, or one that the scene has narrowed to what looks good.
  private static let narrowCrossing: Seconds = 1

  /// The parameter that a player moved in the last tick, if any.
  private(set) var touched: ParameterID?
  var glides: Glides = Glides()
  var undoStack: UndoStack = UndoStack()
  /// The looper's pass, while one is being recorded.
  var pass: Pass?
  private var choices: [Int: LayerChoice] = [:]
  /// Whole-number parameters that were moved, and which way. At rest they settle on a whole number.
  private var unsettled: [ParameterID: Double] = [:]
  private var moved: [ParameterID: Double] = [:]
  private var firstMoved: ParameterID?

  /// The layers that a player has chosen.
  package internal(set) subscript(seat seat: Int) -> LayerChoice {
    get { choices[seat] ?? LayerChoice() }
    set { choices[seat] = newValue }
  }

  /// Carries on in the same scene, after an edit.
  mutating func follow(_ match: LayerMatch, on stage: Stage) {
    settleWholeNumbers(on: stage)
    for seat in choices.keys { choices[seat]?.follow(match) }
    glides.follow(match)
    undoStack.follow(match)
    pass = nil
    touched = nil
  }

  /// Emits this tick's commands, for whatever was pushed, moved and placed since the last.
  mutating func tick(on stage: Stage, into commands: inout [Command]) {
    touched = firstMoved.take()
    undoStack.tick()
    settleWholeNumbers(on: stage)
    // A ratio is left whole, so that the end of a range is reached exactly.
    for (id, offset) in moved { commands.append(.offset(id, id.isRatio ? offset : offset.quantized)) }
    if !moved.isEmpty { moved.removeAll(keepingCapacity: true) }
    glides.tick(into: &commands)
    pass?.recorder.sample(stage)
  }

  // MARK: Moving

  /// One tick of a player's sticks.
  mutating func push(_ axes: Axes, seat: Int, on stage: Stage) {
    let choice = self[seat: seat]
    for axis in Axes.stickAxes where axes[axis] != 0 {
      for id in choice.parameters(on: axis, in: stage.scene).map(stage.stickParameter) {
        let reach = stage.stickReach(of: id)
        let offset = moved[id] ?? stage.offset(of: id)
        let isNarrow =
          stage.scene.parameter(of: id)?.dial != nil || stage.scene.binding(of: id)?.isNarrowed == true
        let pushed =
          offset + axes[axis] * reach.span * Tick.duration / (isNarrow ? Self.narrowCrossing : Self.crossing)
        set(id, to: pushed.clamped(to: reach.widened(toInclude: offset)), on: stage)
      }
    }
    if axes.alpha != 0 {
      move(choice.parameters(key: Layer.alpha.key, in: stage.scene), rate: axes.alpha, on: stage)
    }
  }

  /// Moves parameters through their whole range for one tick, at `rate` times the speed of a full tilt.
  mutating func move(_ ids: [ParameterID], rate: Double, on stage: Stage) {
    for reading in ids.compactMap({ Reading($0, on: stage) }) {
      let value = reading.value + rate * reading.range.span * Tick.duration / Self.crossing
      let reach = reading.range.widened(toInclude: reading.value)
      set(reading.id, to: reading.offset(for: value.clamped(to: reach)), on: stage)
    }
  }

  /// Moves parameters to where `value` says for each, as a slider does.
  mutating func place(
    _ ids: [ParameterID], within range: (Reading) -> ClosedRange<Double> = \.range, on stage: Stage,
    at value: (Reading) -> Double
  ) {
    for reading in ids.compactMap({ Reading($0, on: stage) }) {
      let offset = reading.offset(for: value(reading).clamped(to: range(reading)))
      if reading.motion.grain == .continuous {
        set(reading.id, to: offset, on: stage)
      } else {
        noteMove(on: stage)
        glides.start(reading.id, to: offset.rounded(), over: 0.15, on: stage)
      }
    }
  }

  /// Where a parameter's offset will be, once this tick and any glide are over.
  func destination(of id: ParameterID, on stage: Stage) -> Double {
    moved[id] ?? glides.destination(of: id, on: stage)
  }

  mutating func set(_ id: ParameterID, to offset: Double, on stage: Stage) {
    // First, so that undo comes back to where a glide was going, and not to where it was cut short.
    noteMove(on: stage)
    glides.stop(id)
    moved[id] = offset
    firstMoved = firstMoved ?? id
    guard stage.scene.parameter(of: id)?.motion?.grain != .continuous else { return }
    unsettled[id] = offset < stage.offset(of: id) ? -1 : 1
  }

  /// Call it before something is moved by hand.
  private mutating func noteMove(on stage: Stage) {
    if !undoStack.isMoving { undoStack.push(step(on: stage)) }
    undoStack.joinMove()
  }

  private mutating func settleWholeNumbers(on stage: Stage) {
    guard !unsettled.isEmpty else { return }
    for (id, direction) in unsettled where moved[id] == nil {
      // Leaning the way that it moved lets a light touch reach the next number.
      glides.start(id, to: (stage.offset(of: id) + 0.35 * direction).rounded(), over: 0.25, on: stage)
      unsettled[id] = nil
    }
  }

  // MARK: Glides

  mutating func mutate(_ stage: Stage, seat: Int, seed: UInt64) {
    let present = step(on: stage)
    undoStack.push(present)
    for (id, offset) in Mutation(of: self[seat: seat], on: stage, from: present.offsets, seed: seed).offsets {
      glides.start(id, to: offset, over: 1.4, on: stage)
    }
  }

  /// Returns the palette's name.
  mutating func nextPalette(_ stage: Stage) -> String {
    undoStack.push(step(on: stage))
    let ids = [ParameterID.palette, .namedPalette]
    let places = ids.map { stage.baseValue(of: $0) + glides.destination(of: $0, on: stage).rounded() }
    let next = Scene.palette(afterNumber: places[0], name: places[1])
    for (id, place) in zip(ids, [next.number, next.name]) {
      glides.start(id, to: (place - stage.baseValue(of: id)).rounded(), over: 0.6, on: stage)
    }
    return Scene.nameOfPalette(number: next.number, name: next.name) ?? "the scene's own"
  }

  /// Returns whether there was anything to undo. With nothing else left, a scene's own gestures go, one by one.
  mutating func undo(_ stage: Stage, into commands: inout [Command]) -> Bool {
    if let pass = pass.take() { undoStack = pass.undoStack }
    var fewer = step(on: stage)
    guard let earlier = undoStack.pop() ?? fewer.gestures.popLast().map({ _ in fewer }) else { return false }
    go(to: earlier, on: stage, into: &commands)
    return true
  }

  /// Back to the scene's own values.
  mutating func reset(_ stage: Stage, into commands: inout [Command]) {
    pass = nil
    undoStack.push(step(on: stage))
    go(to: UndoStack.Step(offsets: [:], gestures: stage.scene.gestures), on: stage, into: &commands)
  }

  /// Where everything will be once the glides are over.
  func step(on stage: Stage) -> UndoStack.Step {
    UndoStack.Step(offsets: glides.destinations(on: stage), gestures: stage.gestures)
  }

  /// Gestures change at once. The offsets take up the difference and glide from there, so that nothing jumps.
  mutating func go(to step: UndoStack.Step, on stage: Stage, into commands: inout [Command]) {
    var stage = stage
    if step.gestures != stage.gestures {
      let before = stage.gestures.offsets(atBeat: stage.beatClock.beats())
      let after = step.gestures.offsets(atBeat: stage.beatClock.beats())
      commands.append(.gestures(step.gestures))
      for (id, difference) in before.merging(after.mapValues(-), uniquingKeysWith: +) where difference != 0 {
        stage.setOffset((stage.offset(of: id) + difference).quantized, of: id)
        commands.append(.offset(id, stage.offset(of: id)))
        glides.stop(id)
        unsettled[id] = nil
      }
    }
    glides.restore(step.offsets, on: stage)
  }
}
