import PhaseloopBase

/// Which entry of a timeline is on, and which comes next: in order, shuffled, by mood, or as a director chooses.
struct RunningOrder: Sendable {
  private(set) var timeline: Timeline
  private(set) var index: Int
  /// That entry as a director has dressed it.
  private var dressed: (shot: Shot, entry: Timeline.Entry)?
  /// The entries that have a time, in the order of those.
  private var timed: [(index: Int, start: Seconds)]
  /// The positions of the entries, as this time through has them.
  private var order: [Int]
  private var round: Int = 0
  /// Nil unless the timeline is directed.
  var direction: Direction?

  init(_ timeline: Timeline) {
    self.timeline = timeline
    order = timeline.order(ofRound: 0, after: nil)
    index = order[0]
    timed = timeline.timedEntries
    direction = timeline.isDirected ? Direction(timeline) : nil
    if timeline.opensWithFirst || timeline.entries[0].start == 0 {
      direction?.begin(with: index)
    } else {
      improvise(Passage(wishes: timeline.wishes))
    }
  }

  var entry: Timeline.Entry { dressed?.entry ?? timeline.entries[index] }
  var isAtLast: Bool { index == order.last }

  /// The entries that may come next, whatever the music does.
  var coming: [Timeline.Entry] {
    let indices = ([nil] + Timeline.Entry.Mood.allCases).map { (mood: Timeline.Entry.Mood?) in
      var ahead = self
      ahead.moveOn(for: mood)
      return ahead.index
    }
    return Set(indices + [direction?.coming?.index].compactMap(\.self)).map { timeline.entries[$0] }
  }

  /// The last entry whose time lies after the one moment, and by the other.
  func entry(timedAfter earlier: Seconds, by time: Seconds) -> Int? {
    guard !timed.isEmpty else { return nil }
    let last = timed[timed.lastIndex(by: time + 1e-6, \.start)]
    return earlier + 1e-6 < last.start && last.start <= time + 1e-6 ? last.index : nil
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
    dressed = nil
  }

  mutating func move(to shot: Shot) {
    index = shot.index
    dressed = (shot, shot.entry(of: timeline))
  }

  /// A director also hears the `stage`, and goes by the `mood` only if it `insists`.
  mutating func moveOn(for mood: Timeline.Entry.Mood?, after stage: Stage? = nil, insists: Bool = true) {
    guard direction == nil else {
      var passage = Passage(heardOn: stage, wishes: timeline.wishes)
      if insists { passage.mood = mood }
      return improvise(passage)
    }
    var coming = next(for: mood) ?? neighbour(by: 1)
    if timeline.shuffle != nil, order.firstIndex(of: coming) ?? 0 <= order.firstIndex(of: index) ?? 0 {
      round += 1
      order = timeline.order(ofRound: round, after: index)
      coming = order.first { $0 != index && suits($0, mood) } ?? order[0]
    }
    move(to: coming)
  }

  /// Goes to the entry of the director's choice, if there is a director.
  mutating func improvise(_ passage: Passage) {
    if let shot = direction?.improvise(passage) { move(to: shot) }
  }

  mutating func amend(isUrgent: Bool, _ change: (inout Timeline) -> Void) {
    change(&timeline)
    order += order.count..<timeline.entries.count
    direction?.amend(to: timeline, isUrgent: isUrgent)
  }

  /// Carries on in an edit of the playlist, from the same entry. Returns false if that is gone.
  mutating func reload(_ edited: Timeline) -> Bool {
    let named = edited.entries.indices.filter { edited.entries[$0].name == entry.name }
    let alike = named.filter {
      edited.entries[$0].overrides.map(\.assignment) == entry.overrides.map(\.assignment)
    }
    let same = (alike.isEmpty ? named : alike).min { abs($0 - index) < abs($1 - index) }
    let isInOrder = edited.shuffle == timeline.shuffle && edited.entries.count == order.count
    timeline = edited
    timed = edited.timedEntries
    direction = edited.isDirected ? Direction(edited) : nil
    if !isInOrder { order = edited.order(ofRound: round, after: nil) }
    if let same, var shot = dressed?.shot, edited.isDirected {
      shot.index = same
      move(to: shot)
    } else {
      // What has taken its place is then next.
      move(to: same ?? (min(index, order.count) + order.count - 1) % order.count)
    }
    direction?.begin(with: index)
    return same != nil
  }

  private func suits(_ index: Int, _ mood: Timeline.Entry.Mood?) -> Bool {
    mood == nil || timeline.entries[index].mood ?? mood == mood
  }
}

extension Timeline {
  var timedEntries: [(index: Int, start: Seconds)] {
    entries.indices.compactMap { (index: Int) in entries[index].start.map { (index, $0) } }
  }
}
