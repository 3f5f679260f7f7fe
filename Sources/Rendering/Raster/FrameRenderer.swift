import PhaseloopBase
import PhaseloopPosix

/// Draws a run of frames on the processor, and keeps their trails. It knows nothing of what they show.
package final class FrameRenderer {
  /// The picture to stamp or draw next.
  package var list: DrawList
  package private(set) var clock: TrailClock
  private let rasterizer: Rasterizer
  private let pool: WorkerPool
  /// Made when a jam first moves the picture.
  private var flashGuard: FlashGuard?

  package init(
    size: PixelSize, format: PixelFormat, clock: TrailClock, smoke: Smoke = Smoke(), pool: WorkerPool
  ) {
    list = DrawList(size: size)
    rasterizer = Rasterizer(
      size: size, format: format, budget: clock.pacing == .live ? .live : .export, smoke: smoke, pool: pool)
    self.clock = clock
    self.pool = pool
  }

  /// Whether the last picture had to leave something out.
  package var isThinned: Bool { list.isThinned || rasterizer.isThinned }

  package var smoke: Smoke { rasterizer.smoke }

  /// Whether the list is the first to flow, so that its scene needs a past.
  package var needsSmoke: Bool { smoke.isEmpty && list.light.flow?.life ?? 0 > 0 }

  package var smokeOpacity: Float {
    get { rasterizer.smokeOpacity }
    set { rasterizer.smokeOpacity = newValue }
  }

  /// Adds the list to the trails.
  package func stamp(at position: Double) { rasterizer.stamp(list, step: clock.step(to: position)) }

  package func draw(at position: Double, on canvas: Canvas) {
    let step = prepare(at: position)
    rasterizer.draw(list, step: step, on: canvas)
  }

  package func draw(at position: Double, into frame: FrameBuffer) {
    let step = prepare(at: position)
    rasterizer.draw(list, step: step, into: frame)
  }

  /// For a picture that is drawn only now and then.
  package func frame(at position: Double) -> FrameBuffer {
    let frame = FrameBuffer(size: list.size)
    draw(at: position, into: frame)
    return frame
  }

  private func prepare(at position: Double) -> TrailStep {
    if list.jam != nil, flashGuard == nil { flashGuard = FlashGuard(for: list.size, pool: pool) }
    if list.jam != nil || flashGuard?.isVeiling == true { flashGuard?.check(&list, at: position) }
    return clock.step(to: position)
  }
}
