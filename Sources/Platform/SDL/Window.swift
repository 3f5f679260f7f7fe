import PhaseloopBase
import PhaseloopCSDL2
import PhaseloopPosix

/// A resizable, high-DPI window. A `PixelSurface` or a `GLSurface` draws in it.
package final class Window: CallbackContext {
  var keyboard: Keyboard = Keyboard()
  package struct Kind {
    package var isFullscreen: Bool = false
    /// It has no frame either.
    package var isTransparent: Bool = false
    package var isOnTop: Bool = false
    /// It lies behind all others, covers its display, and takes no input.
    package var isWallpaper: Bool = false
    package var wantsOpenGL: Bool = false
    /// Whether presenting waits for the display, where that is possible.
    package var isSynchronized: Bool = true
    /// Under X11, a visual with an alpha channel.
    package var visual: UInt32?

    package init() {}
  }

  package let kind: Kind
  /// Whether a drag moves a window that has no frame. Otherwise the picture gets it.
  package var isDraggable: Bool = true
  /// Whether there is something to point at.
  package var wantsCursor: Bool = false {
    didSet { if wantsCursor != oldValue { updateDesktop() } }
  }
  let video: Video
  let handle: OpaquePointer
  private var holdsScreen: Bool = false

  package init(on video: Video, display: Int, size: PixelSize, kind: Kind) throws {
    (self.video, self.kind) = (video, kind)
    let centred = Int32(SDL_WINDOWPOS_CENTERED_MASK) | Int32(display)
    var box = SDL_Rect(x: centred, y: centred, w: Int32(size.width), h: Int32(size.height))
    var flags =
      SDL_WINDOW_ALLOW_HIGHDPI.rawValue
      | (kind.isWallpaper ? SDL_WINDOW_SKIP_TASKBAR : SDL_WINDOW_RESIZABLE).rawValue
    if kind.isFullscreen { flags |= SDL_WINDOW_FULLSCREEN_DESKTOP.rawValue }
    if kind.isOnTop { flags |= SDL_WINDOW_ALWAYS_ON_TOP.rawValue }
    if kind.isTransparent || kind.isWallpaper { flags |= SDL_WINDOW_BORDERLESS.rawValue }
    if kind.isTransparent {
      SDL_SetHint(SDL_HINT_VIDEO_EGL_ALLOW_TRANSPARENCY, "1")
      // sdl2-compat ignores that hint, but hands SDL 3's flag on. SDL 2 itself ignores the flag.
      let transparentInSDL3: UInt32 = 0x4000_0000
      flags |= transparentInSDL3
    }
    if let visual = kind.visual {
      SDL_SetHint(SDL_HINT_VIDEO_X11_WINDOW_VISUALID, "\(visual)")
      // GLX would draw with another depth than the window has.
      SDL_SetHint(SDL_HINT_VIDEO_X11_FORCE_EGL, "1")
    }
    if kind.isWallpaper {
      SDL_GetDisplayBounds(Int32(display), &box)
      SDL_SetHint(SDL_HINT_X11_WINDOW_TYPE, "_NET_WM_WINDOW_TYPE_DESKTOP")
      SDL_SetHint(SDL_HINT_WINDOW_NO_ACTIVATION_WHEN_SHOWN, "1")
    }
    func open(_ flags: UInt32) -> OpaquePointer? {
      SDL_CreateWindow("phaseloop", box.x, box.y, box.w, box.h, flags)
    }
    GLSurface.askForPlainBuffers(withAlpha: kind.isTransparent)
    handle = try unwrap(
      (kind.wantsOpenGL ? open(flags | SDL_WINDOW_OPENGL.rawValue) : nil) ?? open(flags),
      "the window cannot be opened")
    // Keys are controls, not text, so an input method must not swallow them.
    SDL_StopTextInput()
    updateDesktop()
  }

  deinit {
    SDL_DestroyWindow(handle)
  }

  /// Call it once the window has its surface, since making that can make the window anew.
  package func allowDragging() {
    SDL_SetWindowHitTest(
      handle,
      { _, _, owner in Window.from(owner)?.isDraggable == true ? SDL_HITTEST_DRAGGABLE : SDL_HITTEST_NORMAL },
      asContext)
  }

  /// A window is opened in points, of which a high-density display has fewer than it has pixels.
  package func resize(toPixels size: PixelSize) {
    guard !isFullscreen, case let density = pixelsPerPoint, density != 1 else { return }
    SDL_SetWindowSize(
      handle, Int32((Double(size.width) / density).rounded(.up)),
      Int32((Double(size.height) / density).rounded(.up)))
  }

  /// The size to draw at.
  package var pixelSize: PixelSize {
    var width: Int32 = 1
    var height: Int32 = 1
    if let renderer = SDL_GetRenderer(handle) {
      SDL_GetRendererOutputSize(renderer, &width, &height)
    } else {
      SDL_GL_GetDrawableSize(handle, &width, &height)
    }
    return PixelSize(
      width: Int(width).clamped(to: 1...PixelSize.longestSide),
      height: Int(height).clamped(to: 1...PixelSize.longestSide))
  }

  /// Pixels in one of the points that the mouse is reported in.
  package var pixelsPerPoint: Double {
    var width: Int32 = 1
    SDL_GetWindowSize(handle, &width, nil)
    return Double(pixelSize.width) / Double(max(1, width))
  }

  /// 60 where the display does not say.
  package var refreshRate: Double {
    var mode = SDL_DisplayMode()
    SDL_GetDesktopDisplayMode(max(0, SDL_GetWindowDisplayIndex(handle)), &mode)
    return mode.refresh_rate >= 20 ? Double(mode.refresh_rate) : 60
  }

  package var isHidden: Bool {
    SDL_GetWindowFlags(handle) & (SDL_WINDOW_HIDDEN.rawValue | SDL_WINDOW_MINIMIZED.rawValue) != 0
  }

  package var isFullscreen: Bool { SDL_GetWindowFlags(handle) & SDL_WINDOW_FULLSCREEN.rawValue != 0 }

  package func setFullscreen(_ isOn: Bool) throws {
    try check(
      SDL_SetWindowFullscreen(handle, isOn ? SDL_WINDOW_FULLSCREEN_DESKTOP.rawValue : 0),
      "fullscreen cannot be changed")
    if isFullscreen == isOn { updateDesktop() }
  }

  /// In fullscreen the screen saver stays off, and the cursor hides unless there is something to point at.
  package func updateDesktop() {
    if holdsScreen, !isFullscreen { try? setFullscreen(true) }
    SDL_ShowCursor(wantsCursor || !isFullscreen ? SDL_ENABLE : SDL_DISABLE)
    if isFullscreen { SDL_DisableScreenSaver() } else { SDL_EnableScreenSaver() }
  }

  /// Keeps the window fullscreen, and the desktop's own keys, such as Alt+Tab, from leading away.
  package func holdScreen() {
    holdsScreen = true
    SDL_SetHint(SDL_HINT_ALLOW_ALT_TAB_WHILE_GRABBED, "0")
    SDL_SetWindowKeyboardGrab(handle, SDL_TRUE)
  }

  package func hide() { SDL_HideWindow(handle) }
}
