import PhaseloopBase
import PhaseloopEngine
import PhaseloopFrames
import PhaseloopGL
import PhaseloopGPU
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopRaster

/// One pass through a job's frames, in order.
package final class FrameSequence {
  /// What closing the loop changed.
  package let notes: [String]
  /// What the last frame took: its ticks and geometry, and its pixels.
  package private(set) var times: (geometry: Seconds, drawing: Seconds) = (0, 0)
  /// The scene that was traced last: what it was opened by, and its own name.
  private(set) var shown: (name: String, title: String?) = ("", nil)
  private let job: RenderJob
  /// Runs the replay or the loop up to a position.
  private let play: (Double) throws -> Snapshot
  private let trailReach: Seconds
  private let compositor: Compositor
  private let gpuPainter: GPUPainter?
  private let pool: WorkerPool
  private lazy var exposure: Exposure = Exposure(size: job.size, isTransparent: job.isTransparent, pool: pool)

  package init(_ job: RenderJob, artwork: (any ArtworkSource & Sendable)?, pool: WorkerPool, gpu: GPU? = nil)
    throws
  {
    self.job = job
    self.pool = pool
    trailReach = job.input.timeline.trailReach
    var grid = StampGrid()
    if job.isLoop {
      let tracer = MixTracer(
        artwork: artwork.map { Sleeve($0, playing: job.input.album.track(at: job.start).playing) },
        isTransparent: job.isTransparent, budget: .export, workers: pool)
      let loop = try ClosedLoop(
        job.input, start: Int(job.startPosition), length: job.span(ofFrames: job.frameCount),
        size: job.size, tracer: tracer)
      play = loop.advance
      grid = loop.stampGrid
      notes = loop.notes
    } else {
      play = try Playback(job.input, start: job.start).advance
      notes = []
    }
    gpuPainter = gpu.map {
      GPUPainter(
        size: job.size, isTransparent: job.isTransparent, budget: .export,
        smoke: GPUSmoke(isCoarse: SmokePlanner.isCoarse(for: job.size), on: $0), on: $0)
    }
    compositor = Compositor(
      for: .export, artwork: artwork, isTransparent: job.isTransparent, grid: grid, pool: pool)
    (compositor.card, compositor.captions) = (job.card, job.captions)
    compositor.painter =
      gpuPainter
      ?? Rasterizer(
        size: job.size, format: job.isTransparent ? .transparent : .rgba, budget: .export,
        smoke: Smoke(for: job.size), pool: pool)
  }

  /// Draws every frame, lends it to `finish`, and then hands it to `write` on another thread.
  package func stream(
    finish: (_ frame: Int, FrameBuffer) -> Void,
    write: @escaping @Sendable (_ frame: Int, FrameBuffer) throws -> Void
  ) throws {
    try FrameQueue.run(
      frameCount: job.frameCount, makeBuffer: { FrameBuffer(size: job.size) },
      draw: { (frame: Int, buffer: FrameBuffer) in
        try drawAhead(of: frame, into: buffer)
        finish(frame, buffer)
      }, write: write)
  }

  package func pixels(ofFrame frame: Int) throws -> [UInt32] {
    let buffer = FrameBuffer(size: job.size)
    try draw(frame: frame, into: buffer)
    return buffer.pixels
  }

  private func position(ofFrame frame: Int) -> Double {
    job.startPosition + job.span(ofFrames: frame)
  }

  /// The picture stays there.
  package func drawOnGPU(frame: Int) throws {
    try draw(at: position(ofFrame: frame)) { gpuPainter?.draw(compositor.list, step: $0) }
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
      try draw(at: position + share * job.shutter * job.span(ofFrames: 1), into: exposure.picture)
      exposure.add(from: (before + share) / 2)
      guard share < 1 else { return exposure.develop(into: buffer) }
      (before, share) = (share, shutter.moment(after: compositor.list, at: share))
      try Interrupt.check()
    }
  }

  /// One frame's shapes, with no trails or smoke.
  package func drawList(ofFrame frame: Int) throws -> DrawList {
    let position = position(ofFrame: frame)
    compositor.trace(try advance(to: position))
    try finishList(at: position)
    return compositor.list
  }

  private func draw(at position: Double, into buffer: FrameBuffer) throws {
    try draw(at: position) { compositor.painter?.draw(compositor.list, step: $0, into: buffer) }
  }

  private func draw(at position: Double, paint: (TrailStep) -> Void) throws {
    let start = Host.now
    try compositor.compose(at: position, trailReach: trailReach) { (next: Double) in
      try checkWeight(at: position)
      try Interrupt.check()
      return try advance(to: next)
    }
    try finishList(at: position)
    let traced = Host.now
    paint(compositor.prepare(at: position))
    try gpuPainter?.gpu.context.check()
    times = (traced - start, Host.now - traced)
    try checkWeight(at: position)
  }

  private func advance(to position: Double) throws -> Snapshot {
    var snapshot = try play(position)
    shown = (snapshot.name, snapshot.mixer.stage.scene.name)
    let time = position / Double(Tick.rate)
    let track = job.input.album.track(at: time)
    snapshot.playing = track.playing
    snapshot.songTime = time
    snapshot.lyrics = track.lyrics.map { ($0, time - track.start) }
    snapshot.cardAge = min(job.age(at: position), time - track.start)
    return snapshot
  }

  private func finishList(at position: Double) throws {
    try checkWeight(at: position)
    let gain = job.fade.gain(at: job.age(at: position), end: job.duration - 1 / job.rate.perSecond)
    compositor.list.veil(by: Float(1 - gain))
  }

  private func checkWeight(at position: Double) throws {
    guard compositor.isThinned else { return }
    let limit =
      compositor.list.isThinned
      ? "\(WorkBudget.export.points / 1_000_000) million points" : "the pixels that one frame may draw"
    throw Problem.badInput(
      "at \((position / Double(Tick.rate)).brief(2)) s and \(job.size), the scene passes the limit of \(limit); "
        + "use fewer copies, echoes or steps, or a smaller --size"
    ).at(shown.name)
  }
}
