import PhaseloopBase
import PhaseloopExport
import PhaseloopFrames
import PhaseloopGL
import PhaseloopPosix
import PhaseloopSDL
import PhaseloopX11

/// Draws the window's pictures with the better renderer, and leaves one alone once it has stopped changing.
package final class Screen {
  /// For a wallpaper.
  package var cover: CoverWatch?
  /// The share of the window's width and height that is drawn. It is stretched over the rest.
  var scale: Double = 1
  /// What the processor spent on the last frame's pixels.
  private(set) var drawingTime: Seconds = 0
  /// Why the GPU is not used, until that has been said.
  var news: String?
  /// The on-screen display, where it is not drawn with the picture.
  private var display: DrawList?
  /// As it was last seen, which outlasts the display.
  private(set) var windowSize: PixelSize
  let pool: WorkerPool
  private let outlet: Outlet
  private let choice: RendererChoice
  /// Nil only between two, since a window can have one at a time.
  private var easel: (any Easel)?
  private var needsRedraw: Bool = true
  /// For how long what is on screen has not changed.
  private var stillFrames: Int = 0
  /// If a GPU takes with it what it showed, nothing new is shown for a second, after which that no longer counts.
  private var pauseEnd: Seconds = 0

  package init(
    in window: Window, stream: FrameStream?, choice: RendererChoice, allowsFlashes: Bool, pool: WorkerPool
  ) throws {
    outlet = Outlet(window: window, stream: stream, allowsFlashes: allowsFlashes, pool: pool)
    (self.choice, self.pool) = (choice, pool)
    windowSize = window.pixelSize
    display = outlet.keepsDisplayApart ? DrawList(size: outlet.window.pixelSize) : nil
    do {
      if window.kind.wantsOpenGL {
        easel = try GPUEasel(for: outlet, takesSoftware: choice == .gpu || GLContext.Dialect.asked != nil)
      }
    } catch {
      try leaveGPU(because: "\(error)")
    }
    if easel == nil { easel = try ProcessorEasel(for: outlet, pool: pool) }
  }

  package var window: Window { outlet.window }
  /// Whether anyone can see its pictures.
  var isWatched: Bool { outlet.stream?.hasReaders == true || !window.isHidden && cover?.isCovered != true }
  var allowsFlashes: Bool { outlet.filters == nil }
  var isOnGPU: Bool { easel is GPUEasel }
  var waitsForDisplay: Bool { easel?.waitsForDisplay == true }

  /// Of its pictures, while it keeps up.
  var fullSize: PixelSize { outlet.stream?.size ?? window.pixelSize }

  var size: PixelSize { PixelSize(nearest: (fullSize.sides * scale).rounded(.down)) }

  /// The picture's pixel that lies at one of the window's.
  func place(of pixel: SIMD2<Double>) -> SIMD2<Double> {
    let box = outlet.box
    return (pixel - SIMD2(box.corner)) * Double(size.width) / Double(box.size.width)
  }

  package func closeStream() { outlet.stream?.close() }

  /// Call it when the window has been moved, resized or uncovered.
  func noteChange() {
    needsRedraw = true
    windowSize = window.pixelSize
    window.updateDesktop()
  }

  /// Lends `draw` the list that the on-screen display goes into.
  func addDisplay(to compositor: Compositor, _ draw: (inout DrawList) -> Void) {
    guard var own = display.take() else { return draw(&compositor.list) }
    // The frame after its last must be drawn too.
    needsRedraw = needsRedraw || !own.items.isEmpty
    own.reset(size: compositor.list.size)
    draw(&own)
    needsRedraw = needsRedraw || !own.items.isEmpty
    display = own
  }

  /// Gives it a painter for the size that is drawn at now.
  func fit(_ compositor: Compositor) throws {
    guard compositor.painter?.size != size else { return }
    easel = try easel ?? ProcessorEasel(for: outlet, pool: pool)
    compositor.painter = easel?.makePainter(size: size)
  }

  /// Returns false if its list is on screen already, and the trails and smoke have settled.
  func draw(_ compositor: Compositor, at position: Double, refreshRate: Double) throws -> Bool {
    drawingTime = 0
    guard let easel, Host.now >= pauseEnd else { return false }

    // A stream's readers need every frame, even of a still picture.
    if needsRedraw || outlet.stream != nil || compositor.hasChanged {
      stillFrames = 0
      needsRedraw = false
    } else {
      stillFrames += 1
      let light = compositor.list.light
      let settling = Seconds(
        max(light.trails, light.flow.map { $0.pace > 0 ? 2 * $0.life / $0.pace : 0 } ?? 0))
      guard Double(stillFrames) <= (settling + easel.aftermath) * refreshRate * 1.1 else { return false }
    }
    do {
      let step = compositor.prepare(at: position)
      drawingTime = try easel.draw(compositor.list, display: display, step: step, at: position)
      return true
    } catch  where isOnGPU {
      compositor.painter = nil
      try leaveGPU(because: "\(error)")
      return false
    }
  }

  func present() { if !outlet.window.isHidden { easel?.present() } }

  /// For when frames come late. Returns whether the processor has taken over, as the faster of the two.
  func raceRenderers(for compositor: Compositor) throws -> Bool {
    guard choice == .auto,
      (easel as? GPUEasel)?.isSlowerThanProcessor(at: compositor.previous, pool: pool) == true
    else { return false }
    compositor.painter = nil
    try leaveGPU(because: "the GPU is slower here")
    return true
  }

  /// The processor's easel is made with the next frame, when nothing holds the context any more.
  private func leaveGPU(because reason: String) throws {
    guard choice == .auto else { throw Problem.failure("--renderer gpu: \(reason)") }
    news = "\(reason), so the processor draws instead"
    do { try (easel as? GPUEasel)?.handOver() } catch { pauseEnd = Host.now + 1 }
    (easel, needsRedraw) = (nil, true)
  }
}
