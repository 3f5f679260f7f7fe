import PhaseloopArtwork
import PhaseloopBase
import PhaseloopEngine
import PhaseloopExport
import PhaseloopOptions
import PhaseloopPosix
import PhaseloopStorage
import PhaseloopWindow

func render(_ invocation: Invocation, plot: String? = nil) throws {
  guard let output = invocation.text(.output) else {
    throw Problem.badInput("render needs -o OUT, such as -o picture.png or -o loop.mp4")
  }
  let format = try OutputFormat(path: output, codec: invocation.text(.codec))
  let artwork = Artwork()
  let library = try invocation.library(checkingWith: artwork, plot: plot)
  let isSheet = invocation.has(.sheet)
  guard !isSheet || format == .png else { throw Problem.badInput("--sheet: \(output) must be one .png") }
  guard !isSheet || !invocation.has(.maxSize) else {
    throw Problem.badInput("--max-size cannot go with --sheet")
  }
  let show = try ShowInput(invocation, library: library)
  let pool = try invocation.workerPool()
  let renderer = try invocation.renderer()
  let size: PixelSize = try invocation.size() ?? PixelSize(width: 1920, height: 1080)
  let request = try Excerpt.Request(invocation, hasSong: !show.songs.isEmpty)
  // A long sound takes a while, so what can be refused at once is.
  if format.isStill || !output.contains("%"), output != "-" {
    try PendingFile.check(target: output, overwrite: invocation.has(.force))
  }
  let album = try show.listen(with: artwork)
  let input = show.playback(of: album)
  if input.gain != nil, album == nil {
    warn("--gain acts only on --audio; a take keeps the gain that it was recorded with")
  }

  var job = RenderJob(input, size: size)
  job.isLoop = request.isLoop
  job.captions = try invocation.captions()
  job.card = show.namesSongs && !job.isLoop ? try library.card(for: input.timeline) : nil
  job.namesSongs = show.namesSongs || show.songs.count > 1
  job.isTransparent = invocation.has(.transparent)
  job.allowsFlashes = invocation.has(.allowFlashes)
  job.shutter = try invocation.number(.shutter, in: 0...1) ?? 0
  guard job.shutter == 0 || format != .svg else {
    throw Problem.badInput("--shutter: an SVG has no motion blur; use .png")
  }
  job.rate = try frameRate(invocation, isGIF: format == .video(.gif))
  let isStill = format.isStill && !job.isLoop && !isSheet
  let excerpt = try Excerpt(request, of: input.timeline, album: album, isStill: isStill)
  job.start = excerpt.start
  if let duration = excerpt.duration {
    // With `--at best`, the duration that was given is a limit.
    let most =
      request.start == .best ? request.duration.map { ($0 * job.rate.perSecond + 1e-6).rounded(.down) } : nil
    job.frameCount = Int(min((duration * job.rate.perSecond).rounded(), most ?? .infinity))
    guard job.frameCount > 0 || isStill else {
      throw Problem.badInput(
        "a duration of \(duration.exact) s holds no frame at \(job.rate) frames a second")
    }
    if job.isLoop {
      try job.closeSound(
        length: duration, fit: excerpt.isOnBeat ? .onBeat : request.start == .best ? .flowing : .loose)
      job.input = show.playback(of: album, loop: job.loopTicks)
    }
  }

  if let text = invocation.text(.fade) {
    guard !format.isStill else {
      throw Problem.badInput("--fade is for videos, and \(output) is a still picture")
    }
    job.fade = try reporting(at: "--fade") { try Fade(parsing: text, within: job.duration) }
  }
  let times = job.start..<job.start + job.duration
  if !format.isStill, job.captions?.cues.contains(where: { $0.times.overlaps(times) }) == false {
    warn("no caption falls between \(times.lowerBound.brief()) and \(times.upperBound.brief()) s")
  }

  let progress = ProgressBar(isForced: invocation.has(.progress))
  defer { progress.erase() }
  let exporter = Exporter(
    job, to: output, overwrite: invocation.has(.force), artwork: artwork, pool: pool, showing: progress)
  exporter.limit = try invocation.byteCount(.maxSize).map {
    SizeLimit(bytes: $0, keepsSize: invocation.has(.size), keepsRate: invocation.has(.fps))
  }
  exporter.gpu = format == .svg ? nil : try renderer.headlessGPU()
  try isSheet ? exporter.writeSheet() : exporter.write(as: format)
}

private func frameRate(_ invocation: Invocation, isGIF: Bool) throws -> FrameRate {
  guard let text = invocation.text(.fps) else { return FrameRate(isGIF ? 50 : 60) }
  let asked: FrameRate = try reporting(at: "--fps") { try FrameRate(parsing: text) }
  guard isGIF, asked != asked.nearestForGIF else { return asked }
  report("a GIF cannot hold \(text) frames a second; using \(asked.nearestForGIF.perSecond.brief(2))")
  return asked.nearestForGIF
}
