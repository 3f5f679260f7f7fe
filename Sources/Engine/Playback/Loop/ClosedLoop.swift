import PhaseloopBase

/// A stretch of a timeline, changed as little as it takes for its end to run into its start.
///
/// Inputs are eased home, periods are snapped, and the beat and the speeds are trimmed. If the end then still differs from
/// the start, it cross-fades into a second mixer that began early enough to reach the start just in time.
/// Nothing wraps around: the frame after the last is really simulated, and comes out as the first.
package final class ClosedLoop: FrameSource {
  /// One time round the loop.
  private struct Lap {
    let number: Int
    let playback: Playback
    /// What the end fades into, and the tick that it has reached.
    var lead: SceneMixer
    var leadTick: Int
  }

  package private(set) var stampGrid: StampGrid = StampGrid()
  /// What was changed, in words.
  package private(set) var notes: [String] = []

  private let input: PlaybackInput
  private var tracer: MixTracer
  /// In ticks. At 29.97 frames a second the length is not whole.
  private let start: Int
  private let length: Double
  /// Stopped at the start, for every lap to carry on from.
  private let paused: Playback
  /// The mixer at the start, with its speeds and periods as the loop needs them.
  private var opening: SceneMixer
  /// The ticks of the closing cross-fade; 0 when none is needed.
  private var fade: Int = 0
  /// Trails are run in from the laps before the first, which have negative numbers.
  private var lap: Lap?
  private var ending: DrawList
  private var beginning: DrawList

  package init(_ input: PlaybackInput, start: Int, length: Double, size: PixelSize, tracer: MixTracer)
    throws
  {
    self.input = input
    self.start = start
    self.length = length
    self.tracer = tracer
    ending = DrawList(size: size)
    beginning = DrawList(size: size)
    paused = try Playback(input, start: Tick.seconds(in: start))
    try paused.advance(to: Double(start))
    opening = paused.mixer
    stampGrid.origin = Double(start)
    stampGrid.hasPast = true
    stampGrid.spacing = length / max(1, (length / stampGrid.spacing).rounded())
    try close()
  }

  private func close() throws {
    let end = Moment(position: Double(start) + length)
    let trial: SceneMixer = try play(to: end.tick).mixer
    let staysInScene: Bool = trial.changeCount == opening.changeCount && opening.outgoing.isEmpty
    if input.timeline.hasControls { notes.append("the controls ease back to where they began") }
    if input.hasSound, input.timeline.scenes.contains(where: \.followsSound) {
      notes.append("the answer to the sound eases back to where it began")
    }
    trimBeat(toMeet: trial.stage.beatClock, at: end.fraction)
    if staysInScene { try closeStage(\.stage, after: trial, at: end) }
    for index in opening.overlays.indices { try closeStage(\.overlays[index], after: trial, at: end) }
    guard try !staysInScene || !endMeetsStart() else { return }
    let seconds: Seconds = input.timeline.isPlaylist ? input.timeline.fade : 1.5
    fade = min(Tick.count(in: seconds), Int(length / 3))
    guard fade > 0 else { return notes.append("the end cuts to the start") }
    let reason: String =
      staysInScene ? "something does not repeat (a formula in plain t or phase?)" : "the scene changes"
    notes.append("\(reason), so the last \(Tick.seconds(in: fade).brief()) s cross-fade into the start")
  }

  /// Snaps one stage's periods, trims its speeds and runs its echoes in. `trial` has been run to the `end`.
  private func closeStage(
    _ stage: WritableKeyPath<SceneMixer, Stage>, after trial: SceneMixer, at end: Moment
  ) throws {
    let start = opening[keyPath: stage].time(at: 1)
    let gained = trial[keyPath: stage].time(at: end.fraction) - start
    guard gained > 0 else { return }
    opening[keyPath: stage].loop = (start, gained)
    if opening[keyPath: stage].readsPast {
      opening[keyPath: stage].past = trial[keyPath: stage].past.repeating(last: end.tick - self.start)
    }
    var ending = try play(to: end.tick).mixer[keyPath: stage]
    notes += opening[keyPath: stage].trimSpeeds(toMeet: ending, at: end.fraction)
    notes += opening[keyPath: stage].snappedPeriods
    guard ending.scene.echoReach > 0 else { return }
    ending = try play(to: end.tick).mixer[keyPath: stage]
    opening[keyPath: stage].runInEchoes(from: ending, at: end.fraction)
  }

  /// Stretches the count to gain whole turns of the gestures, or else whole bars, or in a loop of under two
  /// bars whole beats.
  private func trimBeat(toMeet end: BeatClock, at fraction: Double) {
    let origin = opening.stage.beatClock.beats()
    let gained = end.beats(at: fraction) - origin
    guard gained > 0 else { return }
    let turn = Double(opening.stage.gestures.turn) * Beat.perBar
    let unit = turn > 0 && gained > turn / 2 ? turn : gained < 2 * Beat.perBar ? 1 : Beat.perBar
    let beats = max(1, (gained / unit).rounded()) * unit
    let minutes = length / Beat.ticksPerMinute
    let trim = BeatClock.Trim(origin: origin, stretch: beats / gained, beats: beats, bpm: beats / minutes)
    opening.changeEveryStage { $0.beatClock.trim = trim }
    guard abs(beats - gained) / minutes >= 5e-4,
      turn > 0 || input.timeline.scenes.contains(where: \.followsBeat)
    else {
      return
    }
    notes.append(
      "the tempo \((gained / minutes).brief()) becomes \(trim.bpm.brief()), for exactly \(beats.exact) beats")
  }

  /// Compares the pictures at the join and a little after it, so that motion must match too.
  private func endMeetsStart() throws -> Bool {
    let playback: Playback = try play(to: start)
    var again: SceneMixer = opening
    // The music steers the beat differently at the two ends, which says nothing of the join.
    try playback.advance(to: Double(start) + length)
    let clock = playback.mixer.stage.beatClock
    let overshoot = clock.beats() - clock.beats(at: Moment(position: Double(start) + length).fraction)
    again.stage.beatClock = clock.earlier(by: overshoot + (clock.trim?.beats ?? 0))
    for index in again.overlays.indices { again.overlays[index].beatClock = again.stage.beatClock }
    for ticks in [0, 7] {
      tracer.trace(try playback.advance(to: Double(start + ticks) + length), into: &ending)
      for _ in 0..<ticks { again.step() }
      tracer.trace(Snapshot(again), into: &beginning)
      if !ending.resembles(beginning) { return false }
    }
    return true
  }

  private func play(to tick: Int) throws -> Playback {
    let playback = try Playback(resuming: paused)
    playback.show.mixer = opening
    if input.hasSound || input.timeline.hasControls {
      playback.homing = { [opening, start, length] (tick: Int) in
        let left: Double = (Double(start) + length + 1e-6).rounded(.down) - Double(tick)
        func progress(over seconds: Seconds) -> Double {
          ease(1 - left / min(seconds * Double(Tick.rate), length / 2))
        }
        guard progress(over: 2) > 0 else { return nil }
        return Homing(
          home: opening.stage.dialled, changeCount: opening.changeCount, controls: progress(over: 2),
          sound: progress(over: 0.15))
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
        number: number, playback: try play(to: start), lead: opening.rewound(by: fade), leadTick: start - fade
      )
    defer { lap = current }
    var snapshot = try current.playback.advance(to: position)
    let leadPosition = position - length
    guard fade > 0, leadPosition > Double(start - fade) else { return snapshot }
    let moment = Moment(position: leadPosition)
    while current.leadTick < moment.tick {
      current.lead.step()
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
