import PhaseloopBase

/// Plays a programme, by giving the commands for each tick.
package struct TimelinePlayer: Sendable {
  package let timeline: Timeline
  private let repeats: Bool
  private var index: Int = 0
  private var elapsed: Int = 0
  private var cursor: (any CommandCursor)?

  /// It starts as if the first entry's `start` were on show. Without `repeats`, the last entry plays on.
  package init(_ timeline: Timeline, repeats: Bool) {
    self.timeline = timeline
    self.repeats = repeats
    cursor = timeline.entries[0].take?.cursor
  }

  package var entry: Timeline.Entry { timeline.entries[index] }

  package mutating func nextCommands(into commands: inout [Command]) throws {
    if let length = timeline.entries[index].ticks, elapsed >= length,
      repeats || index + 1 < timeline.entries.count
    {
      skip(into: &commands)
    }
    elapsed += 1
    try cursor?.commands(through: elapsed, into: &commands)
  }

  /// Fades to the next entry.
  package mutating func skip(into commands: inout [Command]) {
    if entry.take?.hasSound == true { commands.append(.sound(SoundFrame())) }
    index = (index + 1) % timeline.entries.count
    elapsed = 0
    cursor = entry.take?.cursor
    commands.append(
      .change(entry.start.stage, fade: min(Tick.count(in: timeline.fade), entry.ticks ?? .max)))
  }
}
