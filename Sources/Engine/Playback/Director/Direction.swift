/// A director at work while the show plays. It reads the plan of a song that is known, and otherwise chooses a shot at a time.
struct Direction: Sendable {
  private struct Plan {
    let fingerprint: Int
    let shots: [Shot]
    /// As it was before it made them.
    let director: Director
    var current: Int?
  }

  /// How many shots a look has with no sound, and with live sound whose songs are not announced.
  private static let lookLength: (silent: Int, live: Int) = (4, 16)

  /// Whether the plan decides when the scene changes.
  private(set) var isPlanned: Bool = false
  private var director: Director
  private var plan: Plan?
  /// What is on show.
  private var last: Shot?
  /// Whether that stays until its time is up, though a plan has come.
  private var isPatient: Bool = false
  private var isSongNew: Bool = false
  private var wantsNewLook: Bool = false

  init(_ timeline: Timeline) { director = Director(timeline) }

  /// The next shot of the plan.
  var coming: Shot? {
    plan.flatMap { (plan: Plan) in plan.shots.dropFirst((plan.current ?? -1) + 1).first }
  }

  /// For an entry that is on show without having been chosen.
  mutating func begin(with index: Int) {
    last = director.shoot(entry: index, in: Passage(wishes: director.wishes))
    isPatient = true
  }

  mutating func beginSong() { isSongNew = true }

  /// A song is planned again from where its plan began, so that it keeps its look if it can.
  mutating func amend(to timeline: Timeline, isUrgent: Bool) {
    wantsNewLook =
      (director.wishes.mood, director.wishes.ground) != (timeline.wishes.mood, timeline.wishes.ground)
    director = plan.take()?.director ?? director
    director.timeline = timeline
    isPatient = !isUrgent && isPlanned
  }

  /// The shot of the plan that begins in this tick.
  mutating func follow(_ place: SongPlace?) -> Shot? {
    isPlanned = place?.map != nil
    guard let place, let song = place.map else { return nil }
    if plan?.fingerprint != song.fingerprint {
      let before = director
      let shots = director.plan(song, showLength: song.length)
      plan = Plan(fingerprint: song.fingerprint, shots: shots, director: before)
      wantsNewLook = false
    }
    let current = plan?.shots.lastIndex(by: place.time + 1e-6, \.start)
    guard let current, current != plan?.current else { return nil }
    plan?.current = current
    isSongNew = false
    defer { isPatient = false }
    guard !isPatient else { return nil }
    last = plan?.shots[current]
    return last
  }

  /// A shot that no plan has. In a planned song, it keeps to that song's look.
  mutating func improvise(_ passage: Passage) -> Shot {
    if isPlanned, let plan, let current = plan.current {
      var from = plan.shots[current]
      from.index = last?.index ?? from.index
      director.carryOn(from: from)
    } else {
      renewLook(for: passage)
    }
    let shot = director.shoot(passage)
    // A stand-in must not be the scene that comes next in any case.
    var ahead = self
    ahead.renewLook(for: passage)
    let row = director.leavingOut(from: [last, shot, ahead.director.shoot(passage)].compactMap(\.self))
    last = row[row.count - 2]
    isPatient = false
    return row[row.count - 2]
  }

  /// Live, how hard a song will get is not known, so its ground is dark. With no sound, every second look may change the ground.
  private mutating func renewLook(for passage: Passage) {
    let look = director.look
    let hasMusic = passage.force != nil
    let isTooSoft = passage.force ?? 0 > Wardrobe.families[look.family].forces.upperBound + 0.15
    let isSpent = director.shotsOfLook >= (hasMusic ? Self.lookLength.live : Self.lookLength.silent)
    guard isSongNew || wantsNewLook || isSpent || isTooSoft || hasMusic && !look.hasMusic else { return }
    let ground =
      hasMusic || isSongNew || wantsNewLook ? Ground.dark : look.number % 2 == 0 ? look.ground : nil
    director.beginLook(force: isSongNew ? passage.force ?? 0.5 : passage.force, ground: ground)
    (isSongNew, wantsNewLook) = (false, false)
  }
}
