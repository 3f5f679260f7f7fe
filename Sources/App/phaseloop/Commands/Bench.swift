import PhaseloopBase
import PhaseloopBuiltIn
import PhaseloopEngine
import PhaseloopOptions
import PhaseloopPosix
import PhaseloopRaster
import PhaseloopSDL

/// Times each stage of a frame, for the given scenes or all the built-in ones.
func bench(_ invocation: Invocation) throws {
  let artwork = Artwork()
  let library = try invocation.library(checkingWith: artwork)
  let pool = try invocation.workerPool()
  let size: PixelSize = try invocation.size() ?? PixelSize(width: 1920, height: 1080)
  let frames: Int = try invocation.integer(.frames, in: 1...100_000) ?? 120
  let start: Seconds = try invocation.number(.at, in: 0...86_400) ?? 0
  let window: Window? = try? Window(on: Video(), display: 0, size: size, isFullscreen: false)
  let bench = Bench(artwork: artwork, pool: pool, size: size, frames: frames, window: window)
  let columns: [String] = ["tick", "geometry", "raster", "effects", "frame", "present"]
  func row(_ name: String, _ cells: [String]) -> String {
    name.padded(toRight: 14) + cells.map { $0.padded(toLeft: 10) }.joined() + "\n"
  }

  if !invocation.has(.json) {
    let heading: String =
      "\(size), \(pool.threadCount) threads, \(bench.instructionSet); the median of \(frames) frames, in ms (tick in µs)\n"
    try File.standardOutput.write(heading + row("scene", columns))
  }
  for input in invocation.operands.isEmpty ? BuiltIn.sceneNames : invocation.operands {
    let times: [Double?] = try bench.measure(try library.openOperand(input), from: start)
    let members: [JSON.Member] = zip(columns, times).compactMap { (name: String, time: Double?) in
      time.map { JSON.Member(name, JSON($0)) }
    }
    try File.standardOutput.write(
      invocation.has(.json)
        ? JSON(members: [JSON.Member("scene", JSON(input))] + members).compact + "\n"
        : row(Path.stem(of: input), times.map { $0?.fixed(2) ?? "-" }))
  }
}

private struct Bench {
  let artwork: Artwork
  let pool: WorkerPool
  let size: PixelSize
  let frames: Int
  let window: Window?

  var instructionSet: String { makeRasterizer().instructionSet }

  /// A tick in microseconds; then geometry, raster, effects, their sum, and presenting, in milliseconds.
  /// Effects are what glow and trails add to the same frames drawn without them.
  func measure(_ timeline: Timeline, from start: Seconds) throws -> [Double?] {
    let whole: (geometry: Double, drawing: Double, hasEffects: Bool) = try drawFrames(
      timeline, from: start, withEffects: true)
    let plain: Double =
      whole.hasEffects ? try drawFrames(timeline, from: start, withEffects: false).drawing : whole.drawing
    let playback = try Playback(PlaybackInput(timeline), start: 0, tracer: MixTracer(artwork: nil))
    let tick: Double = try milliseconds { try playback.advance(to: 2000) } / 2
    return [
      tick, whole.geometry, plain, max(0, whole.drawing - plain), whole.geometry + whole.drawing,
      try window.map(present),
    ]
  }

  private func drawFrames(_ timeline: Timeline, from start: Seconds, withEffects: Bool) throws -> (
    geometry: Double, drawing: Double, hasEffects: Bool
  ) {
    let playback = try Playback(
      PlaybackInput(timeline), start: start, tracer: MixTracer(artwork: artwork))
    let rasterizer: Rasterizer = makeRasterizer()
    let target = OffscreenCanvas(size: size)
    defer { withExtendedLifetime(target) {} }
    var list = DrawList(size: size)
    var geometry: [Double] = []
    var drawing: [Double] = []
    var hasEffects: Bool = false
    for frame in 0..<frames {
      try Interrupt.check()
      let tick: Int = Tick.count(in: start) + 2 * frame
      try playback.advance(to: Double(tick))
      geometry.append(milliseconds { playback.trace(into: &list) })
      hasEffects = hasEffects || list.glow > 0 || list.trails > 0
      if !withEffects {
        list.glow = 0
        list.trails = 0
      }
      drawing.append(milliseconds { rasterizer.draw(list, on: target.canvas) })
    }
    return (geometry.sorted()[frames / 2], drawing.sorted()[frames / 2], hasEffects)
  }

  private func present(in window: Window) throws -> Double {
    let times: [Double] = try (0..<15).map { _ in
      InputEvent.poll(window, pads: nil) { _ in }
      return try milliseconds {
        try window.draw(size: size) { _, _ in }
        window.present()
      }
    }
    return times.sorted()[times.count / 2]
  }

  private func makeRasterizer() -> Rasterizer { Rasterizer(size: size, format: .bgra, pool: pool) }

  private func milliseconds(_ work: () throws -> Void) rethrows -> Double {
    let start: Double = Host.now
    try work()
    return (Host.now - start) * 1000
  }
}
