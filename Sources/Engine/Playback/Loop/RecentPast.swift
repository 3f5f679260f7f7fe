import PhaseloopBase

/// Remembers enough of live play to turn its last seconds into a take after the fact.
package struct RecentPast: Sendable {
  /// What is remembered, and the most of that that is kept.
  package static let length: Seconds = 24
  private static let longestLoop: Seconds = 20
  /// A turn that is longer than the past runs on beyond it, for up to this long.
  private static let longestTurn: Seconds = 300

  /// The ticks by which a loop begins before its bar line.
  private static let earliness: Int = 2

  package struct Loop: Sendable {
    package var start: SceneMixer
    package var ticks: [[Command]]
    /// Nil if they are not whole.
    package let bars: Int?

    /// That of the scene that is on for longest.
    package var title: String? {
      var (name, times) = (start.stage.scene.name, [String?: Int]())
      for commands in ticks {
        for case .change(let stage, _, _) in commands { name = stage.scene.name }
        times[name, default: 0] += 1
      }
      return times.max { ($0.value, $0.key ?? "") < ($1.value, $1.key ?? "") }?.key
    }

    fileprivate func keepingLast(_ seconds: Seconds) -> Loop {
      var loop = self
      for commands in ticks.dropLast(Tick.count(in: seconds)) { loop.start.step(commands) }
      loop.ticks = ticks.suffix(Tick.count(in: seconds))
      return loop
    }
  }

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

  /// What holding Start keeps: whole bars of the past as it was or, while gestures loop, whole turns of them.
  package func loop(reaching present: SceneMixer) -> Loop {
    present.stage.gestures.isEmpty ? wholeBars() : turns(of: present.stage)
  }

  /// Up to the last bar line. Before the first bar is over, it is all that there is.
  private func wholeBars() -> Loop {
    let past = replay(Self.length)
    let ticks = past.ticks
    var probe = past.start
    var clocks = [probe.stage.beatClock]
    for commands in ticks {
      probe.step(commands)
      clocks.append(probe.stage.beatClock)
    }
    // By the music's own count. A line is the last tick before a bar, so that its first stroke is kept whole.
    let places = clocks.map { $0.count + remainder($0.target.count - $0.count, Beat.perBar) + 1e-6 }
    let lines = places.indices.filter { (tick: Int) in
      let place = flooredRemainder(places[tick], Beat.perBar)
      return place < clocks[tick].target.pace && abs(places[tick] - clocks[tick].count) < 0.1
    }
    guard let last = lines.last else { return past.keepingLast(Self.longestLoop) }
    func bars(from line: Int) -> Int { Int(((places[last] - places[line]) / Beat.perBar).rounded()) }
    let fitting = lines.filter { last - $0 <= Tick.count(in: Self.longestLoop) && bars(from: $0) > 0 }
    // Chords come round after four bars, or at least after two.
    let phrases = ticks.joined().contains(where: \.isBlock) ? [4, 2, 1] : [1]
    let first = phrases.lazy.compactMap { (phrase: Int) in
      fitting.first { bars(from: $0) % phrase == 0 && 5 * (last - $0) >= 3 * (last - fitting[0]) }
    }.first
    guard let first else { return past.keepingLast(Self.longestLoop) }
    let beats = Double(bars(from: first)) * Beat.perBar
    let length =
      last - first
      + Int(((beats - places[last] + places[first]) / clocks[last].target.pace).rounded().clamped(to: -1...1))
    let end = max(length, last - Self.earliness)
    return Loop(start: past.start, ticks: Array(ticks.prefix(end)), bars: bars(from: first)).keepingLast(
      Tick.seconds(in: length))
  }

  /// The piece as it now stands, with no hand on it, over the music that has just been heard.
  private func turns(of present: Stage) -> Loop {
    let past = replay(Self.longestLoop)
    var start = past.start
    var ticks = past.ticks.map { $0.filter(\.isMusic) }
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
    return Loop(start: start, ticks: ticks, bars: Int(((end - first) / Beat.perBar).rounded()))
      .keepingLast(Tick.seconds(in: ticks.count - skipped))
  }

  /// The mixer as it was some seconds ago, and each tick's commands since.
  private func replay(_ seconds: Seconds) -> Loop {
    var ticks: [[Command]] = []
    for stretch in stretches {
      let offset: Int = ticks.count
      ticks += repeatElement([], count: stretch.ticks)
      for (tick, command) in stretch.commands { ticks[offset + tick].append(command) }
    }
    return Loop(start: stretches[0].start, ticks: Self.paced(ticks), bars: nil).keepingLast(seconds)
  }

  /// With one block of sound in each tick. Sound comes in bursts, and by a clock of its own, and its bars are the ones that must be whole.
  private static func paced(_ ticks: [[Command]]) -> [[Command]] {
    var paced: [[Command]] = []
    var waiting: [[Command]] = []
    for commands in ticks {
      let blocks = commands.indices.filter { commands[$0].isBlock }
      guard !blocks.isEmpty else {
        waiting.append(commands)
        continue
      }
      // A longer wait was no burst, but a time with no sound.
      if waiting.count > Tick.rate / 4 {
        paced += waiting
        waiting = []
      }
      let late = waiting.indices.flatMap { (tick: Int) in
        waiting[tick].map { $0.delayed(by: waiting.count - tick) }
      }
      let edges = [0] + blocks.dropFirst() + [commands.count]
      paced += zip(edges, edges.dropFirst()).map { ($0 == 0 ? late : []) + commands[$0..<$1] }
      waiting = []
    }
    return paced + waiting
  }
}

extension Command {
  fileprivate var isBlock: Bool { if case .sound(let frame) = self { !frame.samples.isEmpty } else { false } }

  fileprivate func delayed(by ticks: Int) -> Command {
    guard case .beat(let beat) = self else { return self }
    return .beat(Beat(count: beat.count + beat.pace * Double(ticks), bpm: beat.bpm))
  }

  fileprivate var isMusic: Bool {
    switch self {
    case .sound, .beat: true
    default: false
    }
  }
}
