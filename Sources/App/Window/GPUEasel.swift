import PhaseloopBase
import PhaseloopExport
import PhaseloopGL
import PhaseloopGPU
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopRaster
import PhaseloopSDL

/// Draws with OpenGL. Nothing is read back, but for a stream's readers.
final class GPUEasel: Easel {
  let waitsForDisplay: Bool = true
  private let outlet: Outlet
  private let surface: GLSurface
  private let gpu: GPU
  private let smoke: GPUSmoke
  private let filter: GPUFlashFilter?
  private var painter: GPUPainter?
  /// Of the picture that is on its way to the stream.
  private var fetching: Double?
  /// A long wait for the display may be a slow GPU, or a window that is out of sight. After one, the GPU is timed alone.
  private var isHeldUp: Bool = false
  private var finishing: Seconds = 0

  /// Nil for a software driver, unless it `takesSoftware`. Throws unless a test picture comes out right.
  init?(for outlet: Outlet, takesSoftware: Bool) throws {
    var made: Result<(GLSurface, GLContext), any Error> = .failure(Problem.failure("there is no OpenGL"))
    for dialect in GLContext.Dialect.candidates where (try? made.get()) == nil {
      made = Result {
        let surface = try GLSurface(in: outlet.window, isEmbedded: dialect == .embedded)
        GLContext.resettableTwin(dialect).map(surface.adopt)
        return (surface, try GLContext(dialect, owner: surface, lookUp: GLSurface.lookUp))
      }
    }
    let (surface, context) = try made.get()
    guard takesSoftware || !context.isSoftware else { return nil }
    (self.outlet, self.surface) = (outlet, surface)
    gpu = try GPU(checked: context)
    smoke = GPUSmoke(on: gpu)
    filter = try outlet.filters.map { [gpu] _ in
      try GPUFlashFilter(isTransparent: outlet.window.kind.isTransparent, on: gpu)
    }
    try filter?.check()
  }

  /// Only the GPU knows whether it is calming.
  var aftermath: Seconds { filter == nil ? 0 : FlashRule.aftermath }

  /// Tells the processor's filter what has been shown. Throws if the GPU has lost that.
  func handOver() throws {
    if let next = outlet.filters?.window { try filter?.handOver(to: next) }
  }

  func makePainter(size: PixelSize) -> any Painter {
    let made = GPUPainter(size: size, isTransparent: outlet.window.kind.isTransparent, smoke: smoke, on: gpu)
    painter = made
    return made
  }

  func draw(_ list: DrawList, display: DrawList?, step: TrailStep, at position: Double) throws -> Seconds {
    guard let painter else { return 0 }
    if let stream = outlet.stream, let earlier = fetching.take() {
      let frame = stream.freeFrame()
      painter.finishFetching(into: frame)
      outlet.send(frame, at: earlier)
    }
    painter.draw(list, step: step)
    if outlet.stream?.hasReaders == true {
      painter.startFetching()
      fetching = position
    }
    if let display { painter.draw(display: display) }
    if let filter { painter.calm(with: filter, at: position / Double(Tick.rate)) }
    let box = outlet.box
    painter.present(from: box.corner, size: box.size)
    try gpu.context.check()
    finishing = isHeldUp ? Host.timing(gpu.context.finish) : 0
    return finishing
  }

  func present() {
    isHeldUp = finishing + Host.timing(surface.present) > Pacer.longestWait / outlet.window.refreshRate
  }

  /// Draws a picture with both renderers. Each is timed to the end, with no wait for the display.
  func isSlowerThanProcessor(at list: DrawList, pool: WorkerPool) -> Bool {
    func best(_ draw: () -> Void) -> Seconds { (0..<3).map { _ in Host.timing(draw) }.min() ?? 0 }
    let ours = GPUPainter(size: list.size, smoke: GPUSmoke(on: gpu), on: gpu)
    let theirs = Rasterizer(size: list.size, format: .bgra, pool: pool)
    let frame = FrameBuffer(size: list.size)
    let gpuTime = best {
      ours.draw(list, step: .next)
      gpu.context.finish()
    }
    return gpuTime > best { theirs.draw(list, into: frame) }
  }
}
