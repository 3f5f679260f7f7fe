import PhaseloopBase

/// The stage that is playing, and any that it is still fading in over.
package struct SceneMixer: Sendable {
  /// `elapsed` is how far the stage after this one has faded in, and `length` how long that takes, in ticks.
  package typealias Outgoing = (stage: Stage, elapsed: Int, length: Int, transition: Transition)

  /// The last half beat, played again and again in place of the present.
  indirect enum Stutter: Sendable {
    case repeating(from: SceneMixer, shown: SceneMixer, ticks: Int, length: Int)
  }

  package static let mostOutgoing: Int = 3

  package var stage: Stage
  /// Oldest first.
  package var outgoing: [Outgoing] = []
  package var blackout: Blackout = Blackout()
  /// They hear the sound and the beat, and nothing else.
  package var overlays: [Stage] = []
  private(set) var stutter: Stutter?
  /// How often the stage has been replaced.
  package private(set) var changeCount: Int = 0

  package init(_ stage: Stage) { self.stage = stage }

  /// The scenes that show, oldest first.
  package var stages: [Stage] { outgoing.map(\.stage) + [stage] }

  package mutating func apply(_ command: Command) {
    switch command {
    case .offset(let id, let offset): stage.setOffset(offset, of: id)
    case .swell(let amount): stage.change { $0.swell = amount }
    case .brake(let amount): stage.change { $0.brake = amount }
    case .jam(let channel, let value): stage.jam.dialled[channel] = value
    case .sound(let frame): changeEveryStage { $0.change { $0.sound = frame } }
    case .beat(let beat): changeEveryStage { $0.beatClock.target = beat }
    case .gestures(let gestures): stage.gestures = gestures
    case .blackout(let isOn): blackout.isOn = isOn
    case .overlays(let next): overlays = next.map(joining)
    case .change(var next, let fade, let transition):
      let leaving = Outgoing(stage: stage, elapsed: 0, length: fade, transition: transition)
      outgoing = fade > 0 ? outgoing.suffix(Self.mostOutgoing - 1) + [leaving] : []
      next.jam = stage.jam
      stage = joining(next)
      changeCount += 1
    }
  }

  package mutating func changeEveryStage(_ change: (inout Stage) -> Void) {
    change(&stage)
    for index in overlays.indices { change(&overlays[index]) }
    for index in outgoing.indices { change(&outgoing[index].stage) }
  }

  /// Takes up a sound before the first tick. Nothing was heard before it.
  mutating func begin(with sound: SoundFrame) {
    apply(.sound(sound))
    changeEveryStage {
      $0.past = MeterPast()
      $0.settle()
    }
  }

  /// A stage, made ready to take up the music where it is.
  private func joining(_ other: Stage) -> Stage {
    var other = other
    other.beatClock = stage.beatClock
    other.past = stage.past
    other.change { $0.sound = stage.dialled.sound }
    other.settle()
    return other
  }

  /// One tick of everything that is ever shown: live, replayed or exported.
  package mutating func step(_ commands: [Command] = [], homing: Homing? = nil) {
    for command in commands { apply(command) }
    let isWaiting = stage.jam.waiting > 0
    tickScenes(homing: homing)
    if !isWaiting { stutter = stage.jam.isStuttering ? nextStutter() : nil }
  }

  /// The sound stands still in it, since kicks that came twice a beat would flash.
  private func nextStutter() -> Stutter {
    guard case .repeating(let start, var shown, let ticks, let length) = stutter else {
      let length = Tick.count(in: 30 / stage.beatClock.bpm).clamped(to: Tick.rate / 8...Tick.rate)
      let start = rewound(by: length)
      return .repeating(from: start, shown: start, ticks: 0, length: length)
    }
    shown.tickScenes(homing: nil)
    return .repeating(
      from: start, shown: ticks + 1 < length ? shown : start, ticks: (ticks + 1) % length, length: length)
  }

  private mutating func tickScenes(homing: Homing?) {
    stage.tick(homing: homing?.changeCount == changeCount ? homing : homing?.soundOnly)
    blackout.tick()
    for index in overlays.indices { overlays[index].tick(homing: homing?.soundOnly) }
    if let covered = outgoing.lastIndex(where: { $0.elapsed >= $0.length }) {
      outgoing.removeFirst(covered + 1)
    }
    for index in outgoing.indices {
      outgoing[index].stage.tick(homing: homing?.soundOnly)
      outgoing[index].elapsed += 1
    }
  }

  func rewound(by ticks: Int, hearing sounds: [SoundFrame] = []) -> SceneMixer {
    var early = self
    early.changeEveryStage { $0 = $0.rewound(by: ticks, hearing: sounds) }
    for index in outgoing.indices { early.outgoing[index].elapsed -= ticks }
    return early
  }
}
