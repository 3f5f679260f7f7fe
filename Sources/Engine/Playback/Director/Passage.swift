import PhaseloopBase

/// The music that a shot is chosen for.
struct Passage: Sendable {
  /// The same for music that comes back.
  struct Theme: Hashable, Sendable {
    let section: Int
    /// How many shots the section has had already.
    let shot: Int
  }

  /// A song with less force than this is gentle.
  private static let gentleForce: Float = 0.35
  /// How far ahead a song is heard for a shot, and how far back live sound is.
  static let reach: Seconds = 16
  private static let liveReach: Seconds = 4

  /// Nil with no sound.
  private(set) var force: Float?
  /// Nil if either would do.
  var mood: Timeline.Entry.Mood?
  /// Gentle music gets calm scenes, long stays and no cuts.
  private(set) var isGentle: Bool = false
  /// What a scene must show, since there is nothing else to see.
  private(set) var part: Timeline.Entry.Part?
  private(set) var isDrop: Bool = false
  var theme: Theme?

  /// With no sound.
  init(wishes: Wishes) {
    mood = wishes.mood
    isGentle = mood == .calm
  }

  /// `songForce` is that of the song as a whole. A passage can be hard for its song, though the song is not.
  private init(
    force: Float, strength: Float, songForce: Float, hasDrums: Bool, hasNotes: Bool, wishes: Wishes
  ) {
    let heat = force + 0.6 * (strength - 0.8)
    self.force = force
    isGentle = wishes.force(for: songForce) ?? 0 < Self.gentleForce
    mood = wishes.mood ?? (isGentle || heat < 0.25 ? .calm : heat > 0.5 ? .wild : nil)
    part = hasNotes ? (hasDrums && !isGentle ? nil : .notes) : hasDrums ? .drums : nil
  }

  init(of song: SongMap, from start: Seconds, to end: Seconds, songForce: Float, wishes: Wishes) {
    let strokes = song.band.heavyStrokes(from: start, to: end)
    let lines = song.band.lines(from: start, to: end)
    self.init(
      force: song.force(from: start, to: end), strength: song.strength(from: start, to: end),
      songForce: songForce, hasDrums: Double(strokes.count) > 0.5 * (end - start),
      hasNotes: 3 * lines.count { $0.melody > 0 || $0.chord >= 0 } > lines.count, wishes: wishes)
  }

  /// What a stage has just heard.
  init(heardOn stage: Stage?, wishes: Wishes) {
    guard let stage, case let sound = stage.dialled.sound, sound.hasMusic else {
      self.init(wishes: wishes)
      return
    }
    let moments = stride(from: 0, to: Double(Tick.count(in: Self.liveReach)), by: 4)
    func share(of meter: Meter, above least: Double) -> Double {
      Double(moments.count { stage.past.record.value(of: meter, ticksAgo: $0, isSoft: false) > least })
        / Double(moments.underestimatedCount)
    }
    self.init(
      force: sound[.force], strength: sound[.energy], songForce: sound[.force],
      hasDrums: share(of: .kick, above: 0.3) + share(of: .snare, above: 0.3) > 0.03,
      hasNotes: max(share(of: .melody, above: 0), share(of: .chord, above: -1)) > 0.3, wishes: wishes)
  }

  /// The same music, as it lands.
  var dropping: Passage {
    var drop = self
    drop.isDrop = true
    drop.isGentle = false
    drop.mood = .wild
    return drop
  }

  /// Whether a scene that was chosen for the one might be wrong for the other.
  func turns(from earlier: Passage) -> Bool {
    mood != nil && mood != earlier.mood || part != nil && part != earlier.part
  }
}
