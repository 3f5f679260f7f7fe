import PhaseloopBase
import PhaseloopExport
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopRaster
import PhaseloopSDL

/// A way to get pictures into the window: drawn by the processor, or by the GPU.
protocol Easel: AnyObject {
  /// Whether presenting may wait for the display.
  var waitsForDisplay: Bool { get }

  /// For how long a picture that has stopped changing must still be drawn, until its calming has let go.
  var aftermath: Seconds { get }

  /// All that follows is drawn by a new painter, which takes over the last one's smoke.
  func makePainter(size: PixelSize) -> any Painter
  /// `display` is the on-screen display, where that is not part of the list. Returns the time that it spent on pixels.
  func draw(_ list: DrawList, display: DrawList?, step: TrailStep, at position: Double) throws -> Seconds
  func present()
}

/// Where the pictures go.
struct Outlet {
  let window: Window
  let stream: FrameStream?
  /// One each, since the window also shows the on-screen display. Nil where flashes are allowed.
  let filters: (window: FlashFilter, stream: FlashFilter)?

  init(window: Window, stream: FrameStream?, allowsFlashes: Bool, pool: WorkerPool) {
    func filter() -> FlashFilter { FlashFilter(isTransparent: window.kind.isTransparent, pool: pool) }
    (self.window, self.stream, filters) = (window, stream, allowsFlashes ? nil : (filter(), filter()))
  }

  /// Calms the frame, in place, and gives it to the stream.
  func send(_ frame: FrameBuffer, at position: Double) {
    guard let stream else { return }
    filters?.stream.calm(
      ShownPicture(frame, isTransparent: window.kind.isTransparent), at: stream.time(at: position))
    stream.send(frame, at: position)
  }

  /// Whether each picture is finished before the on-screen display is laid over it.
  var keepsDisplayApart: Bool { stream != nil || window.kind.isTransparent }

  /// Where in the window the picture lies. A stream's keeps its shape, with bars beside it.
  var box: (corner: SIMD2<Int>, size: PixelSize) {
    let whole = window.pixelSize
    guard let own = stream?.size else { return (.zero, whole) }
    let size = PixelSize(nearest: own.sides * (whole.sides / own.sides).min())
    return (SIMD2(whole.width - size.width, whole.height - size.height) / 2, size)
  }
}
