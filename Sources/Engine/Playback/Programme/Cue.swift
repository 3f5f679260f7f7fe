/// What should play next. A `Programme` answers what its playlist can, and the rest has to be found and read.
package enum Cue: Sendable {
  package enum Timing: Sendable {
    case now
    /// Once no scene is fading, so that a flood of cues costs little.
    case afterFade
    case onBeat, onBar
  }

  /// Whichever the playlist and the music would have next.
  case next
  /// With no fade, to an entry of this mood.
  case cut(Timeline.Entry.Mood)
  /// So many places on, in the open playlist or else among all the scenes.
  case step(Int)
  /// A place in the same list, from 0.
  case position(Int)
  /// It is only ever looked for in a list, so it cannot name a file.
  case listed(name: String)
  /// For the keys 1 to 9: a place in the open playlist, or else among the favourites.
  case shortcut(Int)
  /// From the browser or the favourites.
  case named(String)
  /// One that was dropped on the window.
  case file(String)
  /// Of the open playlist. It has been read, but its pictures may not be ready.
  case entry(Timeline.Entry)
  case demo
  /// The demo, with only these in it.
  case favourites([String])
}

/// Cues that wait for their moment. A later one takes the place of an earlier one of the same timing.
package struct WaitingCues: Sendable {
  private var waiting: [(cue: Cue, timing: Cue.Timing, beat: Double)] = []

  package func has(_ timing: Cue.Timing) -> Bool { waiting.contains { $0.timing == timing } }

  package mutating func add(_ cue: Cue, _ timing: Cue.Timing, on clock: BeatClock) {
    let unit = timing == .onBar ? Beat.perBar : 1
    cancel(timing)
    waiting.append((cue, timing, ((clock.beats() / unit).rounded(.down) + 1) * unit))
  }

  package mutating func cancel(_ timing: Cue.Timing) { waiting.removeAll { $0.timing == timing } }

  /// A beat is due in the tick that takes the count past it, or at once if the count has been set back.
  mutating func takeDue(on clock: BeatClock, isFading: Bool, hasPlaylist: Bool) -> Cue? {
    let due = waiting.firstIndex { (cue: Cue, timing: Cue.Timing, beat: Double) in
      if case .cut = cue, !hasPlaylist { return false }
      let left = beat - clock.beats()
      return switch timing {
      case .now: true
      case .afterFade: !isFading
      case .onBeat, .onBar: left <= clock.bpm / Beat.ticksPerMinute || left > 2 * Beat.perBar
      }
    }
    return due.map { waiting.remove(at: $0).cue }
  }
}
