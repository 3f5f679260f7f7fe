import PhaseloopBase
import PhaseloopEngine
import PhaseloopExport
import PhaseloopGL
import PhaseloopGPU
import PhaseloopPosix

/// Measures what the processor still does for a GPU's frame, and counts what the GPU is asked to do.
struct GPUBench {
  static let columns: [String] = [
    "trace", "prepare", "upload", "total", "cpu", "share", "calls", "MB", "shaded", "reads",
  ]

  let gpu: GPU
  let artwork: Artwork
  let size: PixelSize
  let frames: Int

  /// `cpu` is the other renderer's time for the same frames. Both run on one thread, so that time is work.
  func measure(_ timeline: Timeline, from start: Seconds) throws -> [Double] {
    var job = RenderJob(PlaybackInput(timeline), size: size)
    job.start = start
    job.frameCount = frames
    let pool = WorkerPool(threadCount: 1)
    let reference = try FrameSequence(job, artwork: artwork, pool: pool)
    var wholes: [Double] = []
    _ = try reference.stream(
      afterEach: { _ in wholes.append(1000 * (reference.times.geometry + reference.times.drawing)) },
      write: { _, _ in })
    let cpu = wholes.sorted()[frames / 2]

    let sequence = try FrameSequence(job, artwork: artwork, pool: pool, gpu: gpu)
    // Each frame is fetched before the next, so that no upload waits for a software driver to finish drawing.
    let rows = try (0..<frames).map { (frame: Int) in
      gpu.startCounting()
      _ = try sequence.pixels(ofFrame: frame)
      let times = [sequence.times.geometry, gpu.work.preparing, gpu.context.load.uploading].map { 1000 * $0 }
      let total = times.reduce(0, +)
      let counts = [Double(gpu.context.load.calls), Double(gpu.context.load.bytes) / 1e6]
      return times + [total, cpu, total / cpu] + counts
        + [gpu.work.fragments, gpu.work.reads].map { $0 / Double(size.area) }
    }
    return Self.columns.indices.map { (column: Int) in rows.map { $0[column] }.sorted()[frames / 2] }
  }
}
