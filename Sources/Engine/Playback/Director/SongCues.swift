import PhaseloopBase

/// The moments in a song at which a director may change the scene.
struct SongCues {
  struct Cue {
    let time: Seconds
    let section: Int
    var passage: Passage
  }

  /// In bars: what a scene gets before a new section may end it, and how near to a drop or the end none is begun.
  private static let shortestStay: Double = 3.5
  private static let lastBars: Double = 3.9
  /// A fast song's phrases are too short to look at.
  private static let shortestPhrase: (calm: Seconds, other: Seconds) = (20, 12)
  /// What a gentle song's scene gets before a new section, or a phrase, may end it.
  static let gentleStay: (section: Seconds, phrase: Seconds) = (28, 45)

  /// That of the song as a whole.
  let force: Float
  private let song: SongMap
  private let end: Seconds
  private let wishes: Wishes
  /// The start of each section, and every fourth bar line in it.
  private let moments: [(time: Seconds, section: Int, bar: Int)]

  /// For some `sections` of a file, which are one song.
  init(_ song: SongMap, sections: Range<Int>, wishes: Wishes) {
    self.song = song
    self.wishes = wishes
    force = song.force(ofSections: sections)
    end = min(song.end, song.end(ofSection: sections.upperBound - 1))
    moments = sections.flatMap { (section: Int) in
      song.barLines(inSection: section).enumerated().filter { $0.offset % 4 == 0 }.map { ($1, section, $0) }
    }
  }

  /// It lasts to the end of its section, unless that is too soon to change the scene again.
  func passage(at time: Seconds) -> Passage {
    let length = (song.end(ofSection: song.section(at: time)) - time).clamped(to: 6...Passage.reach)
    return Passage(of: song, from: time, to: time + length, songForce: force, wishes: wishes)
  }

  func cue(at time: Seconds) -> Cue {
    let section = song.section(at: time)
    let passage = passage(at: time)
    // A swell of strings can be much stronger than what came before, and still have no force.
    let isDrop =
      song.sections[section].isDrop && time == song.sections[section].start && passage.mood != .calm
    return Cue(time: time, section: section, passage: isDrop ? passage.dropping : passage)
  }

  /// What ends the shot that began at `last`. Its own length is up at `due`, and nothing ends it before `earliest`.
  func cue(after last: Cue, due: Seconds, earliest: Seconds) -> Cue? {
    for moment in moments[moments.lastIndex(by: earliest, \.time)...]
    where moment.time > last.time && moment.time >= earliest {
      let bar = Beat.perBar * 60 / song.beat(at: moment.time).bpm
      guard
        end - moment.time > max(Self.lastBars * bar, last.passage.isGentle ? Self.gentleStay.section / 2 : 0)
      else { return nil }
      let cue = cue(at: moment.time)
      let stay = (moment.time - last.time) / wishes.pace.stretch
      let barsLeft = (song.end(ofSection: moment.section) - moment.time) / bar
      let turns = cue.passage.turns(from: last.passage)
      let phrase = cue.passage.mood == .calm && !turns ? Self.shortestPhrase.calm : Self.shortestPhrase.other
      if cue.passage.isDrop { return cue }
      if cue.passage.isGentle, !(turns && cue.passage.part == .drums),
        stay < (moment.bar == 0 ? Self.gentleStay.section : Self.gentleStay.phrase)
      {
        continue
      }
      if moment.bar == 0 {
        let isJustBeforeDrop = barsLeft < 1.9 && song.sections[(moment.section + 1)...].first?.isDrop == true
        let least = turns ? Self.shortestStay * bar / 2 : max(Self.shortestStay * bar, phrase)
        if stay > least, !isJustBeforeDrop { return cue }
      } else if barsLeft > Self.lastBars {
        let endsPhrase = moment.bar % 8 == 0 || wishes.pace == .often || stay > 15 * bar
        if stay > phrase, turns || endsPhrase && last.time + stay > due - bar / 2 { return cue }
      }
    }
    return nil
  }
}
