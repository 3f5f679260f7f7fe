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
  private var song: SongCues = SongCues()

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
    time = place?.time ?? Tick.seconds(in: ticks)

    let entries = order.timeline.entries
    let timed = entries.lastIndex { $0.start.map { lastTime + 1e-6 < $0 && $0 <= time + 1e-6 } ?? false }
    if let timed, timed != order.index { return .entry(timed) }
    if order.timeline.isDirected { return call(in: order, on: stage, at: place).map { .directed($0) } }
    let isWaiting = order.entry.playsOn || entries[(order.index + 1)...].first?.start ?? 0 > time
    let hasEnded = isOver(order.entry) || isOutOfMood(in: order, on: stage)
    return hasEnded && !isWaiting && (repeats || !order.isAtLast) ? .next : nil
  }

  mutating func endTick() {
    firstBar = firstBar ?? bar.rounded()
    elapsed += 1
  }

  /// Whether a director should change the scene now. Takes, and entries with a time, play to their end.
  private mutating func call(in order: RunningOrder, on stage: Stage, at place: SongPlace?) -> Director.Call?
  {
    let entry = order.entry
    let isDue = isOver(entry) && (entry.take != nil || isOnBarLine)
    var call =
      isDue || isOutOfMood(in: order, on: stage)
      ? Director.Call(mood: stage.mood, isStrict: !isDue || stage.mood == .calm) : nil
    if entry.take == nil, let place, let map = place.map {
      call = song.call(at: place.time, in: map, stay: Tick.seconds(in: elapsed), isDue: isDue)
    } else if stage.dialled.sound[.drop] > 0.95, !entry.isForDrops || elapsed > Tick.rate,
      elapsed > Tick.rate / 8
    {
      call = Director.Call(mood: .wild, isDrop: true)
    }
    return (entry.take == nil && entry.start == nil) || isOver(entry) ? call : nil
  }

  /// Whether a bar line has just passed, with music that another entry would suit better.
  private func isOutOfMood(in order: RunningOrder, on stage: Stage) -> Bool {
    guard isOnBarLine, let own = order.entry.mood, let firstBar, bar >= firstBar + Self.shortestStay,
      let wanted = stage.mood
    else { return false }
    return wanted != own && order.next(for: wanted) != nil
  }

  private func isOver(_ entry: Timeline.Entry) -> Bool {
    switch entry.length {
    case .ticks(let ticks): elapsed >= ticks
    case .bars(let bars): firstBar.map { bar >= $0 + Double(bars) } ?? false
    case nil: false
    }
  }
}

extension Stage {
  /// What the music asks for, if it clearly asks for either.
  var mood: Timeline.Entry.Mood? {
    let sound = dialled.sound
    guard sound[.listening] == 1, sound[.energy] > 0.02 else { return nil }
    return sound[.energy] < 0.45 ? .calm : sound[.energy] > 0.75 ? .wild : nil
  }
}
