import PhaseloopArtwork
import PhaseloopBase
import PhaseloopBuiltIn
import PhaseloopEngine
import PhaseloopExport
import PhaseloopOptions
import PhaseloopPosix
import PhaseloopRaster
import PhaseloopSDL
import PhaseloopWindow

/// Times each stage of a frame, for the given scenes or all the built-in ones.
func bench(_ invocation: Invocation) throws {
  let artwork = Artwork()
  var library = try invocation.library(checkingWith: artwork)
  if invocation.operands.isEmpty { library = library.builtIn }
  var plain = library
  plain.overrides += ["glow", "trails"].map { Override(key: $0, text: "0") }
  let pool = try invocation.workerPool()
  let size: PixelSize = try invocation.size() ?? PixelSize(width: 1920, height: 1080)
  let frames: Int = try invocation.integer(.frames, in: 1...100_000) ?? 120
  let start: Seconds = try invocation.number(.at, in: 0...86_400) ?? 0
  let inputs = invocation.operands.isEmpty ? BuiltIn.sceneNames : invocation.operands
  func job(_ timeline: Timeline) -> RenderJob {
    var job = RenderJob(PlaybackInput(timeline), size: size)
    job.start = start
    job.frameCount = frames
    return job
  }
  if let gpu = try invocation.renderer().headlessGPU() {
    let bench = GPUBench(gpu: gpu, artwork: artwork)
    let heading =
      "\(size), \(gpu.context.name); the median of \(frames) frames, in ms of one core; shaded and reads are for each pixel"
    return try tabulate(inputs, heading: heading, columns: GPUBench.columns, asJSON: invocation.has(.json)) {
      try bench.measure(job(try library.openOperand($0)))
    }
  }
  let window: Window? = try? Window(on: Video(), display: 0, size: size, kind: Window.Kind())
  let bench = Bench(artwork: artwork, pool: pool, window: window)
  try tabulate(
    inputs,
    heading:
      "\(size), \(pool.threadCount) threads, \(Rasterizer.instructionSet); the median of \(frames) frames, in ms (tick in µs)",
    columns: ["tick", "geometry", "raster", "effects", "frame", "worst", "present"],
    asJSON: invocation.has(.json)
  ) { try bench.measure(job(try library.openOperand($0)), plain: job(try plain.open($0))) }
}

private func tabulate(
  _ inputs: [String], heading: String, columns: [String], asJSON: Bool, measure: (String) throws -> [Double?]
) throws {
  func row(_ name: String, _ cells: [String]) -> String {
    name.padded(toRight: 14) + cells.map { $0.padded(toLeft: 10) }.joined() + "\n"
  }
  if !asJSON { try File.standardOutput.write(heading + "\n" + row("scene", columns)) }
  for input in inputs {
    let figures = try measure(input)
    let members = zip(columns, figures).compactMap { (name: String, figure: Double?) in
      figure.map { JSON.Member(name, JSON($0)) }
    }
    try File.standardOutput.write(
      asJSON
        ? JSON(members: [JSON.Member("scene", JSON(input))] + members).compact + "\n"
        : row(Path.stem(of: input).inert(), figures.map { $0?.fixed(2) ?? "-" }))
  }
}

private struct Bench {
  let artwork: Artwork
  let pool: WorkerPool
  let window: Window?

  /// A tick in microseconds; then geometry, raster, effects, their sum, the longest such sum, and presenting, in milliseconds.
  /// Effects are what glow and trails add to the `plain` job, which has neither.
  func measure(_ job: RenderJob, plain: RenderJob) throws -> [Double?] {
    let whole = try drawFrames(of: job)
    let raster = min(whole.drawing, try drawFrames(of: plain).drawing)
    let playback = try Playback(job.input)
    let tick = try 1000 * Host.timing { try playback.advance(to: 2000) } / 2
    return [
      tick, whole.geometry, raster, whole.drawing - raster, whole.geometry + whole.drawing, whole.worst,
      try window.map { try present(job.size, in: $0) },
    ]
  }

  /// As an export does, but for writing them.
  private func drawFrames(of job: RenderJob) throws -> (geometry: Double, drawing: Double, worst: Double) {
    let sequence = try FrameSequence(job, artwork: artwork, pool: pool)
    var times: [(geometry: Seconds, drawing: Seconds)] = []
    try sequence.stream(finish: { _, _ in times.append(sequence.times) }, write: { _, _ in })
    let worst = times.dropFirst().map { $0.geometry + $0.drawing }.max() ?? 0
    return (1000 * times.map(\.geometry).median, 1000 * times.map(\.drawing).median, 1000 * worst)
  }

  private func present(_ size: PixelSize, in window: Window) throws -> Double {
    let surface = try PixelSurface(in: window)
    let times: [Double] = try (0..<15).map { _ in
      InputEvent.poll(window, pads: nil) { _ in }
      return try Host.timing {
        try surface.draw(size: size, in: (.zero, window.pixelSize)) { _, _ in }
        surface.present()
      }
    }
    return 1000 * times.median
  }
}

extension [Double] {
  var median: Double { sorted()[count / 2] }
}
