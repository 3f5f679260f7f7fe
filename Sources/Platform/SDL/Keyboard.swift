import PhaseloopBase
import PhaseloopCSDL2

/// Names keys. Those that play go by position, as on a US keyboard, and shortcuts by the letters that the user sees.
package struct Keyboard {
  /// A key is let go under the name that it was pressed by, whatever has become of Ctrl meanwhile.
  private var pressed: [UInt32: String] = [:]

  package static var names: [String] { positions.map(name).filter { !$0.isEmpty } }

  /// Digits are left out, since a keyboard that has other signs on those keys has the digits there too.
  package static var labels: [String: String] {
    let pairs = positions.map { (name(of: $0), text(SDL_GetKeyName(SDL_GetKeyFromScancode($0))) ?? "") }
    return Dictionary(
      pairs.filter { $0.count == 1 && Int($0) == nil && $1.count == 1 && $0 != $1.lowercased() }
    ) { first, _ in first }
  }

  private static var positions: [SDL_Scancode] { (0..<SDL_NUM_SCANCODES.rawValue).map { SDL_Scancode($0) } }
  private static func name(of key: SDL_Scancode) -> String {
    text(SDL_GetScancodeName(key))?.lowercased() ?? ""
  }

  mutating func translate(_ event: SDL_KeyboardEvent) -> InputEvent? {
    let position = event.keysym.scancode
    let modifiers = UInt32(event.keysym.mod)
    let withControl = modifiers & KMOD_CTRL.rawValue != 0
    var name = Self.name(of: position)
    guard event.state != 0 else {
      return .key(
        pressed.removeValue(forKey: position.rawValue) ?? name, isDown: false, withControl: withControl)
    }
    if position.rawValue & ~7 != SDL_SCANCODE_LCTRL.rawValue,
      modifiers & (KMOD_ALT.rawValue | KMOD_GUI.rawValue) != 0
    {
      // Such chords are the desktop's, but for one.
      return modifiers & KMOD_GUI.rawValue == 0 && ["return", "keypad enter"].contains(name)
        ? .toggleFullscreen : nil
    }
    // A keyboard with another alphabet keeps the US places for its shortcuts.
    if withControl, (33...126).contains(event.keysym.sym),
      case let sign = Character(Unicode.Scalar(UInt8(event.keysym.sym))),
      sign.isLetter || name.allSatisfy(\.isLetter) && name.count == 1
    {
      name = sign.lowercased()
    }
    pressed[position.rawValue] = name
    return .key(name, isDown: true, withControl: withControl)
  }
}
