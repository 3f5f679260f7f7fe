import PhaseloopBase
import PhaseloopEngine

/// The offsets that undo goes back to. One unbroken movement is one step.
struct UndoStack {
  private static let mostSteps: Int = 64
  /// A rest this long ends a movement.
  private static let pause: Int = Tick.rate / 4

  private var steps: [[ParameterID: Double]] = []
  /// Nil between movements.
  private var ticksSinceMove: Int?

  mutating func tick() { ticksSinceMove = ticksSinceMove.flatMap { $0 < Self.pause ? $0 + 1 : nil } }

  /// Call it before something is moved by hand.
  mutating func noteMove(from offsets: @autoclosure () -> [ParameterID: Double]) {
    if ticksSinceMove == nil { push(offsets()) }
    ticksSinceMove = 0
  }

  mutating func push(_ offsets: [ParameterID: Double]) {
    steps = steps.suffix(Self.mostSteps - 1) + [offsets]
    ticksSinceMove = nil
  }

  mutating func pop() -> [ParameterID: Double]? {
    ticksSinceMove = nil
    return steps.popLast()
  }

  mutating func follow(_ match: LayerMatch) {
    steps = steps.map { (offsets: [ParameterID: Double]) in
      Dictionary(
        uniqueKeysWithValues: offsets.compactMap { id, offset in
          match.counterpart(of: id).map { ($0, offset) }
        })
    }
  }
}
