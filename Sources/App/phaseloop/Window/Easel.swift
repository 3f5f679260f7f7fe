import PhaseloopBase
import PhaseloopRaster

/// A way to get pictures into the window: drawn by the processor, or by the GPU.
protocol Easel: AnyObject {
  var renderer: RendererChoice { get }
  /// Whether presenting may wait for the display.
  var waitsForDisplay: Bool { get }

  /// All that follows is drawn by a new painter, which takes over the last one's smoke.
  func makePainter(size: PixelSize) -> any Painter
  /// Returns the time that it spent on pixels.
  func draw(_ list: DrawList, step: TrailStep) throws -> Seconds
  func present()
}
