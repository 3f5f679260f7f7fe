import PhaseloopBase

/// Remembers enough of live play to turn its last seconds into a take after the fact.
package struct RecentPast {
  package static let length: Seconds = 20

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

  /// The mixer as it was twenty seconds ago, and each tick's commands since.
  package func replay() -> (start: SceneMixer, ticks: [[Command]]) {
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
