import PhaseloopBase
import PhaseloopEngine

/// The playlist or take that plays when nobody does.
struct Autopilot {
  /// With no control touched for this long, it takes back over.
  private static let patience: Seconds = 30

  private(set) var isPlaying: Bool = true
  private var player: TimelinePlayer
  private var idleTicks: Int = 0
  private var movesOn: Bool = false

  /// It starts as if the first entry were on show.
  init(_ timeline: Timeline) { player = TimelinePlayer(timeline, repeats: true) }

  var setsBeat: Bool { isPlaying && player.setsBeat }
  var entry: Timeline.Entry { player.entry }

  mutating func pause() {
    isPlaying = false
    idleTicks = 0
  }

  /// The next tick fades to the next entry.
  mutating func resume() {
    isPlaying = true
    movesOn = true
  }

  mutating func tick(after stage: Stage, into commands: inout [Command]) throws {
    idleTicks += 1
    if !isPlaying, idleTicks >= Tick.count(in: Self.patience) { resume() }
    guard isPlaying else { return }
    if movesOn { player.skip(after: stage, into: &commands) }
    // An entry that can no longer be read is left at the next tick.
    movesOn = true
    try player.nextCommands(after: stage, into: &commands)
    movesOn = false
  }
}
