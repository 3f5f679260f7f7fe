import PhaseloopBase
import PhaseloopEngine

/// What undo goes back to. One unbroken movement is one step, and so is one pass of the looper.
struct UndoStack {
  struct Step {
    var offsets: [ParameterID: Double]
    var gestures: [Gesture]
  }

  private static let mostSteps: Int = 64
  /// A rest this long ends a movement.
  private static let pause: Int = Tick.rate / 4

  private var steps: [Step] = []
  /// Nil between movements.
  private var ticksSinceMove: Int?

  mutating func tick() { ticksSinceMove = ticksSinceMove.flatMap { $0 < Self.pause ? $0 + 1 : nil } }

  var isMoving: Bool { ticksSinceMove != nil }

  /// Makes the movement in hand part of the last step.
  mutating func joinMove() { ticksSinceMove = 0 }

  mutating func push(_ step: Step) {
    steps = steps.suffix(Self.mostSteps - 1) + [step]
    ticksSinceMove = nil
  }

  mutating func pop() -> Step? {
    ticksSinceMove = nil
    return steps.popLast()
  }

  mutating func follow(_ match: LayerMatch) {
    steps = steps.map { (step: Step) in
      let offsets = step.offsets.compactMap { id, offset in match.counterpart(of: id).map { ($0, offset) } }
      return Step(
        offsets: Dictionary(uniqueKeysWithValues: offsets), gestures: step.gestures.moving(match.sameKey))
    }
  }
}
