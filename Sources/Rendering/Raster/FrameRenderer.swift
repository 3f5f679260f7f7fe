import Drawing
import GameLoop
import Posix
import Raster
import Show

/// Takes a performance from time to pixels. The window, export and the benchmark all draw through this.
package final class FrameRenderer {
  /// The picture that `draw` will draw. A display may add to it.
  package var list: DrawList
  package let rasterizer: Rasterizer
  /// The most stamps to make between two frames. Live play would rather thin its trails than fall behind.
  package var mostStamps: Int = .max
  private var lastStamp: Int?
  private var step: TrailStep = .next

  package init(size: PixelSize, format: PixelFormat, pool: WorkerPool) {
    list = DrawList(size: size)
    rasterizer = Rasterizer(size: size, format: format, pool: pool)
  }

  /// Paints the picture at `position`, after stamping into the trails whatever came since the last one.
  /// The first call runs the trails in.
  package func prepare(_ source: any FrameSource, at position: Double) throws {
    let grid: StampGrid = source.stampGrid
    let place: Double = (position - grid.origin) / grid.spacing
    let index = Int((place + 1e-6).rounded(.down))
    let isOnGrid: Bool = place - Double(index) < 1e-6
    let end: Int = isOnGrid ? index : index + 1
    // An older stamp would have faded by now.
    let reach: Int =
      source.trailReach > 0 ? Int(source.trailReach * Double(Tick.rate) / grid.spacing) + 2 : 0
    let earliest: Int = max(
      end - min(reach, mostStamps), lastStamp.map { $0 + 1 } ?? (grid.hasPast ? .min : 0))
    for stamp in stride(from: earliest, to: end, by: 1) {
      try source.paint(at: grid.origin + Double(stamp) * grid.spacing, into: &list)
      rasterizer.stamp(
        list, step: TrailStep(sinceLastStamp: Double(stamp - (lastStamp ?? stamp)), isStamp: true))
      lastStamp = stamp
      if mostStamps == .max { try Interrupt.check() }
    }
    try source.paint(at: position, into: &list)
    step = TrailStep(
      sinceLastStamp: max(0, (isOnGrid ? Double(index) : place) - Double(lastStamp ?? index)),
      isStamp: isOnGrid)
    if isOnGrid { lastStamp = index }
  }

  package func draw(on canvas: Canvas) { rasterizer.draw(list, step: takeStep(), on: canvas) }

  package func draw(into pixels: inout [UInt32]) { rasterizer.draw(list, step: takeStep(), into: &pixels) }

  /// Drawing the same picture again must not fade its trails again.
  private func takeStep() -> TrailStep {
    defer { if step.isStamp { step = TrailStep(sinceLastStamp: 0, isStamp: false) } }
    return step
  }
}
