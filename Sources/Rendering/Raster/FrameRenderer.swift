import PhaseloopBase
import PhaseloopPosix

/// Draws a run of frames, and keeps their trails on a grid of time. It knows nothing of what they show.
package final class FrameRenderer {
  /// What to do when several stamps fall between two frames.
  package enum Pacing {
    /// Make them all, so that the picture is the same at any rate.
    case exact
    /// Make only the last: live play would rather thin its trails than fall behind.
    case live
  }

  /// The picture to stamp or draw next.
  package var list: DrawList
  private let rasterizer: Rasterizer
  private let grid: StampGrid
  private let pacing: Pacing
  private var lastStamp: Int?

  package init(size: PixelSize, format: PixelFormat, grid: StampGrid, pacing: Pacing, pool: WorkerPool) {
    list = DrawList(size: size)
    rasterizer = Rasterizer(size: size, format: format, budget: pacing == .live ? .live : .export, pool: pool)
    self.grid = grid
    self.pacing = pacing
  }

  /// The stamps to make before the frame at `position`. For the first frame, they run the trails in.
  package func stampsDue(before position: Double, trailReach: Seconds) -> StrideTo<Int> {
    let (stamp, beyond) = locate(position)
    let end = beyond == 0 ? stamp : stamp + 1
    // An older stamp would have faded by now.
    var reach = trailReach > 0 ? Int(trailReach * Double(Tick.rate) / grid.spacing) + 2 : 0
    if pacing == .live { reach = min(reach, 1) }
    let firstUnmade = lastStamp.map { $0 + 1 } ?? (grid.hasPast ? .min : 0)
    return stride(from: max(end - reach, firstUnmade), to: end, by: 1)
  }

  /// Whether the last picture drawn had to leave something out.
  package var isThinned: Bool { list.isThinned || rasterizer.isThinned }

  /// Adds the list to the trails.
  package func stamp(_ stamp: Int) { rasterizer.stamp(list, step: step(at: grid.position(of: stamp))) }

  package func draw(at position: Double, on canvas: Canvas) {
    rasterizer.draw(list, step: step(at: position), on: canvas)
  }

  package func draw(at position: Double, into frame: FrameBuffer) {
    rasterizer.draw(list, step: step(at: position), into: frame)
  }

  /// For a picture that is drawn only now and then.
  package func pixels(at position: Double) -> [UInt32] {
    let frame = FrameBuffer(size: list.size)
    draw(at: position, into: frame)
    return frame.pixels
  }

  /// Drawing the same position again does not fade the trails again.
  private func step(at position: Double) -> TrailStep {
    let (stamp, beyond) = locate(position)
    defer { if beyond == 0 { lastStamp = stamp } }
    return TrailStep(
      sinceLastStamp: max(0, Double(stamp - (lastStamp ?? stamp)) + beyond), isStamp: beyond == 0)
  }

  /// The last stamp at or before `position`, and how far beyond it that lies, in steps of the grid.
  private func locate(_ position: Double) -> (stamp: Int, beyond: Double) {
    let place = (position - grid.origin) / grid.spacing
    let stamp = (place + 1e-6).rounded(.down)
    return (Int(stamp), place - stamp < 1e-6 ? 0 : place - stamp)
  }
}
