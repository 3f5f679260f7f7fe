import PhaseloopBase

/// A stretch of a timeline, changed as little as it takes for its end to run into its start.
///
/// A sound file goes round, and is listened to until its meters repeat. Other inputs are eased home, periods are snapped, and the beat and the speeds are trimmed. If the end then still differs from
/// the start, it cross-fades into a second mixer that began early enough to reach the start just in time.
/// Nothing wraps around: the frame after the last is really simulated, and comes out as the first.
package final class ClosedLoop {
  /// One time round the loop.
  private struct Lap {
    let number: Int
    let playback: Playback
    /// What the end fades into, and the tick that it has reached.
    var lead: SceneMixer
    var leadTick: Int
  }

  /// The meters have settled after listening for this long.
  private static let rehearsal: Seconds = 30

  package private(set) var stampGrid: StampGrid = StampGrid()
  /// What was changed, in words.
  package private(set) var notes: [String] = []

  private let input: PlaybackInput
  /// In ticks. At 29.97 frames a second the length is not whole.
  private let start: Int
  private let length: Double
  private var end: Moment { Moment(position: Double(start) + length) }
  /// Stopped at the start, for every lap to carry on from.
  private let paused: Playback
  /// The mixer at the start, with its speeds and periods as the loop needs them.
  private var opening: SceneMixer
  /// The ticks of the closing cross-fade; 0 when none is needed.
  private var fade: Int = 0
  /// What is heard in each of those.
  private var closingSounds: [SoundFrame] = []
  /// What the meters of a sound file lack at the end, beside the start. Its `progress` does not repeat, for one.
  private var gap: Meter.Values = .zero
  /// Trails are run in from the laps before the first, which have negative numbers.
  private var lap: Lap?

  package init(_ input: PlaybackInput, start: Int, length: Double, size: PixelSize, tracer: MixTracer) throws
  {
    self.input = try input.looping(start..<start + max(1, Int(length.rounded())))
    self.start = start
    self.length = length
    paused = try Playback(input, start: Tick.seconds(in: start))
    try paused.advance(to: Double(start))
    opening = paused.mixer
    stampGrid.origin = Double(start)
    stampGrid.hasPast = true
    stampGrid.spacing = length / max(1, (length / stampGrid.spacing).rounded())
    try close(comparingAt: size, with: tracer)
  }

  private func close(comparingAt size: PixelSize, with tracer: MixTracer) throws {
    if input.openSound != nil { try listenRound() }
    let trial: SceneMixer = try play(to: end.tick).mixer
    let staysInScene: Bool = trial.changeCount == opening.changeCount && opening.outgoing.isEmpty
    if input.timeline.hasControls { notes.append("the controls ease back to where they began") }
    if input.openSound == nil, input.hasSound, input.timeline.scenes.contains(where: \.followsSound) {
      notes.append("the answer to the sound eases back to where it began")
    }
    let beatCloses = trimBeat(toMeet: trial.stage.beatClock)
    if input.hasSound {
      let past = trial.stage.past.repeating(last: end.tick - start)
      opening.changeEveryStage { $0.past = past }
    }
    if input.timeline.isRound { try comeRound() }
    if staysInScene { try closeStage(\.stage, after: trial) }
    for index in opening.overlays.indices { try closeStage(\.overlays[index], after: trial) }
    let isClosed =
      try input.timeline.isRound
      ? opening.overlays.isEmpty || endMeetsStart(after: [0], at: size, tracer: tracer)
      : staysInScene && beatCloses && endMeetsStart(after: [0, 7], at: size, tracer: tracer)
    if !isClosed { try addFade(staysInScene: staysInScene || input.timeline.isRound) }
  }

  /// Goes round with no homing, so that the loop's own end is the last thing that was heard before its start.
  private func listenRound() throws {
    let playback = try Playback(resuming: paused, on: opening, with: input)
    let ticks = max(1, Int(length.rounded()))
    for _ in 0...Tick.count(in: Self.rehearsal) / ticks {
      try playback.advance(to: Double(start + ticks))
      playback.turnBack(by: ticks)
    }
    let heard = playback.mixer.stage
    paused.show.listener = playback.show.listener
    opening.changeEveryStage { $0.takeSound(of: heard) }
    if playback.show.listener.metronome.source == .music {
      let bars = ((heard.beatClock.count - opening.stage.beatClock.count) / Beat.perBar).rounded()
      opening.changeEveryStage { $0.beatClock = heard.beatClock.earlier(by: bars * Beat.perBar) }
    }
    try playback.advance(to: Double(start) + length.rounded())
    gap = heard.current.sound.meters - playback.mixer.stage.current.sound.meters
  }

  /// A composed loop starts where a lap of it ends, with its last scene about to give way to the first.
  private func comeRound() throws {
    let playback = try play(to: start + Int(length))
    let overlays = opening.overlays
    paused.show.programme = playback.show.programme
    let beats = opening.stage.beatClock
    opening = playback.mixer
    opening.overlays = overlays
    let gained = opening.stage.beatClock.beats() - beats.beats()
    for index in overlays.indices {
      opening.overlays[index].beatClock = opening.stage.beatClock.earlier(by: gained)
    }
  }

  private func addFade(staysInScene: Bool) throws {
    let seconds: Seconds = input.timeline.isPlaylist ? input.timeline.fade : 1.5
    fade = min(Tick.count(in: seconds), Int(length / 3))
    guard fade > 0 else { return notes.append("the end cuts to the start") }
    let reason: String =
      staysInScene ? "something does not repeat (a formula in plain t or phase?)" : "the scene changes"
    notes.append("\(reason), so the last \(Tick.seconds(in: fade).brief()) s cross-fade into the start")
    guard input.hasSound else { return }
    let playback = try play(to: end.tick - fade)
    closingSounds = try (end.tick - fade + 1...end.tick).map {
      try playback.advance(to: Double($0)).mixer.stage.current.sound
    }
  }

  /// Snaps one stage's periods, trims its speeds and runs its echoes in. `trial` has been run to the `end`.
  private func closeStage(_ stage: WritableKeyPath<SceneMixer, Stage>, after trial: SceneMixer) throws {
    let start = opening[keyPath: stage].time(at: 1)
    let gained = trial[keyPath: stage].time(at: end.fraction) - start
    guard gained > 0 else { return }
    opening[keyPath: stage].loop = (start, gained)
    var ending = try play(to: end.tick).mixer[keyPath: stage]
    notes += opening[keyPath: stage].trimSpeeds(toMeet: ending, at: end.fraction)
    notes += opening[keyPath: stage].snappedPeriods
    guard ending.scene.echoReach > 0 else { return }
    ending = try play(to: end.tick).mixer[keyPath: stage]
    opening[keyPath: stage].runInEchoes(from: ending, at: end.fraction)
  }

  /// Stretches the count to gain whole turns of the gestures, or else whole bars, or in a loop of under two
  /// bars whole beats. A beat that follows music is never taken away from that, and so may fail to close.
  private func trimBeat(toMeet ending: BeatClock) -> Bool {
    let origin = opening.stage.beatClock.beats()
    let gained = ending.beats(at: end.fraction) - origin
    guard gained > 0 else { return true }
    let turn = Double(opening.stage.gestures.turn) * Beat.perBar
    let unit = turn > 0 && gained > turn / 2 ? turn : gained < 2 * Beat.perBar ? 1 : Beat.perBar
    let beats = max(1, (gained / unit).rounded()) * unit
    let followsBeat = turn > 0 || input.timeline.scenes.contains(where: \.followsBeat)
    let followsMusic =
      paused.show.listener.metronome.source == .music
      || input.timeline.entries.contains { $0.take?.hasSound == true && $0.take?.insistsOnBeat == true }
    guard !followsMusic || abs(beats - gained) < 0.1 else { return false }
    let minutes = length / Beat.ticksPerMinute
    let trim = BeatClock.Trim(origin: origin, stretch: beats / gained, beats: beats, bpm: beats / minutes)
    opening.changeEveryStage { $0.beatClock.trim = trim }
    if followsBeat, !followsMusic, abs(beats - gained) / minutes >= 5e-4 {
      notes.append(
        "the tempo \((gained / minutes).brief()) becomes \(trim.bpm.brief()), for exactly \(beats.exact) beats"
      )
    }
    return true
  }

  /// Compares the pictures so many ticks after the join. With more than one, motion must match too.
  private func endMeetsStart(after delays: [Int], at size: PixelSize, tracer: MixTracer) throws -> Bool {
    let playback: Playback = try play(to: start)
    var again: SceneMixer = opening
    // The music steers the beat differently at the two ends, which says nothing of the join.
    try playback.advance(to: Double(start) + length)
    let clock = playback.mixer.stage.beatClock
    let overshoot = clock.beats() - clock.beats(at: end.fraction)
    again.stage.beatClock = clock.earlier(by: overshoot + (clock.trim?.beats ?? 0))
    for index in again.overlays.indices { again.overlays[index].beatClock = again.stage.beatClock }
    var tracer = tracer
    var ending = DrawList(size: size)
    var beginning = DrawList(size: size)
    for ticks in delays {
      tracer.trace(try playback.advance(to: Double(start + ticks) + length), into: &ending)
      for _ in 0..<ticks { again.step() }
      tracer.trace(Snapshot(again), into: &beginning)
      if !ending.resembles(beginning) { return false }
    }
    return true
  }

  private func play(to tick: Int) throws -> Playback {
    let playback = try Playback(resuming: paused, on: opening, with: input)
    if input.hasSound || input.timeline.hasControls {
      // A sound that goes round comes home by itself, but for its gap.
      let soundTime = input.openSound == nil ? 0.15 : Tick.duration
      playback.homing = { [opening, start, length, gap] (tick: Int) in
        let left: Double = (Double(start) + length + 1e-6).rounded(.down) - Double(tick)
        func progress(over seconds: Seconds) -> Double {
          ease(1 - left / min(seconds * Double(Tick.rate), length / 2))
        }
        guard progress(over: 2) > 0 else { return nil }
        return Homing(
          home: opening.stage.dialled, changeCount: opening.changeCount, controls: progress(over: 2),
          sound: progress(over: soundTime), nudge: gap * Float(progress(over: 1)))
      }
    }
    try playback.advance(to: Double(tick))
    return playback
  }

  /// Lets the next position be an earlier one.
  package func rewind() { lap = nil }

  @discardableResult package func advance(to position: Double) throws -> Snapshot {
    let number: Int = min(0, Int(((position - Double(start)) / length + 1e-9).rounded(.down)))
    let position: Double = max(Double(start), position - Double(number) * length)
    var current =
      try lap.take().flatMap { $0.number == number ? $0 : nil }
      ?? Lap(
        number: number, playback: try play(to: start),
        lead: opening.rewound(by: fade, hearing: closingSounds), leadTick: start - fade)
    defer { lap = current }
    var snapshot = try current.playback.advance(to: position)
    let leadPosition = position - length
    guard fade > 0, leadPosition > Double(start - fade) else { return snapshot }
    let moment = Moment(position: leadPosition)
    while current.leadTick < moment.tick {
      current.lead.step(closingSounds.dropFirst(current.leadTick - start + fade).prefix(1).map(Command.sound))
      current.leadTick += 1
    }
    let share = ease((leadPosition - Double(start - fade)) / Double(fade))
    if share > 0 {
      snapshot.lead = Snapshot.Lead(mixer: current.lead, fraction: moment.fraction, share: share)
    }
    return snapshot
  }
}

extension Snapshot {
  /// Of a loop: the mixer that shows most, with the loop's changes taken off it again.
  package var released: SceneMixer {
    var mixer = lead.flatMap { $0.share > 0.5 ? $0.mixer : nil } ?? mixer
    let clock = mixer.stage.beatClock
    // Periods that were snapped jump back, so the two stages cross-fade.
    mixer.apply(.change(mixer.stage.reloaded(with: mixer.stage.scene), fade: Tick.rate / 2))
    mixer.stage.beatClock = BeatClock(target: Beat(count: clock.beats(), bpm: clock.target.bpm))
    return mixer
  }
}

extension Scene {
  fileprivate var followsBeat: Bool {
    !gestures.isEmpty || formulas.contains(where: \.readsBeat)
  }

  fileprivate var followsSound: Bool {
    formulas.contains(where: \.readsSound)
      || layers.contains { $0.shape is ScopeShape || $0.shape is SpectrumShape }
  }
}
