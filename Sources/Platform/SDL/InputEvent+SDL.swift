import PhaseloopBase
import PhaseloopCSDL2
import PhaseloopPosix

extension InputEvent {
  /// Hands every waiting event to `handle`.
  package static func poll(_ window: Window, pads: Gamepads?, _ handle: (InputEvent) -> Void) {
    var raw = SDL_Event()
    while SDL_PollEvent(&raw) != 0 {
      if let event = InputEvent(raw, in: window) { handle(event) } else { pads?.translate(raw, handle) }
    }
  }

  private init?(_ raw: SDL_Event, in window: Window) {
    switch SDL_EventType(raw.type) {
    case SDL_QUIT: self = .quit
    case SDL_WINDOWEVENT where UInt32(raw.window.event) == SDL_WINDOWEVENT_FOCUS_LOST.rawValue:
      self = .focusLost
    case SDL_WINDOWEVENT, SDL_RENDER_TARGETS_RESET, SDL_RENDER_DEVICE_RESET:
      self = .windowChanged(size: window.pixelSize)
    case _ where window.kind.isWallpaper: return nil
    case SDL_KEYDOWN where raw.key.repeat == 0, SDL_KEYUP:
      guard let event = window.keyboard.translate(raw.key) else { return nil }
      self = event
    case SDL_KEYMAPCHANGED: self = .keyboardChanged(Keyboard.labels)
    case SDL_MOUSEMOTION:
      self = .mouseMoved(SIMD2(Double(raw.motion.x), Double(raw.motion.y)) * window.pixelsPerPoint)
    case SDL_MOUSEBUTTONDOWN, SDL_MOUSEBUTTONUP:
      guard raw.button.button == SDL_BUTTON_LEFT else { return nil }
      self = .mouseButton(
        SIMD2(Double(raw.button.x), Double(raw.button.y)) * window.pixelsPerPoint,
        isDown: raw.button.state != 0)
    case SDL_MOUSEWHEEL: self = .wheel(Int(raw.wheel.y))
    case SDL_DROPFILE, SDL_DROPTEXT:
      defer { SDL_free(raw.drop.file) }
      guard raw.type == SDL_DROPFILE.rawValue, let path = raw.drop.file else { return nil }
      self = .dropped(path: String(systemName: path))
    default: return nil
    }
  }
}
