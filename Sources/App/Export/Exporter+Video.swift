import PhaseloopBase
import PhaseloopPosix

extension Exporter {
  func writeVideo(_ codec: VideoCodec) throws {
    try PendingFile.check(target: path, overwrite: overwrite)
    job.isGIF = codec == .gif
    let file = try reporting(at: path) {
      if let limit { return try encode(codec, under: limit) }
      return try encode(codec, SizeLimit.Plan(size: job.size, rate: job.rate))
    }
    try file.commit()
    if isPrivate(codec) { note("the video has a private take's sound, so only you can read it") }
  }

  private func isPrivate(_ codec: VideoCodec) -> Bool { codec != .gif && job.input.hasPrivateSound }

  /// The last of some attempts that fits, which is the one that gave up least.
  private func encode(_ codec: VideoCodec, under limit: SizeLimit) throws -> PendingFile {
    let asked = job
    var search = SizeSearch(startingAt: limit.firstEffort(for: asked, as: codec), isStepped: codec == .gif)
    var tried: [(plan: SizeLimit.Plan, bytes: Int)] = []
    var best: (file: PendingFile, plan: SizeLimit.Plan, flashes: String?)?
    while let effort = search.effort, let plan = limit.plan(effort: effort, for: asked, as: codec) {
      if let known = tried.first(where: { $0.plan == plan }) {
        search.note(share: Double(known.bytes) / Double(limit.bytes))
        continue
      }
      job.size = plan.size
      job.rate = plan.rate
      job.frameCount = max(1, Int((asked.duration * plan.rate.perSecond).rounded()))
      let file = try encode(codec, plan)
      let bytes = FileStatus(file.temporaryPath)?.size ?? .max
      if bytes <= limit.bytes { best = (file, plan, flashes) }
      tried.append((plan, bytes))
      search.note(share: Double(bytes) / Double(limit.bytes))
    }
    guard let best else {
      let least = tried.map(\.bytes).min().map { " (the least was \($0))" } ?? ""
      throw Problem.badInput(
        "--max-size: \(asked.duration.brief(1)) s of this does not fit in \(limit.bytes) bytes\(least); "
          + "allow more, or use a shorter --duration, a smaller --size or a lower --fps")
    }
    if codec == .gif, best.plan != SizeLimit.Plan(size: asked.size, rate: asked.rate) {
      note(
        "to fit, the GIF is \(best.plan.size), with \(best.plan.colors) colours and "
          + "\(best.plan.rate.perSecond.brief(2)) frames a second")
    }
    flashes = best.flashes
    return best.file
  }

  private func encode(_ codec: VideoCodec, _ plan: SizeLimit.Plan) throws -> PendingFile {
    let file = try PendingFile(target: path, overwrite: overwrite, isPrivate: isPrivate(codec))
    try file.create()
    // "file:" keeps a colon or a leading dash in the name from meaning anything to ffmpeg.
    let output =
      try codec.pictureArguments(for: job, bitRate: plan.pictureRate) + ["file:" + file.temporaryPath]
    if codec == .gif {
      // Choosing the palette in the same pass would hold every frame in memory, so they are drawn twice.
      let palette = try PendingFile(target: path, overwrite: overwrite)
      let name = "file:" + palette.temporaryPath
      try run(
        ["-vf", "palettegen=max_colors=\(plan.colors)", "-c:v", "png", "-f", "image2pipe", name],
        progress: 0...0.4)
      try run(["-f", "png_pipe", "-i", name] + output, progress: 0.4...1)
      withExtendedLifetime(palette) {}
    } else if job.input.hasSound {
      let sound = codec.soundArguments(for: job, bitRate: plan.soundRate)
      let tags = VideoTags(job)
      let chapters = try tags.chapters.map { (text: String) in
        let list = try PendingFile(target: path, overwrite: overwrite)
        try list.create().write(text)
        return list
      }
      let input = chapters.map {
        ["-f", "ffmetadata", "-i", "file:" + $0.temporaryPath, "-map_chapters", "2"]
      }
      try run((input ?? []) + tags.arguments + sound + output, progress: 0...1) { [job] in
        try job.writeSound(to: $0, lead: codec.soundLead(for: job))
      }
      withExtendedLifetime(chapters) {}
    } else {
      try run(output, progress: 0...1)
    }
    return file
  }

  private func run(_ arguments: [String], progress: ClosedRange<Double>, sound: Encoder.SoundFeed? = nil)
    throws
  {
    let sequence = try newSequence()
    let encoder = try Encoder(size: job.size, rate: job.rate, sound: sound, arguments: arguments)
    defer { encoder.stop() }
    try stream(sequence, progress: progress) { try encoder.write($1) }
    try encoder.finish()
  }
}
