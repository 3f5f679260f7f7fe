import PhaseloopBase

/// What plays next, and when: a playlist or take that plays by itself, and whatever has been cued.
package struct Programme: Sendable {
  package enum State: Sendable {
    /// There is no playlist or take.
    case empty
    case playing
    /// Until the controls are left alone.
    case paused
    /// Until it is started again.
    case stopped
  }

  /// A way from one entry to another.
  enum Move {
    case next
    case entry(Int)
    case cut(Timeline.Entry.Mood)
    /// To whatever a director finds for this music.
    case improvised(Passage)
    case planned(Shot)

    var isCut: Bool { if case .cut = self { true } else { false } }
  }

  package private(set) var state: State = .empty
  /// Its time then stands still, and only a cue changes the scene.
  package private(set) var isHeld: Bool = false
  package var waiting: WaitingCues = WaitingCues()
  /// An operator's, which win over the playlist's.
  package var fade: Seconds?
  package var transition: Transition?
  private let repeats: Bool
  private var order: RunningOrder?
  private var timer: EntryTimer = EntryTimer()
  private var cursor: (any CommandCursor)?
  /// For the next tick to make.
  private var move: Move?
  private var failures: Int = 0

  /// Without `repeats`, the last entry plays on.
  package init(_ timeline: Timeline, repeats: Bool) {
    self.repeats = repeats
    load(timeline)
  }

  package var timeline: Timeline? { order?.timeline }
  /// The playlist, if it is one that the user opened.
  package var set: Timeline? { timeline?.file == nil ? nil : timeline }
  package var entry: Timeline.Entry? { order?.entry }
  /// The take that is playing.
  package var take: Take? { state == .playing && cursor != nil ? entry?.take : nil }
  /// The entries that may come next, whatever the music does.
  package var coming: [Timeline.Entry] { order?.coming ?? [] }

  // MARK: Starting and stopping

  /// It starts as if the first entry were on show. Nil, or a scene, leaves nothing to play.
  package mutating func load(_ timeline: Timeline?) {
    order = timeline.flatMap { $0.length == nil ? nil : RunningOrder($0) }
    state = order == nil ? .empty : .playing
    timer = EntryTimer()
    cursor = entry?.take?.cursor
    (isHeld, move, failures) = (false, nil, 0)
  }

  /// Takes up an edit of the playlist. If the entry that is playing has gone from it, the next comes at once.
  mutating func reload(_ edited: Timeline) {
    if case .entry = move { move = .next }
    guard order?.reload(edited) == false else { return }
    cursor = nil
    if state == .playing { move = .next }
  }

  package mutating func pause() {
    if state == .playing { state = .paused }
  }

  package mutating func stop() {
    if state != .empty { state = .stopped }
  }

  package mutating func resume() { resume(with: .next) }

  mutating func resume(with move: Move) {
    guard state != .empty else { return }
    state = .playing
    self.move = move
  }

  package mutating func hold(_ isOn: Bool) {
    isHeld = isOn && state != .empty
    if !isOn, state != .playing { resume() }
  }

  /// Changes a director's wishes, or adds entries to its playlist. What `isUrgent` shows at once.
  package mutating func amend(isUrgent: Bool, _ change: (inout Timeline) -> Void) {
    guard timeline?.isDirected == true else { return }
    order?.amend(isUrgent: isUrgent, change)
    guard isUrgent, state != .stopped else { return }
    state = .playing
    if order?.direction?.isPlanned == false { move = .next }
  }

  /// For a director, it is a new start. A song that is planned has had that already.
  package mutating func beginSong() {
    guard order?.direction?.isPlanned == false else { return }
    order?.direction?.beginSong()
    if state == .playing, !isHeld { move = .next }
  }

  /// Returns what is left for the caller to open. A take of the playlist plays by itself; a scene is the player's to have.
  package mutating func answer(_ cue: Cue) -> Cue? {
    switch cue {
    case .next where state == .empty: return .step(1)
    case .next: resume()
    case .cut(let mood): resume(with: .cut(mood))
    case .step(let steps):
      pause()
      guard set != nil, let index = order?.neighbour(by: steps) else { return cue }
      return answer(.position(index))
    case .position(let index) where set?.entries.indices.contains(index) == true:
      guard set?.entries[index].take != nil else {
        pause()
        move = nil
        order?.move(to: index)
        beginEntry()
        return entry.map(Cue.entry)
      }
      resume(with: .entry(index))
    default: return cue
    }
    return nil
  }

  /// How to change the scene, in place of the way that was planned. Fades are in ticks.
  func restyled(fade planned: Int, by usual: Transition) -> (fade: Int, transition: Transition) {
    guard transition != .cut else { return (0, .dissolve) }
    let kept = transition != nil && planned == 0 ? Show.sceneFade : planned
    return (fade.map(Tick.count) ?? kept, transition ?? usual)
  }

  // MARK: The tick

  /// Whether the next tick's changes stay as they are, whatever an operator has set.
  var isCutting: Bool { move?.isCut == true }

  /// `place` is where a sound file is in this tick. It throws why an entry has to be skipped.
  package mutating func tick(after stage: Stage, at place: SongPlace? = nil, into commands: inout [Command])
    throws
  {
    guard state == .playing, !isHeld || move != nil else { return }
    let planned = order?.direction?.follow(place).map(Move.planned)
    if let cued = move.take() ?? planned { make(cued, after: stage, into: &commands) }
    if let due = order.flatMap({ timer.dueMove(in: $0, repeats: repeats, on: stage, at: place) }) {
      make(due, after: stage, into: &commands)
    }
    timer.endTick()
    do {
      try cursor?.commands(through: timer.elapsed, into: &commands)
      failures = 0
    } catch {
      // An entry that can no longer be read is left at the next tick. If none can, it rests a while.
      move = .next
      failures += 1
      if failures >= timeline?.entries.count ?? 0 { pause() }
      throw error
    }
  }

  private mutating func make(_ move: Move, after stage: Stage, into commands: inout [Command]) {
    guard var order else { return }
    commands += order.entry.take?.closingCommands ?? []
    switch move {
    case .next: order.moveOn(for: stage.mood, after: stage, insists: false)
    case .entry(let index): order.move(to: index)
    case .improvised(let passage): order.improvise(passage)
    case .planned(let shot): order.move(to: shot)
    case .cut(let mood): order.moveOn(for: mood, after: stage)
    }
    self.order = order
    beginEntry()

    let (entry, timeline) = (order.entry, order.timeline)
    let transition = move.isCut ? .cut : entry.transition ?? timeline.transition ?? .dissolve
    let fade = min(timeline.fade, entry.length?.seconds(at: stage.beatClock.bpm) ?? .infinity)
    commands.append(
      transition == .cut
        ? .change(entry.stage, fade: 0) : .change(entry.stage, fade: Tick.count(in: fade), by: transition))
    if let beat = entry.take?.openingBeat { commands.append(beat) }
  }

  private mutating func beginEntry() {
    timer.restart()
    cursor = entry?.take?.cursor
  }
}
