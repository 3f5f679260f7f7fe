import PhaseloopBase

/// Says when the entry that is on has had its time: by its length, by the next one's `at`, or by the music.
struct EntryTimer: Sendable {
  /// However the music changes, an entry stays for this many bars.
  private static let shortestStay: Double = 3

  /// The ticks that the entry has been on.
  private(set) var elapsed: Int = 0
  /// The bar line nearest to where the entry began, once it has.
  private var firstBar: Double?
  private var bar: Double = 0
  private var isOnBarLine: Bool = false
  /// The ticks that have been played, and the time in the show at the last of them.
  private var ticks: Int = 0
  private var time: Seconds = 0

  mutating func restart() {
    elapsed = 0
    firstBar = nil
  }

  /// Begins a tick. Without `repeats`, the last entry plays on.
  mutating func dueMove(in order: RunningOrder, repeats: Bool, on stage: Stage, at place: SongPlace?)
    -> Programme.Move?
  {
    let (lastBar, lastTime) = (bar, time)
    ticks += 1
    bar = stage.beatClock.beats() / Beat.perBar
    isOnBarLine = bar.rounded(.down) > lastBar.rounded(.down)
    time = place.map { $0.start + $0.time } ?? Tick.seconds(in: ticks)

    guard order.direction?.isPlanned != true else { return nil }
    if let timed = order.entry(timedAfter: lastTime, by: time), timed != order.index { return .entry(timed) }
    if order.timeline.isDirected { return livePassage(in: order, on: stage).map { .improvised($0) } }
    let entries = order.timeline.entries
    let isWaiting = order.entry.playsOn || entries[(order.index + 1)...].first?.start ?? 0 > time
    let hasEnded = isOver(order.entry) || isOutOfMood(in: order, on: stage)
    return hasEnded && !isWaiting && (repeats || !order.isAtLast) ? .next : nil
  }

  mutating func endTick() {
    firstBar = firstBar ?? bar.rounded()
    elapsed += 1
  }

  /// The music that a director with no plan should change the scene for now. Takes, and entries with a time, play to their end.
  private func livePassage(in order: RunningOrder, on stage: Stage) -> Passage? {
    let (entry, wishes, sound) = (order.entry, order.timeline.wishes, stage.dialled.sound)
    let drops = sound[.drop] > 0.95 && elapsed > (entry.isForDrops ? Tick.rate : Tick.rate / 8)
    guard drops || isOnBarLine || entry.take != nil, entry.take == nil && entry.start == nil || isOver(entry)
    else { return nil }
    let passage = Passage(heardOn: stage, wishes: wishes)
    // At a drop, the force is still that of the break before it.
    if drops, wishes.mood != .calm, !passage.isGentle || sound[.kick] > 0.2 { return passage.dropping }
    guard entry.take == nil else { return passage }
    let stretch = entry.start == nil ? wishes.pace.stretch : 1
    let hasTurned = hasHadShortestStay && passage.mood != nil && entry.mood ?? passage.mood != passage.mood
    let isLingering =
      passage.isGentle && entry.start == nil
      && Tick.seconds(in: elapsed) < SongCues.gentleStay.phrase * stretch
    return isOnBarLine && (hasTurned || isOver(entry, stretch: stretch) && !isLingering) ? passage : nil
  }

  private var hasHadShortestStay: Bool { firstBar.map { bar >= $0 + Self.shortestStay } ?? false }

  /// Whether a bar line has just passed, with music that another entry would suit better.
  private func isOutOfMood(in order: RunningOrder, on stage: Stage) -> Bool {
    guard isOnBarLine, hasHadShortestStay, let own = order.entry.mood, let wanted = stage.mood
    else { return false }
    return wanted != own && order.next(for: wanted) != nil
  }

  private func isOver(_ entry: Timeline.Entry, stretch: Double = 1) -> Bool {
    switch entry.length {
    case .ticks(let ticks): Double(elapsed) >= Double(ticks) * stretch
    case .bars(let bars): firstBar.map { bar >= $0 + Double(bars) * stretch } ?? false
    case nil: false
    }
  }
}

extension Stage {
  /// What the music asks for, if it clearly asks for either.
  var mood: Timeline.Entry.Mood? {
    let sound = dialled.sound
    guard sound.hasMusic else { return nil }
    return sound[.energy] < 0.45 ? .calm : sound[.energy] > 0.75 ? .wild : nil
  }
}
