import PhaseloopBase
import PhaseloopEngine
import Synchronization

/// A closed loop that copies of a visualizer share. A frame depends only on its position, so none can tell.
final class Loop: Sendable {
  let seconds: Seconds
  private let state: Mutex<(source: ClosedLoop, position: Double)>

  init(_ scene: Scene, seconds: Seconds, bpm: Double) throws {
    self.seconds = seconds
    var timeline = Timeline(scene)
    timeline.bpm = bpm
    let source = try ClosedLoop(
      PlaybackInput(timeline), start: 0, length: seconds * Double(Tick.rate),
      size: PixelSize(width: 640, height: 360), tracer: MixTracer(artwork: nil))
    state = Mutex((source, 0))
  }

  /// `position` counts ticks.
  func snapshot(at position: Double) -> Snapshot? {
    let place = flooredRemainder(position, seconds * Double(Tick.rate))
    return state.withLock { (state: inout (source: ClosedLoop, position: Double)) in
      if place < state.position { state.source.rewind() }
      state.position = place
      // Only sound and takes can fail to be read.
      return try? state.source.advance(to: place)
    }
  }
}
