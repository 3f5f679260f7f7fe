import GameLoop

/// Remembers enough of a live show to turn its last seconds into a take after the fact.
package struct RecentPast {
  package static let length: Seconds = 20

  /// A snapshot, and the commands since, by the tick that they came before.
  private struct Stretch {
    let start: SceneMixer
    var commands: [(tick: Int, command: Command)] = []
    var ticks: Int = 0
  }

  private var stretches: [Stretch] = []

  package init() {}

  /// Notes one tick. `mixer` is as it was before the commands.
  package mutating func add(_ commands: [Command], to mixer: SceneMixer) {
    if stretches.last?.ticks ?? .max >= Tick.count(in: Self.length / 2) {
      stretches = stretches.suffix(2) + [Stretch(start: mixer)]
    }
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
  }

  package func write(to path: String) throws {
    guard var mixer = stretches.first?.start else { return }
    var ticks: [[Command]] = []
    for stretch in stretches {
      let offset: Int = ticks.count
      ticks += repeatElement([], count: stretch.ticks)
      for (tick, command) in stretch.commands { ticks[offset + tick].append(command) }
    }
    let kept: Int = Tick.count(in: Self.length)
    for commands in ticks.dropLast(kept) {
      for command in commands { mixer.apply(command) }
      mixer.tick()
    }
    let writer = try TakeWriter(path: path, startingFrom: mixer)
    for commands in ticks.suffix(kept) { try writer.add(commands) }
    try writer.flush()
  }
}
