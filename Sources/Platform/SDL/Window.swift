import PhaseloopBase
import PhaseloopCSDL2

/// A resizable, high-DPI window, with its renderer and the texture that frames are drawn into.
package final class Window {
  /// Whether presenting may wait for the display.
  package let isAccelerated: Bool
  var keyboard: Keyboard = Keyboard()
  private let video: Video
  private let window: OpaquePointer
  private let renderer: OpaquePointer
  private var holdsScreen: Bool = false
  private var texture: (pointer: OpaquePointer, size: PixelSize)?

  package init(on video: Video, display: Int, size: PixelSize, isFullscreen: Bool) throws(SDLError) {
    self.video = video
    let centred = Int32(SDL_WINDOWPOS_CENTERED_MASK) | Int32(display)
    let flags: UInt32 =
      SDL_WINDOW_RESIZABLE.rawValue | SDL_WINDOW_ALLOW_HIGHDPI.rawValue
      | (isFullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP.rawValue : 0)
    window = try unwrap(
      SDL_CreateWindow("phaseloop", centred, centred, Int32(size.width), Int32(size.height), flags),
      "the window cannot be opened")
    let fast: OpaquePointer? =
      video.hasGPU
      ? SDL_CreateRenderer(window, -1, SDL_RENDERER_ACCELERATED.rawValue | SDL_RENDERER_PRESENTVSYNC.rawValue)
      : nil
    isAccelerated = fast != nil
    renderer = try unwrap(
      fast ?? SDL_CreateRenderer(window, -1, SDL_RENDERER_SOFTWARE.rawValue), "the window cannot be drawn in")
    // Keys are controls, not text, so an input method must not swallow them.
    SDL_StopTextInput()
    updateDesktop(wantsCursor: false)
  }

  deinit {
    SDL_DestroyRenderer(renderer)
    SDL_DestroyWindow(window)
  }

  /// A window is opened in points, of which a high-density display has fewer than it has pixels.
  package func resize(toPixels size: PixelSize) {
    guard !isFullscreen, case let density = pixelsPerPoint, density != 1 else { return }
    SDL_SetWindowSize(
      window, Int32((Double(size.width) / density).rounded(.up)),
      Int32((Double(size.height) / density).rounded(.up)))
  }

  /// The size to draw at.
  package var pixelSize: PixelSize {
    var width: Int32 = 1
    var height: Int32 = 1
    SDL_GetRendererOutputSize(renderer, &width, &height)
    return PixelSize(
      width: Int(width).clamped(to: 1...PixelSize.longestSide),
      height: Int(height).clamped(to: 1...PixelSize.longestSide))
  }

  /// Pixels in one of the points that the mouse is reported in.
  package var pixelsPerPoint: Double {
    var width: Int32 = 1
    SDL_GetWindowSize(window, &width, nil)
    return Double(pixelSize.width) / Double(max(1, width))
  }

  /// 60 where the display does not say.
  package var refreshRate: Double {
    var mode = SDL_DisplayMode()
    SDL_GetDesktopDisplayMode(max(0, SDL_GetWindowDisplayIndex(window)), &mode)
    return mode.refresh_rate >= 20 ? Double(mode.refresh_rate) : 60
  }

  package var isHidden: Bool {
    SDL_GetWindowFlags(window) & (SDL_WINDOW_HIDDEN.rawValue | SDL_WINDOW_MINIMIZED.rawValue) != 0
  }

  package var isFullscreen: Bool { SDL_GetWindowFlags(window) & SDL_WINDOW_FULLSCREEN.rawValue != 0 }

  package func setFullscreen(_ isOn: Bool) throws(SDLError) {
    try check(
      SDL_SetWindowFullscreen(window, isOn ? SDL_WINDOW_FULLSCREEN_DESKTOP.rawValue : 0),
      "fullscreen cannot be changed")
  }

  /// In fullscreen the screen saver stays off, and the cursor hides unless there is something to point at.
  package func updateDesktop(wantsCursor: Bool) {
    if holdsScreen, !isFullscreen { try? setFullscreen(true) }
    SDL_ShowCursor(wantsCursor || !isFullscreen ? SDL_ENABLE : SDL_DISABLE)
    if isFullscreen { SDL_DisableScreenSaver() } else { SDL_EnableScreenSaver() }
  }

  /// Lends `draw` the texture's own memory, as rows of BGRA, and then shows it.
  package func draw(size: PixelSize, _ draw: (_ pixels: UnsafeMutableRawPointer, _ bytesPerRow: Int) -> Void)
    throws(SDLError)
  {
    let texture: OpaquePointer = try self.texture(size: size)
    var pixels: UnsafeMutableRawPointer? = nil
    var pitch: Int32 = 0
    try check(SDL_LockTexture(texture, nil, &pixels, &pitch), "the window's texture cannot be drawn in")
    if let pixels { draw(pixels, Int(pitch)) }
    SDL_UnlockTexture(texture)
    try check(SDL_RenderCopy(renderer, texture, nil, nil), "the frame cannot be shown")
  }

  /// Keeps the window fullscreen, and the desktop's own keys, such as Alt+Tab, from leading away.
  package func holdScreen() {
    holdsScreen = true
    SDL_SetHint(SDL_HINT_ALLOW_ALT_TAB_WHILE_GRABBED, "0")
    SDL_SetWindowKeyboardGrab(window, SDL_TRUE)
  }

  package func hide() { SDL_HideWindow(window) }

  package func present() { SDL_RenderPresent(renderer) }

  private func texture(size: PixelSize) throws(SDLError) -> OpaquePointer {
    if let texture, texture.size == size { return texture.pointer }
    if let old = texture.take() { SDL_DestroyTexture(old.pointer) }
    let pointer: OpaquePointer = try unwrap(
      SDL_CreateTexture(
        renderer, SDL_PIXELFORMAT_RGB888.rawValue, Int32(SDL_TEXTUREACCESS_STREAMING.rawValue),
        Int32(size.width), Int32(size.height)),
      "no texture of \(size) can be made")
    // In software, smooth stretching would cost most of what a lower resolution saves.
    if isAccelerated { SDL_SetTextureScaleMode(pointer, SDL_ScaleModeLinear) }
    texture = (pointer, size)
    return pointer
  }
}
