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
  let show = try ShowInput(invocation, library: library)
  let pool = try invocation.workerPool()
  let renderer = try RendererChoice(invocation)
  let size: PixelSize = try invocation.size() ?? PixelSize(width: 1920, height: 1080)
  let isPeak = invocation.text(.at)?.matches("peak") == true
  guard !isPeak || !show.songs.isEmpty else {
    throw Problem.badInput("--at peak: it needs a song; add --audio FILE")
  }
  let start = try isPeak ? nil : invocation.number(.at, in: 0...ShowInput.longest) ?? 0
  // A long sound takes a while, so what can be refused at once is.
  if format.isStill || !output.contains("%"), output != "-" {
    try PendingFile.check(target: output, overwrite: invocation.has(.force))
  }
  let (input, peak) = try show.prepare(with: artwork)
  let soundLength = show.songs.isEmpty ? nil : input.album.length
  if input.gain != nil, soundLength == nil {
    report("warning: --gain acts only on --audio; a take keeps the gain that it was recorded with")
  }

  var job = RenderJob(input, size: size)
  job.isLoop = invocation.has(.loop)
  job.captions = try invocation.captions()
  job.card = show.namesSongs && !job.isLoop ? try library.card(for: input.timeline) : nil
  job.namesSongs = show.namesSongs || show.songs.count > 1
  job.isTransparent = invocation.has(.transparent)
  job.allowsFlashes = invocation.has(.allowFlashes)
  job.shutter = try invocation.number(.shutter, in: 0...1) ?? 0
  guard job.shutter == 0 || format != .svg else {
    throw Problem.badInput("--shutter: an SVG has no motion blur; use .png")
  }
  job.start =
    start ?? peak.map { Tick.seconds(in: Int(($0 * Double(Tick.rate)).rounded(.up))) } ?? 0
  job.rate = try frameRate(invocation, isGIF: format == .video(.gif))
  if let duration = try duration(
    invocation, of: job, soundLength: soundLength, isStill: format.isStill && !job.isLoop && !isSheet)
  {
    guard job.start + duration <= ShowInput.longest else {
      throw Problem.badInput("--at plus --duration is past the limit of 24 hours (86400 s)")
    }
    // A teaser of a song that peaks late starts early enough not to end in silence.
    if isPeak, !format.isStill, let length = soundLength {
      job.start = min(job.start, Tick.seconds(in: Int(max(0, length - duration) * Double(Tick.rate))))
    }
    job.frameCount = Int((duration * job.rate.perSecond).rounded())
    guard job.frameCount > 0 || (format.isStill && !job.isLoop) else {
      throw Problem.badInput(
        "a duration of \(duration.exact) s holds no frame at \(job.rate) frames a second")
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
    report("warning: no caption falls between \(times.lowerBound.brief()) and \(times.upperBound.brief()) s")
  }

  let progress = ProgressBar(isForced: invocation.has(.progress))
  defer { progress.erase() }
  var exporter = Exporter(
    job, to: output, overwrite: invocation.has(.force), artwork: artwork, pool: pool)
  exporter.onNote = { (note: String) in
    progress.erase()
    report(note)
  }
  exporter.limit = try invocation.byteCount(.maxSize).map {
    SizeLimit(bytes: $0, keepsSize: invocation.has(.size), keepsRate: invocation.has(.fps))
  }
  exporter.onProgress = progress.update
  exporter.gpu = format == .svg ? nil : try renderer.headlessGPU()
  guard !isSheet else { return try exporter.writeSheet() }
  if let flashes = try exporter.write(as: format) {
    progress.erase()
    report(flashes)
  }
}

private func frameRate(_ invocation: Invocation, isGIF: Bool) throws -> FrameRate {
  guard let text = invocation.text(.fps) else { return FrameRate(isGIF ? 50 : 60) }
  let asked: FrameRate = try reporting(at: "--fps") { try FrameRate(parsing: text) }
  guard isGIF, asked != asked.nearestForGIF else { return asked }
  report("a GIF cannot hold \(text) frames a second; using \(asked.nearestForGIF.perSecond.brief(2))")
  return asked.nearestForGIF
}

/// Nil for a still that was given none.
private func duration(_ invocation: Invocation, of job: RenderJob, soundLength: Seconds?, isStill: Bool)
  throws -> Seconds?
{
  var given: Seconds? = try invocation.number(.duration, in: 0...ShowInput.longest)
  if let bars = try invocation.number(.bars, in: 0.01...100_000) {
    guard given == nil else { throw Problem.badInput("give either --duration or --bars") }
    given = bars * Beat.perBar * 60 / job.input.timeline.bpm
  }

  if let soundLength, given != nil || isStill, job.start >= soundLength {
    report("warning: --at \(job.start.exact) is past the end of the sound, at \(soundLength.brief()) s")
  }
  guard given == nil, !isStill else { return given }
  guard let length = soundLength ?? job.input.timeline.length else { return usualDuration(of: job) }
  guard job.start < length else {
    throw Problem.badInput("--at \(job.start.exact) is past the end, at \(length.brief()) s; add --duration")
  }
  return length - job.start
}

/// Ten seconds. A loop is as long as its scene says or, with gestures, the nearest whole number of their turns.
private func usualDuration(of job: RenderJob) -> Seconds {
  let timeline = job.input.timeline
  if job.isLoop, let length = timeline.first.scene.loopLength { return length }
  let turn = Double(timeline.first.scene.gestures.turn) * Beat.perBar * 60 / timeline.bpm
  return job.isLoop && turn > 0 ? Variables.repeats(of: turn, inLoop: 10) * turn : 10
}
