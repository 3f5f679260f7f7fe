import PhaseloopBase
import PhaseloopGL
import PhaseloopPosix
import PhaseloopRaster
import PhaseloopSDL

/// Draws the window's pictures with the better renderer, and leaves one alone once it has stopped changing.
final class Screen {
  /// A race between the renderers costs a few frames, so it is run no more often than this.
  private static let racePause: Seconds = 60

  var needsRedraw: Bool = true
  /// The share of the window's width and height that is drawn. It is stretched over the rest.
  var scale: Double = 1
  /// What the processor spent on the last frame's pixels.
  private(set) var drawingTime: Seconds = 0
  /// Why the GPU is not used, until that has been said.
  var news: String?
  /// The on-screen display, where it is not drawn with the picture.
  private var display: DrawList?
  let outlet: Outlet
  private let choice: RendererChoice
  private let pool: WorkerPool
  /// Nil only between two, since a window can have one at a time.
  private var easel: (any Easel)?
  private var renderer: FrameRenderer?
  private var lastRace: Seconds = -.infinity
  /// Of what is on screen: its light, and for how many frames it has not changed.
  private var light: Light = Light()
  private var stillFrames: Int = 0

  /// Whether a window should be opened for OpenGL. Without a device, that would only load a software driver.
  static func triesGPU(_ choice: RendererChoice, on video: Video) -> Bool {
    choice == .gpu || choice == .auto && (video.hasGPU || GLContext.Dialect.asked != nil)
  }

  init(for outlet: Outlet, on video: Video, choice: RendererChoice, pool: WorkerPool) throws {
    (self.outlet, self.choice, self.pool) = (outlet, choice, pool)
    display = outlet.keepsDisplayApart ? DrawList(size: outlet.window.pixelSize) : nil
    do {
      if Self.triesGPU(choice, on: video) {
        easel = try GPUEasel(for: outlet, takesSoftware: choice == .gpu || GLContext.Dialect.asked != nil)
      }
    } catch {
      try leaveGPU(because: "\(error)")
    }
    if easel == nil { easel = try ProcessorEasel(for: outlet, pool: pool) }
  }

  var isOnGPU: Bool { easel?.renderer == .gpu }
  var waitsForDisplay: Bool { easel?.waitsForDisplay == true }
  /// How long the trails of the picture on screen are.
  var trails: Seconds { Seconds(light.trails) }

  var size: PixelSize {
    if let stream = outlet.stream { return stream.size }
    let whole = outlet.window.pixelSize
    return PixelSize(
      width: max(1, Int(Double(whole.width) * scale)), height: max(1, Int(Double(whole.height) * scale)))
  }

  /// The picture's pixel that lies at one of the window's.
  func place(of pixel: SIMD2<Double>) -> SIMD2<Double> {
    let box = outlet.box
    return (pixel - SIMD2(box.corner)) * Double(size.width) / Double(box.size.width)
  }

  /// Lends `draw` the list that the on-screen display goes into.
  func addDisplay(_ draw: (inout DrawList) -> Void) {
    guard let renderer else { return }
    guard var own = display.take() else { return draw(&renderer.list) }
    // The frame after its last must be drawn too.
    needsRedraw = needsRedraw || !own.items.isEmpty
    own.reset(size: renderer.list.size)
    draw(&own)
    needsRedraw = needsRedraw || !own.items.isEmpty
    display = own
  }

  /// One for the size that is drawn at now.
  func fittedRenderer() throws -> FrameRenderer {
    if let renderer, renderer.list.size == size { return renderer }
    let easel = try easel ?? ProcessorEasel(for: outlet, pool: pool)
    let made = FrameRenderer(easel.makePainter(size: size), clock: TrailClock(pacing: .live), pool: pool)
    (self.easel, renderer) = (easel, made)
    return made
  }

  /// Draws the renderer's list. Returns false if that is on screen already, and its trails and smoke have settled.
  func draw(at position: Double, refreshRate: Double) throws -> Bool {
    drawingTime = 0
    guard let renderer, let easel else { return false }

    // A stream's readers need every frame, even of a still picture.
    if needsRedraw || outlet.stream != nil || renderer.isVeiling || renderer.list != renderer.previous {
      light = renderer.list.light
      stillFrames = 0
      needsRedraw = false
    } else {
      stillFrames += 1
      let settling = max(
        trails, Seconds(light.flow.map { $0.pace > 0 ? 2 * $0.life / $0.pace : 0 } ?? 0))
      guard Double(stillFrames) <= settling * refreshRate * 1.1 else { return false }
    }
    do {
      let step = renderer.prepare(at: position)
      drawingTime = try easel.draw(renderer.list, display: display, step: step, at: position)
      return true
    } catch  where isOnGPU {
      try leaveGPU(because: "\(error)")
      return false
    }
  }

  func present() { if !outlet.window.isHidden { easel?.present() } }

  /// For when frames come late. Returns whether the processor has taken over, as the faster of the two.
  func raceRenderers() throws -> Bool {
    guard choice == .auto, Host.now - lastRace > Self.racePause else { return false }
    lastRace = Host.now
    guard let renderer, (easel as? GPUEasel)?.isSlowerThanProcessor(at: renderer.previous, pool: pool) == true
    else { return false }
    try leaveGPU(because: "the GPU is slower here")
    return true
  }

  /// For a picture that is to be drawn again at the window's full size. Nil if it is to be taken as it is.
  func copySmoke() -> Smoke? {
    guard scale != 1, !outlet.keepsDisplayApart, let smoke = (easel as? ProcessorEasel)?.smoke else {
      return nil
    }
    let copy = Smoke()
    copy.take(from: smoke)
    return copy
  }

  /// The renderer's list, drawn apart from the window.
  func capture(at position: Double) throws -> Snapshot {
    let renderer = try fittedRenderer()
    return .drawn(renderer.frame(at: position), format: renderer.painter.format)
  }

  /// The processor's easel is made with the next frame, when nothing holds the context any more.
  private func leaveGPU(because reason: String) throws {
    guard choice == .auto else { throw Problem.failure("--renderer gpu: \(reason)") }
    news = "\(reason), so the processor draws instead"
    (easel, renderer, needsRedraw) = (nil, nil, true)
  }
}
