import PhaseloopBase
import PhaseloopPosix
import PhaseloopRaster
import PhaseloopSDL

/// Draws into the window's texture, and leaves a picture alone once it has stopped changing.
final class Screen {
  var needsRedraw: Bool = true
  /// The share of the window's width and height that is drawn. SDL stretches it over the rest.
  var scale: Double = 1
  /// What the last frame's pixels took.
  private(set) var drawingTime: Seconds = 0
  private let window: Window
  private let makeRenderer: (PixelSize) -> FrameRenderer
  private var renderer: FrameRenderer
  /// What is on screen, and for how many frames it has not changed.
  private var shown: DrawList
  private var stillFrames: Int = 0

  init(window: Window, pool: WorkerPool) {
    self.window = window
    makeRenderer = { [smoke = Smoke()] in
      FrameRenderer(size: $0, format: .bgra, clock: TrailClock(pacing: .live), smoke: smoke, pool: pool)
    }
    renderer = makeRenderer(window.pixelSize)
    shown = DrawList(size: window.pixelSize)
  }

  /// How long the trails of the picture on screen are.
  var trails: Seconds { Seconds(shown.light.trails) }

  var size: PixelSize {
    let whole = window.pixelSize
    return PixelSize(
      width: max(1, Int(Double(whole.width) * scale)), height: max(1, Int(Double(whole.height) * scale)))
  }

  /// One for the size that is drawn at now.
  func fittedRenderer() -> FrameRenderer {
    if size != renderer.list.size { renderer = makeRenderer(size) }
    return renderer
  }

  /// Draws the renderer's list. Returns false if that is on screen already, and its trails and smoke have settled.
  func draw(at position: Double, refreshRate: Double) throws -> Bool {
    drawingTime = 0
    if needsRedraw || renderer.list != shown {
      shown.copy(renderer.list)
      stillFrames = 0
      needsRedraw = false
    } else {
      stillFrames += 1
      let settling = max(
        trails, Seconds(shown.light.flow.map { $0.pace > 0 ? 2 * $0.life / $0.pace : 0 } ?? 0))
      guard Double(stillFrames) <= settling * refreshRate * 1.1 else { return false }
    }
    try window.draw(size: renderer.list.size) {
      let start = Host.now
      renderer.draw(at: position, on: Canvas(start: $0, bytesPerRow: $1))
      drawingTime = Host.now - start
    }
    return true
  }

  func copySmoke() -> Smoke {
    let copy = Smoke()
    copy.take(from: renderer.smoke)
    return copy
  }

  /// The renderer's list, drawn apart from the window.
  func capture(at position: Double) -> FrameBuffer { renderer.frame(at: position) }
}
