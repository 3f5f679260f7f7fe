import PhaseloopBase

/// Which entry of a timeline is on, and which comes next: in order, shuffled, by mood, or as a director chooses.
struct RunningOrder: Sendable {
  private(set) var timeline: Timeline
  private(set) var index: Int
  private(set) var visit: Visit?
  /// The positions of the entries, as this time through has them.
  private var order: [Int]
  private var round: Int = 0
  private var director: Director?

  init(_ timeline: Timeline) {
    self.timeline = timeline
    order = timeline.order(ofRound: 0, after: nil)
    index = order[0]
    director = timeline.isDirected ? Director(seed: timeline.seed) : nil
    if timeline.opensWithFirst || timeline.entries[0].start == 0 {
      director?.note(Director.Look(index: index, palette: nil), of: timeline.entries[index])
    } else {
      _ = direct(Director.Call(mood: timeline.openingMood))
    }
  }

  var entry: Timeline.Entry { visit?.entry ?? timeline.entries[index] }
  var isAtLast: Bool { index == order.last }

  /// The entries that may come next, whatever the music does.
  var coming: [Timeline.Entry] {
    let indices = ([nil] + Timeline.Entry.Mood.allCases).map { (mood: Timeline.Entry.Mood?) in
      var ahead = self
      _ = ahead.moveOn(for: mood)
      return ahead.index
    }
    return Set(indices).map { timeline.entries[$0] }
  }

  /// The entry that lies `steps` from this one, round the order in hand.
  func neighbour(by steps: Int) -> Int {
    let place = (order.firstIndex(of: index) ?? 0) + steps % order.count + order.count
    return order[place % order.count]
  }

  /// The next entry that is not of the other mood.
  func next(for mood: Timeline.Entry.Mood?) -> Int? {
    guard mood != nil, let place = order.firstIndex(of: index) else { return nil }
    return (order[(place + 1)...] + order[..<place]).first { suits($0, mood) }
  }

  mutating func move(to index: Int) {
    self.index = index
    visit = nil
  }

  /// Returns a director's way there.
  mutating func moveOn(for mood: Timeline.Entry.Mood?) -> Transition? {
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

  /// Goes to the entry of the director's choice, if there is a director, and returns its way there.
  mutating func direct(_ call: Director.Call) -> Transition? {
    guard var director else { return nil }
    defer { self.director = director }
    let look = director.choose(among: timeline.entries, for: call)
    move(to: look.index)
    visit = Visit(entry, palette: look.palette, using: &director.random)
    return director.chooseTransition(for: call)
  }

  mutating func forgetSong() { director?.forgetThemes() }

  /// Carries on in an edit of the playlist, from the same entry. Returns false if that is gone.
  mutating func reload(_ edited: Timeline) -> Bool {
    let same = edited.entries.indices.filter { edited.entries[$0].name == entry.name }.min {
      abs($0 - index) < abs($1 - index)
    }
    let isInOrder = edited.shuffle == timeline.shuffle && edited.entries.count == order.count
    timeline = edited
    director = edited.isDirected ? director ?? Director(seed: edited.seed) : nil
    if !isInOrder { order = edited.order(ofRound: round, after: nil) }
    // What has taken its place is then next.
    move(to: same ?? (min(index, order.count) + order.count - 1) % order.count)
    return same != nil
  }

  private func suits(_ index: Int, _ mood: Timeline.Entry.Mood?) -> Bool {
    mood == nil || timeline.entries[index].mood ?? mood == mood
  }
}
