import PhaseloopBase
import PhaseloopGL
import PhaseloopGPU
import PhaseloopPosix
import PhaseloopRaster
import PhaseloopSDL

/// Draws with OpenGL. Nothing is read back.
final class GPUEasel: Easel {
  let renderer: RendererChoice = .gpu
  let waitsForDisplay: Bool = true
  private let window: Window
  private let surface: GLSurface
  private let gpu: GPU
  private let smoke: GPUSmoke
  private var painter: GPUPainter?

  /// Nil for a software driver, unless it `takesSoftware`. Throws unless a test picture comes out right.
  init?(in window: Window, takesSoftware: Bool) throws {
    var made: Result<(GLSurface, GLContext), any Error> = .failure(Problem.failure("there is no OpenGL"))
    for dialect in GLContext.Dialect.candidates where (try? made.get()) == nil {
      made = Result {
        let surface = try GLSurface(in: window, isEmbedded: dialect == .embedded)
        return (surface, try GLContext(dialect, owner: surface, lookUp: GLSurface.lookUp))
      }
    }
    let (surface, context) = try made.get()
    guard takesSoftware || !context.isSoftware else { return nil }
    (self.window, self.surface) = (window, surface)
    gpu = try GPU(checked: context)
    smoke = GPUSmoke(on: gpu)
  }

  func makePainter(size: PixelSize) -> any Painter {
    let made = GPUPainter(size: size, smoke: smoke, on: gpu)
    painter = made
    return made
  }

  func draw(_ list: DrawList, step: TrailStep) throws -> Seconds {
    painter?.draw(list, step: step)
    painter?.present(from: .zero, size: window.pixelSize)
    try gpu.context.check()
    return 0
  }

  func present() { surface.present() }

  /// Draws a picture with both renderers. Each is timed to the end, with no wait for the display.
  func isSlowerThanProcessor(at list: DrawList, pool: WorkerPool) -> Bool {
    func best(_ draw: () -> Void) -> Seconds {
      (0..<3).map { _ in
        let start = Host.now
        draw()
        return Host.now - start
      }.min() ?? 0
    }
    let ours = GPUPainter(size: list.size, smoke: GPUSmoke(on: gpu), on: gpu)
    let (theirs, frame) = (
      Rasterizer(size: list.size, format: .bgra, pool: pool), FrameBuffer(size: list.size)
    )
    let gpuTime = best {
      ours.draw(list, step: .next)
      gpu.context.finish()
    }
    return gpuTime > best { theirs.draw(list, into: frame) }
  }
}
