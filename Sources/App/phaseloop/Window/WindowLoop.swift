import Controls
import Drawing
import Export
import GameLoop
import HUD
import Posix
import Projection
import Raster
import SDL
import Show

/// The window's frames: take events, advance the show, draw it, and wait for the next one.
final class WindowLoop {
  private(set) var statistics: FrameStatistics = FrameStatistics()
  private let window: Window
  private let live: LivePlayer
  private let bindings: Bindings
  private let pool: WorkerPool
  private var pads: Gamepads?
  private var clock: FrameClock
  private var renderer: FrameRenderer
  /// What is on screen, and for how many frames it has not changed.
  private var shown: DrawList
  private var stillFrames: Int = 0
  private var isPanelOpen: Bool = false

  init(window: Window, live: LivePlayer, bindings: Bindings, pool: WorkerPool) {
    self.window = window
    self.live = live
    self.bindings = bindings
    self.pool = pool
    clock = FrameClock(now: Host.now, refreshRate: window.refreshRate)
    renderer = FrameRenderer(size: window.pixelSize, format: .bgra, pool: pool)
    shown = DrawList(size: PixelSize(width: 0, height: 0))
  }

  func run(quitAfter limit: Seconds?) throws {
    let start: Seconds = Host.now
    defer { statistics.seconds = Host.now - start }
    // Finding pads can take a tenth of a second, so the first frame does not wait for it. Ticks do,
    // since they start the sound on another thread, and SDL can only start one thing at a time.
    try frame(advances: false)
    do { pads = try Gamepads(mappingFiles: padMappingFiles) } catch { report("warning: \(error)") }
    while !live.wantsToQuit, !Interrupt.isPending, Host.now - start < limit ?? .infinity {
      Host.sleep(seconds: clock.deadline - Host.now)
      try frame()
    }
  }

  private func frame(advances: Bool = true) throws {
    let began: Seconds = Host.now
    Event.poll(pads: pads, handle)
    if advances { clock.advance(to: began) }
    guard !window.isHidden else { return live.advance(to: Moment(position: clock.position).tick) }

    if window.pixelSize != renderer.list.size {
      renderer = FrameRenderer(size: window.pixelSize, format: .bgra, pool: pool)
    }
    renderer.mostStamps = 1
    live.size = renderer.list.size
    statistics.size = renderer.list.size
    try renderer.prepare(live, at: clock.position)
    serveRequests()
    live.drawDisplay(over: &renderer.list)
    guard needsDrawing() else { return }

    try window.draw(size: renderer.list.size) { renderer.draw(on: Canvas(start: $0, bytesPerRow: $1)) }
    let drawn: Seconds = Host.now
    window.present()
    // With vsync, presenting is mostly waiting: it is not work, and it has paced the frame already.
    statistics.add(frame: (window.isAccelerated ? drawn : Host.now) - began)
    if window.isAccelerated, Host.now - drawn > 0.002 { clock.skipWait(at: Host.now) }
  }

  /// A picture that has stopped changing is left on screen once its trails have faded.
  private func needsDrawing() -> Bool {
    if renderer.list == shown {
      stillFrames += 1
      return Double(stillFrames) <= Double(shown.trails) * clock.refreshRate * 1.1
    }
    shown.copy(renderer.list)
    stillFrames = 0
    return true
  }

  /// Does what only the window can.
  private func serveRequests() {
    while let request = live.windowRequests.popLast() {
      live.attempt {
        if request == .fullscreen {
          try window.setFullscreen(!window.isFullscreen)
        } else {
          try savePicture()
        }
      }
      window.updateDesktop(wantsCursor: isPanelOpen)
    }
    if isPanelOpen != live.panel.isOpen {
      isPanelOpen.toggle()
      window.updateDesktop(wantsCursor: isPanelOpen)
    }
  }

  private func savePicture() throws {
    var pixels: [UInt32] = []
    renderer.draw(into: &pixels)
    let rgba: [UInt32] = pixels.map { $0 & 0xFF00_FF00 | $0 >> 16 & 0xFF | ($0 & 0xFF) << 16 }
    let path: String = try UserFolder.pictures.newPath(title: live.title, suffix: "png")
    try PendingFile.write(
      try PNG.encode(rgba, size: renderer.list.size, hasAlpha: false), to: path, overwrite: false)
    live.announce("saved \(path)")
  }

  private func handle(_ event: Event) {
    switch event {
    case .quit: live.wantsToQuit = true
    case .windowChanged:
      shown.size.width = 0
      clock.refreshRate = window.refreshRate
      window.updateDesktop(wantsCursor: isPanelOpen)
    case .focusLost: live.devices.release(pad: nil)
    case .key(let name, let isDown, let withControl):
      live.devices.key(name, isDown: isDown, withControl: withControl)
    case .mouseMoved(let point): live.point(at: point * window.pixelsPerPoint, isDown: nil)
    case .mouseButton(let point, let isDown): live.point(at: point * window.pixelsPerPoint, isDown: isDown)
    case .wheel(let steps): live.scroll(by: steps)
    case .dropped(let path): live.openDropped(path)
    case .padAdded(let name):
      live.display.help = HelpPage(bindings: bindings, padLabels: padLabels(for: pads?.family ?? .xbox))
      live.display.say("\(name)  ·  \(live.display.help.hint)")
    case .padRemoved(let pad):
      live.devices.release(pad: pad)
      live.display.say("pad unplugged")
    case .padButton(let pad, let name, let isDown): live.devices.button(name, ofPad: pad, isDown: isDown)
    case .padAxis(let pad, let name, let value): live.devices.axis(name, ofPad: pad, value: value)
    }
  }
}
