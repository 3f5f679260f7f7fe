import Drawing
import GameLoop
import Posix
import Scene
import Sound

/// Plays a recording as fast as it is asked for.
package final class Playback: FrameSource {
  package let stampGrid: StampGrid = StampGrid()
  package let trailReach: Seconds
  package internal(set) var mixer: SceneMixer
  /// For a loop: how far home the inputs are at a tick.
  var homing: ((_ tick: Int) -> Homing?)?
  private var tick: Int = 0
  private var timelinePlayer: TimelinePlayer
  private var painter: MixTracer
  private var commands: [Command] = []
  private let sound: SoundFile?
  private var analyzer: Analyzer?
  private let firstHeardTick: Int

  /// No picture before `start` will be asked for, but for its trails, so most sound before it is skipped.
  package init(_ input: PlaybackInput, start: Seconds, painter: MixTracer) throws {
    let timeline: Timeline = input.timeline
    mixer = timeline.entries[0].start
    timelinePlayer = TimelinePlayer(timeline, repeats: timeline.isPlaylist)
    trailReach = timeline.trailReach
    self.painter = painter
    sound = try input.soundPath.map(SoundFile.init)
    let needsAll: Bool = timeline.entries.contains { $0.scene.accumulatesSound }
    firstHeardTick = needsAll ? 0 : max(0, Tick.count(in: start - trailReach - Analyzer.memory))
    guard let sound else { return }
    analyzer = Analyzer(gain: input.gain)
    if firstHeardTick > 0 { sound.skip(blocks: firstHeardTick) }
    mixer.apply(.sound(try firstHeardTick == 0 ? hear() ?? SoundFrame() : SoundFrame(listening: 1)))
    mixer.stage.settle()
  }

  package func advance(to target: Int) throws {
    while tick < target {
      tick += 1
      try timelinePlayer.nextCommands(into: &commands)
      if sound != nil, tick >= firstHeardTick, let frame = try hear() { commands.append(.sound(frame)) }
      if !commands.isEmpty {
        for command in commands { mixer.apply(command) }
        commands.removeAll(keepingCapacity: true)
      }
      mixer.tick(homing: homing?(tick))
      if tick & 255 == 0 { try Interrupt.check() }
    }
  }

  package func paint(at position: Double, into list: inout DrawList) throws {
    let moment = Moment(position: position)
    try advance(to: moment.tick)
    painter.paint(&mixer, at: moment.fraction, into: &list)
  }

  /// A tick hears the block that starts at its time, which centres the picture on the sound.
  private func hear() throws -> SoundFrame? {
    let block: [Sample] = try sound?.nextBlock() ?? Audio.silentBlock
    return analyzer?.analyze(block)
  }
}
