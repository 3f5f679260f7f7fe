import PhaseloopBase

/// Follows a song's map, and says when a director should change the scene.
struct SongCues: Sendable {
  /// In bars: what a scene gets before a new section may end it, and how near to a drop or the end none is begun.
  private static let shortestStay: Double = 3.5
  private static let lastBars: Double = 3.9
  /// A fast song's phrases are too short to look at.
  private static let shortestPhrase: Seconds = 12

  private var section: Int?

  /// `stay` is how long the scene has been on show. `isDue` says that a bar line has just passed, and its length is up.
  mutating func call(at time: Seconds, in song: SongMap, stay: Seconds, isDue: Bool) -> Director.Call? {
    let index = song.section(at: time)
    let begins = section == index - 1
    section = index
    let own = song.sections[index]
    let bar = Beat.perBar * 60 / song.beat(at: time).bpm
    let barsLeft = (song.end(ofSection: index) - time) / bar
    guard song.end - time > Self.lastBars * bar else { return nil }
    if begins, own.isDrop { return Director.Call(mood: .wild, isDrop: true, theme: own.theme) }
    if begins {
      let isJustBeforeDrop = barsLeft < 1.9 && song.sections[(index + 1)...].first?.isDrop == true
      let turns = own.mood != song.sections[index - 1].mood
      guard stay > (turns ? 0.5 : 1) * Self.shortestStay * bar, !isJustBeforeDrop else { return nil }
      return Director.Call(mood: own.mood, theme: own.theme)
    }
    let phrase = stay > 15 * bar ? 4 : 8
    guard isDue, stay > Self.shortestPhrase, barsLeft > Self.lastBars,
      Int((time - own.start) / bar + 0.5) % phrase == 0
    else { return nil }
    return Director.Call(mood: own.mood, isStrict: own.mood == .calm)
  }
}

extension SongMap.Section {
  package var mood: Timeline.Entry.Mood? { strength < 0.62 ? .calm : strength > 0.8 ? .wild : nil }
}
