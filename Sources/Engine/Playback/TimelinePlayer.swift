import PhaseloopBase

/// Plays a timeline, by giving the commands for each tick.
package struct TimelinePlayer: Sendable {
  package enum Cue: Sendable {
    /// Whichever the timeline and the music would have next.
    case next
    case entry(Int)
    /// At once, to an entry of this mood.
    case cut(Timeline.Entry.Mood)
  }

  /// However the music changes, an entry stays for this many bars.
  private static let shortestStay: Double = 3

  package private(set) var timeline: Timeline
  private let repeats: Bool
  package private(set) var index: Int
  /// The positions of the entries, as this time through has them.
  private var order: [Int]
  private var round: Int = 0
  private var elapsed: Int = 0
  /// The bar line nearest to where the entry began, once it has.
  private var firstBar: Double?
  private var lastBar: Double = 0
  private var cursor: (any CommandCursor)?
  /// The ticks that it has played, and the time in the show at the last of them.
  private var ticks: Int = 0
  private var lastTime: Seconds = 0
  private var director: Director?
  private var cues: SongCues = SongCues()
  private var visit: Visit?

  /// It starts as if the first entry were on show. Without `repeats`, the last entry plays on.
  package init(_ timeline: Timeline, repeats: Bool) {
    self.timeline = timeline
    self.repeats = repeats
    order = timeline.order(ofRound: 0, after: nil)
    index = order[0]
    director = timeline.isDirected ? Director(seed: timeline.seed) : nil
    if timeline.opensWithFirst || timeline.entries[0].start == 0 {
      director?.note(Director.Look(index: index, palette: nil), of: timeline.entries[index])
    } else {
      direct(Director.Call(mood: timeline.openingMood))
    }
    cursor = entry.take?.cursor
  }

  package var entry: Timeline.Entry { visit?.entry ?? timeline.entries[index] }

  /// The take that is playing.
  package var take: Take? { cursor == nil ? nil : entry.take }

  /// Whether a take with a beat of its own is playing.
  package var setsBeat: Bool { cursor != nil && entry.take?.hasBeat == true }

  /// `place` is where a sound file is in this tick.
  package mutating func nextCommands(
    after stage: Stage, at place: SongPlace? = nil, into commands: inout [Command]
  ) throws {
    ticks += 1
    let bar = stage.beatClock.beats() / Beat.perBar
    let time = place?.time ?? Tick.seconds(in: ticks)
    defer { (lastBar, lastTime) = (bar, time) }

    let timed = timeline.entries.indices.last { [lastTime] in
      timeline.entries[$0].start.map { lastTime + 1e-6 < $0 && $0 <= time + 1e-6 } ?? false
    }
    if let timed, timed != index {
      skip(to: .entry(timed), after: stage, into: &commands)
    } else if director != nil {
      if let call = call(atBar: bar, on: stage, at: place) {
        change(after: stage, into: &commands) { $0.direct(call) }
      }
    } else if isOver(atBar: bar) || isOutOfMood(atBar: bar, for: stage), !isWaiting(at: time),
      repeats || index != order.last
    {
      skip(to: .next, after: stage, into: &commands)
    }
    if firstBar == nil { firstBar = bar.rounded() }
    elapsed += 1
    if let drift = visit?.command(atTick: elapsed) { commands.append(drift) }
    try cursor?.commands(through: elapsed, into: &commands)
  }

  package mutating func forgetSong() { director?.forgetThemes() }

  /// The entry that lies `steps` from this one, round the order in hand.
  package func neighbour(by steps: Int) -> Int {
    let place = (order.firstIndex(of: index) ?? 0) + steps % order.count + order.count
    return order[place % order.count]
  }

  /// Carries on in an edit of the playlist, from the same entry. Returns false if that is gone.
  package mutating func follow(_ edited: Timeline) -> Bool {
    let same = edited.entries.indices.filter { edited.entries[$0].name == entry.name }.min {
      abs($0 - index) < abs($1 - index)
    }
    let isInOrder = edited.shuffle == timeline.shuffle && edited.entries.count == order.count
    timeline = edited
    director = edited.isDirected ? director ?? Director(seed: edited.seed) : nil
    visit = nil
    if !isInOrder { order = edited.order(ofRound: round, after: nil) }
    // What has taken its place is then next.
    index = same ?? (min(index, order.count) + order.count - 1) % order.count
    if same == nil { cursor = nil }
    return same != nil
  }

  /// Goes to the start of an entry, as if that were on show.
  package mutating func move(to index: Int) {
    self.index = index
    visit = nil
    elapsed = 0
    firstBar = nil
    cursor = entry.take?.cursor
  }

  /// Changes to another entry.
  package mutating func skip(to cue: Cue, after stage: Stage, into commands: inout [Command]) {
    change(after: stage, into: &commands) { (player: inout TimelinePlayer) in
      switch cue {
      case .next: return player.moveOn(for: Self.mood(of: stage))
      case .entry(let index):
        player.move(to: index)
        return nil
      case .cut(let mood):
        if player.direct(Director.Call(mood: mood, isStrict: true)) == nil { player.moveOn(for: mood) }
        return .cut
      }
    }
  }

  /// `move` goes to the entry, and may say how.
  private mutating func change(
    after stage: Stage, into commands: inout [Command], move: (inout TimelinePlayer) -> Transition?
  ) {
    if entry.take?.hasSound == true { commands.append(.sound(SoundFrame())) }
    if entry.take?.hasBlackout == true { commands.append(.blackout(false)) }
    if entry.take?.hasJam == true { commands += JamControls.Channel.allCases.map { .jam($0, 0) } }
    let chosen = move(&self)
    let transition = chosen == .cut ? .cut : entry.transition ?? timeline.transition ?? chosen ?? .dissolve
    let fade = min(timeline.fade, entry.length?.seconds(at: stage.beatClock.bpm) ?? .infinity)
    commands.append(
      transition == .cut
        ? .change(entry.stage, fade: 0) : .change(entry.stage, fade: Tick.count(in: fade), by: transition))
    if let beat = entry.ownBeat { commands.append(beat) }
  }

  /// Goes to the entry of the director's choice, if there is a director, and returns its way there.
  @discardableResult private mutating func direct(_ call: Director.Call) -> Transition? {
    guard var director else { return nil }
    defer { self.director = director }
    let look = director.choose(among: timeline.entries, for: call)
    move(to: look.index)
    visit = Visit(entry, palette: look.palette, using: &director.random)
    return director.chooseTransition(for: call)
  }

  /// Whether a director should change the scene now. Takes, and entries with a time, play to their end.
  private mutating func call(atBar bar: Double, on stage: Stage, at place: SongPlace?) -> Director.Call? {
    let isDue = isOver(atBar: bar) && (take != nil || bar.rounded(.down) > lastBar.rounded(.down))
    var call =
      isDue || isOutOfMood(atBar: bar, for: stage)
      ? Director.Call(mood: Self.mood(of: stage), isStrict: !isDue || Self.mood(of: stage) == .calm) : nil
    if take == nil, let place, let song = place.map {
      call = cues.call(at: place.time, in: song, stay: Tick.seconds(in: elapsed), isDue: isDue)
    } else if stage.dialled.sound[.drop] > 0.95, !entry.isForDrops || elapsed > Tick.rate,
      elapsed > Tick.rate / 8
    {
      call = Director.Call(mood: .wild, isDrop: true)
    }
    return (take == nil && entry.start == nil) || isOver(atBar: bar) ? call : nil
  }

  /// Whether the next entry has a time that is yet to come.
  private func isWaiting(at time: Seconds) -> Bool {
    entry.playsOn || timeline.entries[(index + 1)...].first?.start ?? 0 > time
  }

  /// The entries that may come next, whatever the music does.
  package var coming: [Timeline.Entry] {
    let indices = ([nil] + Timeline.Entry.Mood.allCases).map { (mood: Timeline.Entry.Mood?) in
      var ahead = self
      ahead.moveOn(for: mood)
      return ahead.index
    }
    return Set(indices).map { timeline.entries[$0] }
  }

  @discardableResult private mutating func moveOn(for mood: Timeline.Entry.Mood?) -> Transition? {
    guard director == nil else { return direct(Director.Call(mood: mood)) }
    var coming = next(for: mood) ?? neighbour(by: 1)
    if timeline.shuffle != nil, order.firstIndex(of: coming) ?? 0 <= order.firstIndex(of: index) ?? 0 {
      round += 1
      order = timeline.order(ofRound: round, after: index)
      coming = order.first { $0 != index && suits($0, mood) } ?? order[0]
    }
    move(to: coming)
    return nil
  }

  /// What the music asks for, if it clearly asks for either.
  private static func mood(of stage: Stage) -> Timeline.Entry.Mood? {
    let sound = stage.dialled.sound
    guard sound[.listening] == 1, sound[.energy] > 0.02 else { return nil }
    return sound[.energy] < 0.45 ? .calm : sound[.energy] > 0.75 ? .wild : nil
  }

  /// The next entry that is not of the other mood.
  private func next(for mood: Timeline.Entry.Mood?) -> Int? {
    guard mood != nil, let place = order.firstIndex(of: index) else { return nil }
    return (order[(place + 1)...] + order[..<place]).first { suits($0, mood) }
  }

  private func suits(_ index: Int, _ mood: Timeline.Entry.Mood?) -> Bool {
    mood == nil || timeline.entries[index].mood ?? mood == mood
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
