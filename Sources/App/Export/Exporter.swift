import PhaseloopBase
import PhaseloopGPU
import PhaseloopImages
import PhaseloopPainting
import PhaseloopPosix
import Synchronization

/// Writes a job to a file. Until all of it is done the target is untouched, and a failure leaves nothing.
package final class Exporter {
  var job: RenderJob
  let path: String
  let overwrite: Bool
  let artwork: any ArtworkSource & Sendable
  let pool: WorkerPool
  let bar: ProgressBar
  /// What to say of the flashes in the frames that were streamed last.
  var flashes: String?
  private var hasToldOfLoop: Bool = false
  package var limit: SizeLimit?
  /// Nil to draw on the processor.
  package var gpu: GPU?

  package init(
    _ job: RenderJob, to path: String, overwrite: Bool, artwork: any ArtworkSource & Sendable,
    pool: WorkerPool, showing bar: ProgressBar
  ) {
    self.job = job
    self.path = path
    self.overwrite = overwrite
    self.artwork = artwork
    self.pool = pool
    self.bar = bar
  }

  package func write(as format: OutputFormat) throws {
    try format.check(size: job.size, isTransparent: job.isTransparent)
    guard limit == nil || [.video(.h264), .video(.vp9), .video(.gif)].contains(format) else {
      throw Problem.badInput("--max-size is for MP4, WebM and GIF files, and \(path) is not one")
    }
    switch format {
    case .png:
      try save(PNG.encode(newSequence().pixels(ofFrame: 0), size: job.size, hasAlpha: job.isTransparent))
    case .svg:
      let sequence = try newSequence()
      let text = try SVG.encode(
        sequence.drawList(ofFrame: 0), title: sequence.shown.title, isTransparent: job.isTransparent,
        embed: PNG.address)
      try save(Array(text.utf8))
    case .raw:
      guard !File.standardOutput.isTerminal else {
        throw Problem.badInput("-o -: raw frames are not for a terminal; pipe them somewhere")
      }
      try stream(try newSequence()) { try $1.write(to: .standardOutput) }
    case .sequence(let pattern): try writeSequence(pattern)
    case .video(let codec): try writeVideo(codec)
    }
    if let flashes { note(flashes) }
  }

  func note(_ news: String) {
    bar.erase()
    report(news)
  }

  func newSequence() throws -> FrameSequence {
    let sequence = try FrameSequence(job, artwork: artwork, pool: pool, gpu: gpu)
    for change in sequence.notes where !hasToldOfLoop { note("to close the loop, \(change)") }
    hasToldOfLoop = true
    return sequence
  }

  func stream(
    _ sequence: FrameSequence, progress: ClosedRange<Double> = 0...1,
    to write: @escaping @Sendable (Int, FrameBuffer) throws -> Void
  ) throws {
    var watch = try FlashWatch(job, pool: pool, newSequence: newSequence)
    try sequence.stream(
      finish: { (frame: Int, buffer: FrameBuffer) in
        watch.see(buffer, frame: frame)
        bar.update(progress.lowerBound + progress.span * Double(frame + 1) / Double(job.frameCount))
      }, write: write)
    flashes = try watch.report()
  }

  func save(_ bytes: [UInt8]) throws {
    try Interrupt.check()
    try PendingFile.write(bytes, to: path, overwrite: overwrite)
  }

  private func writeSequence(_ pattern: FramePattern) throws {
    for frame in 0..<job.frameCount {
      try PendingFile.check(target: pattern.path(ofFrame: frame), overwrite: overwrite)
    }
    // Emptied on the way out, which removes what was not committed even if the writer is still at work.
    let written: Mutex<[PendingFile]?> = Mutex([])
    defer { written.withLock { $0 = nil } }
    try stream(try newSequence()) { [job, overwrite] (frame: Int, buffer: FrameBuffer) in
      let bytes: [UInt8] = try PNG.encode(buffer.pixels, size: job.size, hasAlpha: job.isTransparent)
      try written.withLock { (files: inout [PendingFile]?) in
        guard files != nil else { return }
        let file = try PendingFile(target: pattern.path(ofFrame: frame), overwrite: overwrite)
        try file.create().write(bytes)
        files?.append(file)
      }
    }
    for file in written.withLock({ $0 ?? [] }) { try file.commit() }
  }
}
