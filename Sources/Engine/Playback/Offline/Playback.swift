import PhaseloopBase

/// Plays a timeline as fast as it is asked for.
package final class Playback {
  var show: Show
  /// For a loop: how far home the inputs are at a tick.
  var homing: ((_ tick: Int) -> Homing?)?
  private let input: PlaybackInput
  private(set) var tick: Int
  private let sound: (any SoundStream)?
  private let firstHeardTick: Int

  /// No picture before `start` will be asked for, so the sound that cannot affect those is skipped.
  package init(_ input: PlaybackInput, start: Seconds = 0) throws {
    let timeline = input.timeline
    self.input = input
    tick = timeline.isRound ? Tick.count(in: start) : 0
    // The gain keeps its peaks on a grid, which must lie where it would in a run from the start.
    let skipped =
      timeline.accumulatesSound
      ? 0 : max(0, Tick.count(in: start - timeline.trailReach - timeline.echoReach - Analyzer.memory))
    firstHeardTick = timeline.isRound ? tick : skipped - skipped % AutomaticGain.slotLength
    sound = try input.openSound?(firstHeardTick * Audio.blockLength)
    show = Show(timeline, repeats: timeline.isPlaylist, isListening: sound != nil, gain: input.gain)
    guard sound != nil else { return }
    let take = show.programme.take
    let place = input.place(atTick: tick)
    show.listener.locate(at: place, under: take)
    // The first frame is on the beat already.
    if let place, let song = place.song, song.hasPulse, show.listener.replacesBeat {
      let clock = BeatClock(target: song.beat(at: place.time))
      show.mixer.stage.beatClock = clock
      for index in mixer.overlays.indices { show.mixer.overlays[index].beatClock = clock }
      if take == nil { show.mixer.stage.echoRecords = [] }
    }
    var heard: [Command] = []
    if firstHeardTick == tick { show.listener.hear(try nextBlocks(), into: &heard) }
    for command in heard { show.mixer.apply(command) }
    show.mixer.begin(with: mixer.stage.dialled.sound)
  }

  /// A second playback that carries on from where `other` is, but with this `mixer`.
  init(resuming other: Playback, on mixer: SceneMixer, with input: PlaybackInput) throws {
    self.input = input
    show = other.show
    show.mixer = mixer
    firstHeardTick = other.firstHeardTick
    tick = other.tick
    sound = try input.openSound?(max(firstHeardTick, tick + 1) * Audio.blockLength)
  }

  package var mixer: SceneMixer { show.mixer }
  /// What is on show.
  package var entry: Timeline.Entry { show.history.entry }

  /// Runs the ticks up to `position`, which must not go back.
  @discardableResult package func advance(to position: Double) throws -> Snapshot {
    let moment = Moment(position: position)
    while tick < moment.tick {
      tick += 1
      let place = input.place(atTick: tick)
      if place?.start != show.listener.place?.start { show.programme.beginSong() }
      try show.tick(hearing: try nextBlocks(), at: place, homing: homing?(tick))
      if tick & 255 == 0 { try input.checkpoint() }
    }
    var snapshot = Snapshot(mixer, at: moment.fraction)
    snapshot.name = show.history.name
    return snapshot
  }

  /// For a sound that repeats after so many ticks. The show itself carries on.
  func turnBack(by ticks: Int) { tick -= ticks }

  /// A tick hears the block that starts at its time, which centres the picture on the sound.
  private func nextBlocks() throws -> [[Sample]]? {
    guard let sound else { return nil }
    return tick < firstHeardTick ? [] : [try sound.read()]
  }
}
