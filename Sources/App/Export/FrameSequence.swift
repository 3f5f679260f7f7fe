import PhaseloopBase
import PhaseloopEngine
import PhaseloopGL
import PhaseloopGPU
import PhaseloopPosix
import PhaseloopRaster
import Synchronization

/// One pass through a job's frames, in order.
package final class FrameSequence {
  /// What closing the loop changed.
  package let notes: [String]
  /// What the last frame took: its ticks and geometry, and its pixels.
  package private(set) var times: (geometry: Seconds, drawing: Seconds) = (0, 0)
  private let job: RenderJob
  private let source: any FrameSource
  private let artwork: Sleeve?
  private var card: TitleCard?
  private let renderer: FrameRenderer
  private let gpuPainter: GPUPainter?
  private let pool: WorkerPool
  private var hasStamped: Bool = false
  private lazy var exposure: Exposure = Exposure(size: job.size, isTransparent: job.isTransparent, pool: pool)

  package init(_ job: RenderJob, artwork: (any ArtworkSource)?, pool: WorkerPool, gpu: GPU? = nil) throws {
    self.job = job
    let artwork = artwork.map { Sleeve($0, playing: job.playing) }
    self.artwork = artwork
    card = artwork.flatMap { sleeve in job.card.map { TitleCard($0, artwork: sleeve) } }
    self.pool = pool

    let tracer = MixTracer(artwork: artwork, isTransparent: job.isTransparent, budget: .export, workers: pool)
    if job.isLoop {
      let loop = try ClosedLoop(
        job.input, start: Int(job.startPosition), length: job.rate.position(ofFrame: job.frameCount),
        size: job.size, tracer: tracer)
      source = loop
      notes = loop.notes
    } else {
      source = try Playback(job.input, start: job.start, tracer: tracer)
      notes = []
    }
    gpuPainter = gpu.map {
      GPUPainter(
        size: job.size, isTransparent: job.isTransparent, budget: .export,
        smoke: GPUSmoke(isCoarse: SmokePlanner.isCoarse(for: job.size), on: $0), on: $0)
    }
    let painter: any Painter =
      gpuPainter
      ?? Rasterizer(
        size: job.size, format: job.isTransparent ? .transparent : .rgba, budget: .export,
        smoke: Smoke(for: job.size), pool: pool)
    renderer = FrameRenderer(painter, clock: TrailClock(grid: source.stampGrid, pacing: .exact), pool: pool)
  }

  /// Draws every frame, and hands each to `write` on another thread. Returns where they flash too much, if they do.
  package func stream(
    afterEach: (_ frame: Int) -> Void, write: @escaping @Sendable (_ frame: Int, FrameBuffer) throws -> Void
  ) throws -> FlashCounter.Finding? {
    let counter = Mutex(FlashCounter(rate: job.rate.perSecond, isTransparent: job.isTransparent))

    try FrameQueue.run(
      frameCount: job.frameCount, makeBuffer: { FrameBuffer(size: job.size) },
      draw: { (frame: Int, buffer: FrameBuffer) in
        try drawAhead(of: frame, into: buffer)
        afterEach(frame)
      },
      write: { (frame: Int, buffer: FrameBuffer) in
        counter.withLock { $0.add(buffer) }
        try write(frame, buffer)
      })
    if job.isLoop { counter.withLock { $0.closeLoop() } }
    return counter.withLock { $0.finding }
  }

  package func pixels(ofFrame frame: Int) throws -> [UInt32] {
    let buffer = FrameBuffer(size: job.size)
    try draw(frame: frame, into: buffer)
    return buffer.pixels
  }

  private func position(ofFrame frame: Int) -> Double {
    job.startPosition + job.rate.position(ofFrame: frame)
  }

  /// The picture stays there.
  package func drawOnGPU(frame: Int) throws {
    try draw(at: position(ofFrame: frame)) { gpuPainter?.draw(renderer.list, step: $0) }
  }

  /// A GPU is given the next frame before this one is fetched, so that it never waits.
  private func drawAhead(of frame: Int, into buffer: FrameBuffer) throws {
    guard let gpuPainter, job.shutter == 0 else { return try draw(frame: frame, into: buffer) }
    for next in (frame == 0 ? 0 : frame + 1)..<min(frame + 2, job.frameCount) {
      try drawOnGPU(frame: next)
      gpuPainter.startFetching()
    }
    gpuPainter.finishFetching(into: buffer)
    try gpuPainter.gpu.context.check()
  }

  package func draw(frame: Int, into buffer: FrameBuffer) throws {
    let position = position(ofFrame: frame)
    guard job.shutter > 0 else { return try draw(at: position, into: buffer) }
    var shutter = Shutter(size: job.size)
    var (before, share) = (0.0, 0.0)
    while true {
      try draw(at: position + share * job.shutter * job.rate.position(ofFrame: 1), into: exposure.picture)
      exposure.add(from: (before + share) / 2)
      guard share < 1 else { return exposure.develop(into: buffer) }
      (before, share) = (share, shutter.moment(after: renderer.list, at: share))
      try Interrupt.check()
    }
  }

  private func draw(at position: Double, into buffer: FrameBuffer) throws {
    try draw(at: position) { renderer.painter.draw(renderer.list, step: $0, into: buffer) }
  }

  private func draw(at position: Double, paint: (TrailStep) -> Void) throws {
    let start = Host.now
    for number in renderer.clock.stampsDue(before: position, trailReach: source.trailReach) {
      let stamp = source.stampGrid.position(of: number)
      try source.advance(to: stamp)
      artwork?.caption = job.captions?.text(at: stamp / Double(Tick.rate)) ?? ""
      source.trace(into: &renderer.list)
      openSmoke(at: stamp)
      renderer.stamp(at: stamp)
      if renderer.isThinned { throw tooHeavy(renderer.list, at: position) }
      try Interrupt.check()
    }
    try source.advance(to: position)
    trace(at: position, into: &renderer.list)
    if renderer.clock.isStamp(position) { openSmoke(at: position) }
    let traced = Host.now
    paint(renderer.prepare(at: position))
    try gpuPainter?.gpu.context.check()
    times = (traced - start, Host.now - traced)
    if renderer.isThinned { throw tooHeavy(renderer.list, at: position) }
  }

  /// Gives a scene that begins to flow its past. A run-in that begins later than the show is long enough without one.
  private func openSmoke(at position: Double) {
    defer { hasStamped = true }
    guard renderer.needsSmoke, hasStamped || (position == 0 && !job.isLoop), let past = source.smokePast
    else { return }
    let life = Seconds(renderer.list.light.flow?.life ?? 0)
    renderer.painter.openSmoke { $0.runIn(past, seconds: life, size: job.size, artwork: artwork, pool: pool) }
  }

  /// The first frame's shapes.
  package func drawList() throws -> DrawList {
    var list = DrawList(size: job.size)
    try source.advance(to: job.startPosition)
    trace(at: job.startPosition, into: &list)
    if list.isThinned { throw tooHeavy(list, at: job.startPosition) }
    return list
  }

  private func trace(at position: Double, into list: inout DrawList) {
    let time = position / Double(Tick.rate)
    let age = time - job.startPosition / Double(Tick.rate)
    artwork?.caption = job.captions?.text(at: time) ?? ""
    source.trace(into: &list)
    card?.draw(age: age, over: &list)
    if let artwork { job.captions?.draw(at: time, over: &list, artwork: artwork) }
    list.veil(by: Float(1 - job.fade.gain(at: age, end: job.duration - 1 / job.rate.perSecond)))
  }

  private func tooHeavy(_ list: DrawList, at position: Double) -> Problem {
    let limit =
      list.isThinned
      ? "\(WorkBudget.export.points / 1_000_000) million points"
      : "the pixels that one frame may draw"
    return Problem.badInput(
      "at \((position / Double(Tick.rate)).brief(2)) s and \(job.size), the scene passes the limit of \(limit); "
        + "use fewer copies, echoes or steps, or a smaller --size"
    ).at(job.input.timeline.entries[0].name)
  }
}
