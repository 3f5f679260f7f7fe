import PhaseloopBase
import PhaseloopExport
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopRaster
import PhaseloopSDL

/// Draws straight into the window's texture or, where the display is kept apart, into a frame that is copied there.
final class ProcessorEasel: Easel {
  private let smoke: Smoke = Smoke()
  private let outlet: Outlet
  private let surface: PixelSurface
  private let pool: WorkerPool
  private var painter: Rasterizer?
  private var apart: (frame: FrameBuffer, pass: DisplayPass)?

  init(for outlet: Outlet, pool: WorkerPool) throws {
    surface = try PixelSurface(in: outlet.window)
    (self.outlet, self.pool) = (outlet, pool)
  }

  var waitsForDisplay: Bool { surface.isAccelerated }
  var aftermath: Seconds { outlet.filters?.window.isCalming == true ? .infinity : 0 }

  func makePainter(size: PixelSize) -> any Painter {
    let isTransparent = outlet.window.kind.isTransparent
    let made = Rasterizer(
      size: size, format: isTransparent ? .transparent : outlet.keepsDisplayApart ? .rgba : .bgra,
      smoke: smoke, pool: pool)
    if outlet.keepsDisplayApart {
      apart = (FrameBuffer(size: size), DisplayPass(size: size, hasAlpha: isTransparent, pool: pool))
    }
    painter = made
    return made
  }

  func draw(_ list: DrawList, display: DrawList?, step: TrailStep, at position: Double) throws -> Seconds {
    var time: Seconds = 0
    func show(_ paint: (Canvas) -> Void) throws {
      try surface.draw(size: list.size, in: outlet.box) { (pixels, bytesPerRow) in
        let canvas = Canvas(start: pixels, bytesPerRow: bytesPerRow)
        let layout: ShownPicture.Layout = outlet.window.kind.isTransparent ? .premultipliedBGRA : .bgra
        paint(canvas)
        time += Host.timing {
          outlet.filters?.window.calm(
            ShownPicture(canvas, size: list.size, layout: layout), at: position / Double(Tick.rate))
        }
      }
    }
    guard let display, let apart else {
      try show { (canvas: Canvas) in time += Host.timing { painter?.draw(list, step: step, on: canvas) } }
      return time
    }
    let frame = outlet.stream?.freeFrame() ?? apart.frame
    time += Host.timing { painter?.draw(list, step: step, into: frame) }
    outlet.send(frame, at: position)
    if !outlet.window.isHidden { try show { apart.pass.draw(display, over: frame, on: $0) } }
    return time
  }

  func present() { surface.present() }
}
