import PhaseloopBase
import Posix
import Synchronization

/// Writes a job to a file. Until all of it is done the target is untouched, and a failure leaves nothing.
package struct Exporter {
  private let job: RenderJob
  private let path: String
  private let overwrite: Bool
  private let artwork: (any ArtworkSource)?
  private let pool: WorkerPool
  private var flashes: FlashCounter.Finding?
  /// Told what closing the loop changed.
  package var onNotes: ([String]) -> Void = { _ in }
  /// Told the share of the work that is done.
  package var onProgress: (Double) -> Void = { _ in }

  package init(
    _ job: RenderJob, to path: String, overwrite: Bool, artwork: (any ArtworkSource)?, pool: WorkerPool
  ) {
    self.job = job
    self.path = path
    self.overwrite = overwrite
    self.artwork = artwork
    self.pool = pool
  }

  /// Returns where the frames flash too much, if they do.
  package mutating func write(as format: OutputFormat) throws -> FlashCounter.Finding? {
    try format.check(size: job.size, isTransparent: job.isTransparent)
    switch format {
    case .png, .svg: try writeStill(asSVG: format == .svg)
    case .raw:
      guard !File.standardOutput.isTerminal else {
        throw Problem.badInput("-o -: raw frames are not for a terminal; pipe them somewhere")
      }
      try stream(try firstPass()) { try File.standardOutput.write($1) }
    case .sequence(let pattern): try writeSequence(pattern)
    case .video(let codec): try writeVideo(codec)
    }
    return flashes
  }

  private func firstPass() throws -> FrameSequence {
    let sequence = try FrameSequence(job, artwork: artwork, pool: pool)
    onNotes(sequence.notes)
    return sequence
  }

  private mutating func stream(
    _ sequence: FrameSequence, progress: ClosedRange<Double> = 0...1,
    to write: @escaping @Sendable (Int, [UInt32]) throws -> Void
  ) throws {
    // It counts on the writer's thread, beside the drawing.
    let counter = Mutex(FlashCounter(size: job.size, rate: job.rate, isTransparent: job.isTransparent))
    try FrameQueue.run(
      frameCount: job.frameCount,
      draw: { (frame: Int, pixels: inout [UInt32]) in
        try sequence.draw(frame: frame, into: &pixels)

        onProgress(progress.lowerBound + progress.span * Double(frame + 1) / Double(job.frameCount))
      },
      write: { (frame: Int, pixels: [UInt32]) in
        counter.withLock { $0.add(pixels) }
        try write(frame, pixels)
      })
    if job.isLoop { counter.withLock { $0.closeLoop() } }
    flashes = counter.withLock { $0.finding }
  }

  private func writeStill(asSVG: Bool) throws {
    try PendingFile.check(target: path, overwrite: overwrite)
    let sequence: FrameSequence = try firstPass()
    var pixels: [UInt32] = []
    if !asSVG { try sequence.draw(frame: 0, into: &pixels) }
    let title: String? = job.input.timeline.entries[0].scene.name
    let bytes: [UInt8] =
      try asSVG
      ? SVG.encode(sequence.drawList(), title: title, isTransparent: job.isTransparent)
      : PNG.encode(pixels, size: job.size, hasAlpha: job.isTransparent)
    try Interrupt.check()
    try PendingFile.write(bytes, to: path, overwrite: overwrite)
  }

  private mutating func writeSequence(_ pattern: FramePattern) throws {
    for frame in 0..<job.frameCount {
      try PendingFile.check(target: pattern.path(ofFrame: frame), overwrite: overwrite)
    }
    // Emptied on the way out, which removes what was not committed even if the writer is still at work.
    let written: Mutex<[PendingFile]?> = Mutex([])
    defer { written.withLock { $0 = nil } }
    try stream(try firstPass()) { [job, overwrite] (frame: Int, pixels: [UInt32]) in
      let bytes: [UInt8] = try PNG.encode(pixels, size: job.size, hasAlpha: job.isTransparent)
      try written.withLock { (files: inout [PendingFile]?) in
        guard files != nil else { return }
        let file = try PendingFile(target: pattern.path(ofFrame: frame), overwrite: overwrite)
        try file.create().write(bytes)
        files?.append(file)
      }
    }
    for file in written.withLock({ $0 ?? [] }) { try file.commit() }
  }

  private mutating func writeVideo(_ codec: VideoCodec) throws {
    let file = try PendingFile(target: path, overwrite: overwrite)
    func encode(
      _ sequence: FrameSequence, progress: ClosedRange<Double>, sound: Encoder.SoundFeed? = nil,
      _ arguments: [String]
    ) throws {
      try Encoder.run(size: job.size, rate: job.rate, sound: sound, arguments: arguments) {
        (write: @escaping @Sendable ([UInt32]) throws -> Void) in
        try stream(sequence, progress: progress) { try write($1) }
      }
    }
    let encoders = Encoders()
    let encoder = try reporting(at: path) { try encoders.picture(for: codec) }
    // "file:" keeps a colon or a leading dash in the name from meaning anything to ffmpeg.
    let output: [String] =
      codec.pictureArguments(for: job, encoder: encoder) + ["file:" + file.temporaryPath]

    try reporting(at: path) {
      if codec == .gif {
        // Choosing the palette in the same pass would hold every frame in memory, so they are drawn twice.
        let palette = try PendingFile(target: path, overwrite: overwrite)
        let choose: [String] = [
          "-vf", "palettegen", "-c:v", "png", "-f", "image2pipe", "file:" + palette.temporaryPath,
        ]
        try encode(try firstPass(), progress: 0...0.4, choose)
        try encode(
          try FrameSequence(job, artwork: artwork, pool: pool), progress: 0.4...1,
          ["-f", "png_pipe", "-i", "file:" + palette.temporaryPath] + output)
        withExtendedLifetime(palette) {}
      } else if job.input.hasSound, let soundArguments = codec.soundArguments(for: job, encoders: encoders) {
        try encode(
          try firstPass(), progress: 0...1, sound: { [job] in try job.writeSound(to: $0) },
          soundArguments + output)
      } else {
        try encode(try firstPass(), progress: 0...1, output)
      }
    }
    try file.commit()
  }
}
