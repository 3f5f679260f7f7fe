import PhaseloopBase
import PhaseloopPosix
import PhaseloopRaster
import PhaseloopSDL

/// Draws straight into the window's texture.
final class ProcessorEasel: Easel {
  let renderer: RendererChoice = .cpu
  let smoke: Smoke = Smoke()
  private let surface: PixelSurface
  private let pool: WorkerPool
  private var painter: Rasterizer?

  init(in window: Window, pool: WorkerPool) throws {
    surface = try PixelSurface(in: window)
    self.pool = pool
  }

  var waitsForDisplay: Bool { surface.isAccelerated }

  func makePainter(size: PixelSize) -> any Painter {
    let made = Rasterizer(size: size, format: .bgra, smoke: smoke, pool: pool)
    painter = made
    return made
  }

  func draw(_ list: DrawList, step: TrailStep) throws -> Seconds {
    var time: Seconds = 0
    try surface.draw(size: list.size) {
      let start = Host.now
      painter?.draw(list, step: step, on: Canvas(start: $0, bytesPerRow: $1))
      time = Host.now - start
    }
    return time
  }

  func present() { surface.present() }
}
