import PhaseloopBase
import PhaseloopEngine

/// Turns what the player asks for into commands for one scene: sticks into offsets, and buttons into glides.
package struct InputMapper {
  /// Full tilt crosses a range in this long.
  private static let crossing: Seconds = 2
  private static let axes: [StickAxis] = StickAxis.allCases

  package internal(set) var choice: LayerChoice = LayerChoice()
  /// The parameter that the player moved in the last tick, if any.
  private(set) var touched: ParameterID?
  private var glides: Glides = Glides()
  private var undoStack: UndoStack = UndoStack()
  /// Whole-number parameters that were moved, and which way. At rest they settle on a whole number.
  private var unsettled: [ParameterID: Double] = [:]
  private var moved: [(id: ParameterID, offset: Double)] = []

  /// Carries on in the same scene, after an edit.
  mutating func follow(_ match: LayerMatch, on stage: Stage) {
    settleWholeNumbers(on: stage)
    choice.follow(match)
    glides.follow(match)
    undoStack.follow(match)
    touched = nil
  }

  /// Emits this tick's commands, with whatever `move` and `place` were asked for since the last.
  mutating func tick(_ axes: Axes, on stage: Stage, into commands: inout [Command]) {
    for axis in Self.axes where axes[axis] != 0 {
      let (ids, range) = choice.parameters(on: axis, in: stage.scene)
      move(ids, rate: axes[axis], within: range, on: stage)
    }
    if axes.alpha != 0 {
      move(choice.parameters(key: Layer.alpha.key, in: stage.scene), rate: axes.alpha, on: stage)
    }
    touched = moved.first?.id
    undoStack.tick()
    settleWholeNumbers(on: stage)
    for (id, offset) in moved { commands.append(.offset(id, offset.quantized)) }
    moved.removeAll(keepingCapacity: true)
    glides.tick(into: &commands)
  }

  // MARK: Moving

  /// Moves parameters for one tick, at `rate` times the speed of a full tilt.
  mutating func move(
    _ ids: [ParameterID], rate: Double, within narrowed: ClosedRange<Double>? = nil, on stage: Stage
  ) {
    for reading in ids.compactMap({ Reading($0, on: stage) }) {
      let range = narrowed ?? reading.range
      let value = reading.value + rate * range.span * Tick.duration / Self.crossing
      place(reading, at: value.clamped(to: range.widened(toInclude: reading.value)), on: stage)
    }
  }

  /// Moves parameters to where `value` says for each, as a slider does.
  mutating func place(_ ids: [ParameterID], on stage: Stage, at value: (Reading) -> Double) {
    for reading in ids.compactMap({ Reading($0, on: stage) }) {
      let target = value(reading).clamped(to: reading.range)
      if reading.motion.grain == .continuous {
        place(reading, at: target, on: stage)
      } else {
        noteMove(on: stage)
        glides.start(reading.id, to: reading.offset(for: target).rounded(), over: 0.15, on: stage)
      }
    }
  }

  private mutating func place(_ reading: Reading, at value: Double, on stage: Stage) {
    // First, so that undo comes back to where a glide was going, and not to where it was cut short.
    noteMove(on: stage)
    glides.stop(reading.id)
    moved.append((reading.id, reading.offset(for: value)))
    if reading.motion.grain != .continuous { unsettled[reading.id] = value < reading.value ? -1 : 1 }
  }

  private mutating func noteMove(on stage: Stage) {
    let glides = glides
    undoStack.noteMove(from: glides.destinations(on: stage))
  }

  private mutating func settleWholeNumbers(on stage: Stage) {
    guard !unsettled.isEmpty else { return }
    for (id, direction) in unsettled where !moved.contains(where: { $0.id == id }) {
      // Leaning the way that it moved lets a light touch reach the next number.
      glides.start(id, to: (stage.offset(of: id) + 0.35 * direction).rounded(), over: 0.25, on: stage)
      unsettled[id] = nil
    }
  }

  // MARK: Glides

  /// A scene with dials has said what is worth varying, unless one layer is chosen.
  mutating func mutate(_ stage: Stage, seed: UInt64) {
    undoStack.push(glides.destinations(on: stage))
    var random = SeededRandom(seed: seed)
    let changes =
      choice.layer == nil && !stage.scene.dials.isEmpty
      ? stage.mutationOfDials(using: &random)
      : choice.layers(in: stage.scene).flatMap { (layer: Int) in
        var shared = random
        return stage.mutation(ofLayer: layer, using: &shared)
      }
    for (id, value) in changes { glides.start(id, to: value - stage.baseValue(of: id), over: 1.4, on: stage) }
  }

  /// Returns the palette's name.
  mutating func nextPalette(_ stage: Stage) -> String {
    undoStack.push(glides.destinations(on: stage))
    let id = ParameterID(layer: nil, key: Scene.palette.key)
    let next = destination(of: id, on: stage).rounded() + 1
    glides.start(id, to: next, over: 0.6, on: stage)
    return Palette.at(stage.baseValue(of: id) + next)?.name ?? "the scene's own"
  }

  /// Returns whether there was anything to undo.
  mutating func undo(_ stage: Stage) -> Bool {
    guard let offsets = undoStack.pop() else { return false }
    glides.restore(offsets, on: stage)
    return true
  }

  /// Back to the scene's own values.
  mutating func reset(_ stage: Stage) {
    undoStack.push(glides.destinations(on: stage))
    glides.restore([:], on: stage)
  }

  /// Where a parameter will be once its glide is over.
  func destination(of id: ParameterID, on stage: Stage) -> Double { glides.destination(of: id, on: stage) }
}
