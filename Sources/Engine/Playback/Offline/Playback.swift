import PhaseloopBase

/// Plays a timeline as fast as it is asked for.
package final class Playback: FrameSource {
  package let stampGrid: StampGrid = StampGrid()
  package let trailReach: Seconds
  package internal(set) var mixer: SceneMixer
  /// For a loop: how far home the inputs are at a tick.
  var homing: ((_ tick: Int) -> Homing?)?
  private var tick: Int = 0
  private var timelinePlayer: TimelinePlayer
  private var fraction: Double = 1
  private var tracer: MixTracer
  private let checkpoint: () throws -> Void
  private var commands: [Command] = []
  private let sound: (any SoundStream)?
  private var analyzer: Analyzer?
  private let firstHeardTick: Int

  /// No picture before `start` will be asked for, but for its trails, so most sound before it is skipped.
  package init(_ input: PlaybackInput, start: Seconds, tracer: MixTracer) throws {
    let timeline: Timeline = input.timeline
    mixer = timeline.entries[0].start
    timelinePlayer = TimelinePlayer(timeline, repeats: timeline.isPlaylist)
    trailReach = timeline.trailReach
    self.tracer = tracer
    checkpoint = input.checkpoint
    sound = try input.openSound?()
    let needsAll: Bool = timeline.entries.contains { $0.scene.accumulatesSound }
    firstHeardTick = needsAll ? 0 : max(0, Tick.count(in: start - trailReach - Analyzer.memory))
    guard let sound else { return }
    analyzer = Analyzer(gain: input.gain)
    if firstHeardTick > 0 { try sound.skip(blocks: firstHeardTick) }
    mixer.apply(.sound(try firstHeardTick == 0 ? hear() ?? SoundFrame() : SoundFrame(listening: 1)))
    mixer.stage.settle()
  }

  package func advance(to position: Double) throws {
    let moment = Moment(position: position)
    fraction = moment.fraction
    while tick < moment.tick {
      tick += 1
      try timelinePlayer.nextCommands(into: &commands)
      if sound != nil, tick >= firstHeardTick, let frame = try hear() { commands.append(.sound(frame)) }
      mixer.step(commands, homing: homing?(tick))
      commands.removeAll(keepingCapacity: true)
      if tick & 255 == 0 { try checkpoint() }
    }
  }

  package func trace(into list: inout DrawList) { tracer.trace(mixer, at: fraction, into: &list) }

  /// A tick hears the block that starts at its time, which centres the picture on the sound.
  private func hear() throws -> SoundFrame? {
    let block: [Sample] = try sound?.nextBlock() ?? Audio.silentBlock
    return analyzer?.analyze(block)
  }
}
