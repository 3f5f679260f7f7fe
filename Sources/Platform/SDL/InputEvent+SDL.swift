import CSDL2

/// Something that happened to the window or an input device. Names are SDL's, in lower case.
package enum Event {
  case quit
  /// The window was resized, moved or uncovered.
  case windowChanged
  case focusLost
  /// By position on the keyboard. Repeats are left out.
  case key(String, isDown: Bool, withControl: Bool)
  case mouseMoved(SIMD2<Double>)
  case mouseButton(SIMD2<Double>, isDown: Bool)
  case wheel(Int)
  case dropped(path: String)
  case padAdded(name: String)
  case padRemoved(Int)
  case padButton(Int, String, isDown: Bool)
  /// The value is -1...1, and down is positive.
  case padAxis(Int, String, value: Double)

  package static var keyNames: [String] {
    (0..<SDL_NUM_SCANCODES.rawValue).map { name(of: SDL_Scancode($0)) }.filter { !$0.isEmpty }
  }

  /// Hands every waiting event to `handle`.
  package static func poll(pads: Gamepads?, _ handle: (Event) -> Void) {
    var raw = SDL_Event()
    while SDL_PollEvent(&raw) != 0 {
      if let event = Event(raw) { handle(event) } else { pads?.translate(raw, handle) }
    }
  }

  private init?(_ raw: SDL_Event) {
    switch SDL_EventType(raw.type) {
    case SDL_QUIT: self = .quit
    case SDL_WINDOWEVENT:
      self = UInt32(raw.window.event) == SDL_WINDOWEVENT_FOCUS_LOST.rawValue ? .focusLost : .windowChanged
    case SDL_RENDER_TARGETS_RESET, SDL_RENDER_DEVICE_RESET: self = .windowChanged
    case SDL_KEYDOWN where raw.key.repeat == 0, SDL_KEYUP:
      let withControl: Bool = UInt32(raw.key.keysym.mod) & KMOD_CTRL.rawValue != 0
      self = .key(
        Self.name(of: raw.key.keysym.scancode), isDown: raw.key.state != 0, withControl: withControl)
    case SDL_MOUSEMOTION: self = .mouseMoved(SIMD2(Double(raw.motion.x), Double(raw.motion.y)))
    case SDL_MOUSEBUTTONDOWN, SDL_MOUSEBUTTONUP:
      guard raw.button.button == SDL_BUTTON_LEFT else { return nil }
      self = .mouseButton(SIMD2(Double(raw.button.x), Double(raw.button.y)), isDown: raw.button.state != 0)
    case SDL_MOUSEWHEEL: self = .wheel(Int(raw.wheel.y))
    case SDL_DROPFILE, SDL_DROPTEXT:
      defer { SDL_free(raw.drop.file) }
      guard raw.type == SDL_DROPFILE.rawValue, let path = text(raw.drop.file) else { return nil }
      self = .dropped(path: path)
    default: return nil
    }
  }

  private static func name(of key: SDL_Scancode) -> String {
    text(SDL_GetScancodeName(key))?.lowercased() ?? ""
  }
}
