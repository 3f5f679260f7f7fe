import PhaseloopBase
import PhaseloopEngine

/// The playlist or take that plays when nobody does.
struct Autopilot {
  enum State {
    case playing
    /// Until the controls are left alone.
    case paused
    /// Until it is started again.
    case stopped
  }

  private(set) var state: State = .playing
  private(set) var player: TimelinePlayer
  /// What the next tick fades to.
  private var cue: TimelinePlayer.Cue?
  private var failures: Int = 0
  /// Its time then stands still, and only a cue changes the scene.
  var isHeld: Bool = false

  /// It starts as if the first entry were on show.
  init(_ timeline: Timeline) { player = TimelinePlayer(timeline, repeats: true) }

  var setsBeat: Bool { state == .playing && player.setsBeat }
  var entry: Timeline.Entry { player.entry }
  var timeline: Timeline { player.timeline }
  /// Whether it is a playlist that the user opened.
  var isSet: Bool { timeline.file != nil }

  func neighbour(by steps: Int) -> Int { player.neighbour(by: steps) }

  /// Takes up an edit of the playlist. If the entry that is playing has gone from it, the next comes at once.
  mutating func follow(_ edited: Timeline) {
    if case .entry = cue { cue = .next }
    if !player.follow(edited), state == .playing { cue = .next }
  }

  mutating func beginSong() {
    guard timeline.isDirected else { return }
    player.forgetSong()
    if state == .playing, !isHeld { cue = .next }
  }

  mutating func pause() {
    if state == .playing { state = .paused }
  }

  mutating func stop() { state = .stopped }

  mutating func resume(at cue: TimelinePlayer.Cue = .next) {
    state = .playing
    self.cue = cue
  }

  /// Goes to an entry at the player's word. A take then plays; a scene is returned, for the player to have.
  mutating func go(to index: Int) -> Timeline.Entry? {
    guard timeline.entries[index].take == nil else {
      resume(at: .entry(index))
      return nil
    }
    pause()
    cue = nil
    player.move(to: index)
    return entry
  }

  mutating func tick(after stage: Stage, at place: SongPlace?, into commands: inout [Command]) throws {
    guard state == .playing, !isHeld || cue != nil else { return }
    if let cue { player.skip(to: cue, after: stage, into: &commands) }
    cue = nil
    do {
      try player.nextCommands(after: stage, at: place, into: &commands)
      failures = 0
    } catch {
      // An entry that can no longer be read is left at the next tick. If none can, it rests a while.
      cue = .next
      failures += 1
      if failures >= timeline.entries.count { pause() }
      throw error
    }
  }
}
