import PhaseloopBase

/// Remembers enough of live play to turn its last seconds into a take after the fact.
package struct RecentPast: Sendable {
  package static let length: Seconds = 20
  /// A turn that is longer than the past runs on beyond it, for up to this long.
  private static let longestTurn: Seconds = 300

  /// A snapshot, and the commands since, by the tick that they came before.
  private struct Stretch {
    let start: SceneMixer
    var commands: [(tick: Int, command: Command)] = []
    var ticks: Int = 0
  }

  private var stretches: [Stretch]

  package init(from start: SceneMixer) { stretches = [Stretch(start: start)] }

  /// Notes one tick, and the mixer that it left.
  package mutating func add(_ commands: [Command], reaching mixer: SceneMixer) {
    let last: Int = stretches.count - 1
    for var command in commands {
      // A take rebuilds the trace from the samples, so keeping it would only cost memory.
      if case .sound(var frame) = command {
        frame.trace = []
        command = .sound(frame)
      }
      stretches[last].commands.append((stretches[last].ticks, command))
    }
    stretches[last].ticks += 1
    if stretches[last].ticks >= Tick.count(in: Self.length / 2) {
      stretches = stretches.suffix(2) + [Stretch(start: mixer)]
    }
  }

  /// What holding Start keeps: the past as it was or, while gestures loop, whole turns of them.
  package func loop(reaching present: SceneMixer) -> (start: SceneMixer, ticks: [[Command]]) {
    present.stage.gestures.isEmpty ? replay() : turns(of: present.stage)
  }

  /// The piece as it now stands, with no hand on it, over the music that has just been heard.
  private func turns(of present: Stage) -> (start: SceneMixer, ticks: [[Command]]) {
    var (start, ticks) = replay()
    ticks = ticks.map { $0.filter(\.isMusic) }
    var piece = present
    piece.change {
      $0.swell = 0
      $0.brake = 0
    }
    piece.echoRecords = []
    start.apply(.change(piece, fade: 0))
    start.blackout = Blackout()
    start.stage.jam = Jam()

    var probe = start
    var counts = [probe.stage.beatClock.count]
    func step(_ commands: [Command]) {
      probe.step(commands)
      counts.append(probe.stage.beatClock.count)
    }
    ticks.forEach(step)
    let turn = Double(present.gestures.turn) * Beat.perBar
    while counts[ticks.count] - counts[0] < turn - 1e-6, ticks.count < Tick.count(in: Self.longestTurn) {
      ticks.append([])
      step([])
    }
    let end = counts[ticks.count]
    let first = end - max(1, ((end - counts[0]) / turn + 1e-6).rounded(.down)) * turn
    let skipped = counts.indices.min { abs(counts[$0] - first) < abs(counts[$1] - first) } ?? 0
    for commands in ticks.prefix(skipped) { start.step(commands) }
    return (start, Array(ticks.dropFirst(skipped)))
  }

  /// The mixer as it was twenty seconds ago, and each tick's commands since.
  private func replay() -> (start: SceneMixer, ticks: [[Command]]) {
    var mixer = stretches[0].start
    var ticks: [[Command]] = []
    for stretch in stretches {
      let offset: Int = ticks.count
      ticks += repeatElement([], count: stretch.ticks)
      for (tick, command) in stretch.commands { ticks[offset + tick].append(command) }
    }
    let kept: Int = Tick.count(in: Self.length)
    for commands in ticks.dropLast(kept) { mixer.step(commands) }
    return (mixer, ticks.suffix(kept))
  }
}

extension Command {
  fileprivate var isMusic: Bool {
    switch self {
    case .sound, .beat: true
    default: false
    }
  }
}
