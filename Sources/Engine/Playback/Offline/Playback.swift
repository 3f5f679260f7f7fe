import PhaseloopBase

/// Plays a timeline as fast as it is asked for.
package final class Playback: FrameSource {
  package let stampGrid: StampGrid = StampGrid()
  package let trailReach: Seconds
  package internal(set) var mixer: SceneMixer
  /// What the last tick gave to the mixer.
  private(set) var commands: [Command] = []
  /// For a loop: how far home the inputs are at a tick.
  var homing: ((_ tick: Int) -> Homing?)?
  private let input: PlaybackInput
  private var tick: Int = 0
  private(set) var fraction: Double = 1
  private var player: TimelinePlayer
  private var tracer: MixTracer
  private var listener: Listener
  private let sound: (any SoundStream)?
  private let firstHeardTick: Int

  /// No picture before `start` will be asked for, so the sound that cannot affect those is skipped.
  package init(_ input: PlaybackInput, start: Seconds, tracer: MixTracer) throws {
    let timeline = input.timeline
    self.input = input
    self.tracer = tracer
    trailReach = timeline.trailReach
    player = TimelinePlayer(timeline, repeats: timeline.isPlaylist)
    listener = Listener(gain: input.gain, bpm: timeline.bpm)
    sound = try input.openSound?()
    // The gain keeps its peaks on a grid, which must lie where it would in a run from the start.
    let skipped =
      timeline.accumulatesSound
      ? 0 : max(0, Tick.count(in: start - trailReach - timeline.echoReach - Analyzer.memory))
    firstHeardTick = skipped - skipped % AutomaticGain.slotLength
    mixer = timeline.start(hearing: sound == nil ? nil : SoundFrame(listening: 1))
    guard let sound else { return }
    listener.startAfresh()
    listener.follow(input.place(atTick: 0), under: player.take)
    // The first frame is on the beat already.
    if let song = input.song, song.hasPulse, listener.replaces(.beat(Beat())) {
      mixer.stage.beatClock = BeatClock(target: song.beat(at: 0))
      let clock = mixer.stage.beatClock
      mixer.overlay?.beatClock = clock
      mixer.stage.echoRecords = player.take == nil ? [] : mixer.stage.echoRecords
    }
    try sound.skip(blocks: firstHeardTick)
    if firstHeardTick == 0 { listener.hear(try nextBlocks(), into: &commands) }
    for command in commands { mixer.apply(command) }
    mixer.stage.settle()
  }

  /// A second playback that carries on from where `other` is.
  init(resuming other: Playback) throws {
    input = other.input
    tracer = other.tracer
    trailReach = other.trailReach
    player = other.player
    listener = other.listener
    firstHeardTick = other.firstHeardTick
    mixer = other.mixer
    tick = other.tick
    sound = try input.openSound?()
    try sound?.skip(blocks: max(firstHeardTick, tick + 1))
  }

  package func advance(to position: Double) throws {
    let moment = Moment(position: position)
    fraction = moment.fraction
    while tick < moment.tick {
      tick += 1
      commands.removeAll(keepingCapacity: true)
      try player.nextCommands(after: mixer.stage, at: input.place(atTick: tick), into: &commands)
      listener.follow(input.place(atTick: tick), under: player.take)
      if !commands.isEmpty { commands.removeAll(where: listener.replaces) }
      listener.step(
        &mixer, with: &commands, hearing: try nextBlocks(), underTake: player.setsBeat, homing: homing?(tick))
      if tick & 255 == 0 { try input.checkpoint() }
    }
  }

  package var smokePast: SmokePast? { SmokePast(of: mixer) }

  package func trace(into list: inout DrawList) { tracer.trace(mixer, at: fraction, into: &list) }

  /// A tick hears the block that starts at its time, which centres the picture on the sound.
  private func nextBlocks() throws -> [[Sample]]? {
    guard let sound else { return nil }
    return tick < firstHeardTick ? [] : [try sound.nextBlock() ?? Audio.silentBlock]
  }
}
