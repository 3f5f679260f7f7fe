import PhaseloopArtwork
import PhaseloopBase
import PhaseloopExport
import PhaseloopGL
import PhaseloopGPU
import PhaseloopPainting
import PhaseloopPosix

/// Measures what the processor still does for a GPU's frame, and counts what the GPU is asked to do.
struct GPUBench {
  static let columns: [String] = [
    "trace", "prepare", "upload", "total", "cpu", "share", "calls", "MB", "shaded", "reads", "gpu",
  ]

  let gpu: GPU
  let artwork: Artwork

  /// `cpu` is the other renderer's time for the same frames. Both run on one thread, so that time is work.
  func measure(_ job: RenderJob) throws -> [Double?] {
    let pool = WorkerPool(threadCount: 1)
    let reference = try FrameSequence(job, artwork: artwork, pool: pool)
    let buffer = FrameBuffer(size: job.size)
    let cpu = try (0..<job.frameCount).map { (frame: Int) in
      try reference.draw(frame: frame, into: buffer)
      return 1000 * (reference.times.geometry + reference.times.drawing)
    }.median

    let sequence = try FrameSequence(job, artwork: artwork, pool: pool, gpu: gpu)
    // A software driver's pixels say nothing of a GPU, and would empty the caches of the work that is being timed.
    if gpu.context.isSoftware { gpu.context.skipPixels() }
    let rows = try (0..<job.frameCount).map { (frame: Int) in
      gpu.context.startCounting()
      try sequence.drawOnGPU(frame: frame)
      let waited = 1000 * Host.timing(gpu.context.finish)
      let load = gpu.context.load
      let times = [sequence.times.geometry, load.preparing, load.uploading].map { 1000 * $0 }
      let total = times.reduce(0, +)
      let shaded = [load.fragments, load.reads].map { $0 / Double(job.size.area) }
      let sent = [Double(load.calls), Double(load.bytes) / 1e6]
      return times + [total, cpu, total / cpu] + sent + shaded + [waited]
    }
    let medians = Self.columns.indices.map { (column: Int) in rows.map { $0[column] }.median }
    return gpu.context.isSoftware ? medians.dropLast() + [nil] : medians
  }
}
