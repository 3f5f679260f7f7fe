import PhaseloopBase
import PhaseloopExport
import PhaseloopGL
import PhaseloopOptions
import PhaseloopPosix
import PhaseloopSDL
import PhaseloopWindow
import PhaseloopX11

/// What the flags ask of the window. Reading them refuses what it can before any window appears.
struct WindowPlan {
  /// The most frames a second.
  let rate: FrameRate?
  private var kind: Window.Kind = Window.Kind()
  private let size: PixelSize?
  private let display: Int
  private let renderer: RendererChoice
  private let streamPath: String?
  private let isKiosk: Bool
  private let allowsFlashes: Bool

  init(_ invocation: Invocation) throws {
    size = try invocation.size()
    display = try invocation.integer(.display, in: 0...255) ?? 0
    renderer = try invocation.renderer()
    streamPath = invocation.text(.stream)
    isKiosk = invocation.has(.kiosk)
    allowsFlashes = invocation.has(.allowFlashes)
    kind.isFullscreen = invocation.has(.fullscreen) || isKiosk
    kind.isTransparent = invocation.has(.transparentWindow)
    kind.isOnTop = invocation.has(.onTop)
    kind.isWallpaper = invocation.has(.wallpaper)
    let given = try invocation.text(.fpsCap).map { (text: String) in
      try reporting(at: "--fps") { try FrameRate(parsing: text) }
    }
    rate = given ?? (kind.isWallpaper ? FrameRate(30) : streamPath == nil ? nil : FrameRate(60))
    guard given?.perSecond ?? 1 >= 1 else {
      throw Problem.badInput("--fps: the window needs at least 1 frame a second")
    }
    let contrary: [Flag] = [.fullscreen, .kiosk, .onTop, .transparentWindow, .jam]
    if kind.isWallpaper, let flag = contrary.first(where: invocation.has) {
      throw Problem.badInput("--wallpaper cannot go with --\(flag.name)")
    }
  }

  func open(pool: WorkerPool) throws -> Screen {
    let video = try Video()
    guard let monitor = video.displays.dropFirst(display).first else {
      throw Problem.badInput(
        "--display \(display): there are only displays 0 to \(video.displays.count - 1); see `phaseloop list displays`"
      )
    }
    let desktop = video.isX11 && (kind.isTransparent || kind.isWallpaper) ? XDesktop() : nil
    guard !kind.isWallpaper || desktop?.hasWallpaperLayer == true && !video.isOnWayland else {
      throw Problem.failure(
        "--wallpaper needs an X11 session with a window manager, which this desktop is not")
    }
    if kind.isTransparent, streamPath == nil, desktop?.isComposited == false {
      warn("this desktop has no compositor, so the window's background stays black")
    }
    var kind = kind
    // Without a device, OpenGL would only load a software driver.
    kind.wantsOpenGL =
      renderer == .gpu || renderer == .auto && (video.hasGPU || GLContext.Dialect.asked != nil)
    // Wayland never tears, and keeps a window that is out of sight waiting, which a stream must not do.
    kind.isSynchronized = streamPath == nil || !video.isOnWayland
    kind.visual = kind.isTransparent ? desktop?.clearVisual : nil
    let wanted =
      size ?? (kind.isFullscreen && streamPath != nil ? monitor.size : PixelSize(width: 1280, height: 720))
    let stream = try streamPath.map { (path: String) in
      try reporting(at: "--stream") { try FrameStream(path: path, size: wanted, rate: rate ?? FrameRate(60)) }
    }
    do {
      let window = try Window(on: video, display: display, size: wanted, kind: kind)
      let screen = try Screen(
        in: window, stream: stream, choice: renderer, allowsFlashes: allowsFlashes, pool: pool)
      if isKiosk { window.holdScreen() }
      if size != nil { window.resize(toPixels: wanted) }
      if kind.isTransparent, !isKiosk { window.allowDragging() }
      if kind.isWallpaper, let desktop {
        screen.cover = try CoverWatch(on: desktop, corner: monitor.corner, size: monitor.size)
      }
      return screen
    } catch {
      stream?.close()
      throw error
    }
  }
}
