import PhaseloopBase

/// Evens out sound that comes late or in bursts, into one block for each tick.
package struct SoundBuffer<Block: Sendable>: Sendable {
  /// A wait of up to this many ticks is only the sound arriving in bursts.
  package static var patience: Int { Tick.rate / 4 }

  /// Once more than `limit` blocks are overdue, it catches up at once, to within `inHand`.
  private let limit: Int
  private let inHand: Int
  /// Whether it also works off what is between the two, by a block a tick.
  private let hurries: Bool
  private var blocks: ArraySlice<Block> = []
  private var dryTicks: Int = 0

  package init(limit: Int, inHand: Int, hurries: Bool = false) {
    (self.limit, self.inHand, self.hurries) = (limit, inHand, hurries)
  }

  package var count: Int { blocks.count }

  /// Only the newest `most` are kept.
  package mutating func append(_ more: some Sequence<Block>, most: Int = .max) {
    if blocks.startIndex > blocks.count { blocks = Array(blocks)[...] }
    blocks.append(contentsOf: more)
    blocks = blocks.suffix(most)
  }

  /// This tick's blocks: one, or none while it waits, or several as it catches up. Nil once the wait has become silence.
  /// `held` blocks always stay, as a delay. `early` more are for ticks that follow at once, and so are not overdue.
  package mutating func take(holding held: Int = 0, early: Int = 0) -> [Block]? {
    guard blocks.count > max(0, held) else {
      dryTicks += 1
      return dryTicks > Self.patience ? nil : []
    }
    dryTicks = 0
    let overdue = blocks.count - held - early
    let due = min(blocks.count, overdue > limit ? overdue - inHand : hurries && overdue > inHand ? 2 : 1)
    defer { blocks.removeFirst(due) }
    return Array(blocks.prefix(due))
  }
}
