import PhaseloopBase

/// Plays a timeline, by giving the commands for each tick.
package struct TimelinePlayer: Sendable {
  package enum Cue: Sendable {
    /// Whichever the timeline and the music would have next.
    case next
    case entry(Int)
  }

  /// However the music changes, an entry stays for this many bars.
  private static let shortestStay: Double = 3

  package let timeline: Timeline
  private let repeats: Bool
  private var index: Int = 0
  private var elapsed: Int = 0
  /// The bar line nearest to where the entry began, once it has.
  private var firstBar: Double?
  private var lastBar: Double = 0
  private var cursor: (any CommandCursor)?

  /// It starts as if the first entry were on show. Without `repeats`, the last entry plays on.
  package init(_ timeline: Timeline, repeats: Bool) {
    self.timeline = timeline
    self.repeats = repeats
    cursor = timeline.entries[0].take?.cursor
  }

  package var entry: Timeline.Entry { timeline.entries[index] }

  /// Whether a take with a beat of its own is playing.
  package var setsBeat: Bool { cursor != nil && entry.take?.hasBeat == true }

  package mutating func nextCommands(after stage: Stage, into commands: inout [Command]) throws {
    let bar = stage.beatClock.beats() / Beat.perBar
    defer { lastBar = bar }
    if isOver(atBar: bar) || isOutOfMood(atBar: bar, for: stage),
      repeats || index + 1 < timeline.entries.count
    {
      skip(to: .next, after: stage, into: &commands)
    }
    if firstBar == nil { firstBar = bar.rounded() }
    elapsed += 1
    try cursor?.commands(through: elapsed, into: &commands)
  }

  /// Goes to the start of an entry, as if that were on show.
  package mutating func move(to index: Int) {
    self.index = index
    elapsed = 0
    firstBar = nil
    cursor = entry.take?.cursor
  }

  /// Fades to another entry.
  package mutating func skip(to cue: Cue, after stage: Stage, into commands: inout [Command]) {
    if entry.take?.hasSound == true { commands.append(.sound(SoundFrame())) }
    if entry.take?.hasBlackout == true { commands.append(.blackout(false)) }
    switch cue {
    case .next: move(to: next(for: Self.mood(of: stage)) ?? (index + 1) % timeline.entries.count)
    case .entry(let index): move(to: index)
    }
    let fade = min(timeline.fade, entry.length?.seconds(at: stage.beatClock.bpm) ?? .infinity)
    commands.append(.change(entry.stage, fade: Tick.count(in: fade)))
    if let beat = entry.ownBeat { commands.append(beat) }
  }

  /// What the music asks for, if it clearly asks for either.
  private static func mood(of stage: Stage) -> Timeline.Entry.Mood? {
    let sound = stage.dialled.sound
    guard sound[.listening] == 1, sound[.energy] > 0.02 else { return nil }
    return sound[.energy] < 0.45 ? .calm : sound[.energy] > 0.75 ? .wild : nil
  }

  /// The next entry that is not of the other mood.
  private func next(for mood: Timeline.Entry.Mood?) -> Int? {
    guard let mood else { return nil }
    let count = timeline.entries.count
    return (1..<count).lazy.map { [index] in (index + $0) % count }.first {
      timeline.entries[$0].mood ?? mood == mood
    }
  }

  /// Whether a bar line has just passed, with music that another entry would suit better.
  private func isOutOfMood(atBar bar: Double, for stage: Stage) -> Bool {
    guard let own = timeline.entries[index].mood, let firstBar, bar >= firstBar + Self.shortestStay,
      bar.rounded(.down) > lastBar.rounded(.down), let wanted = Self.mood(of: stage)
    else { return false }
    return wanted != own && next(for: wanted) != nil
  }

  private func isOver(atBar bar: Double) -> Bool {
    switch timeline.entries[index].length {
    case .ticks(let ticks): elapsed >= ticks
    case .bars(let bars): firstBar.map { bar >= $0 + Double(bars) } ?? false
    case nil: false
    }
  }
}

extension Timeline.Entry {
  /// For a take: the command that sets the beat to where it began.
  package var ownBeat: Command? { take.flatMap { $0.hasBeat ? .beat($0.start.stage.beatClock.target) : nil } }
}
