/// Something that happened to the window or an input device. Names are SDL's, in lower case.
package enum InputEvent: Sendable {
  case quit
  /// The window was resized, moved or uncovered.
  case windowChanged(size: PixelSize)
  case focusLost
  /// Alt+Enter.
  case toggleFullscreen
  /// By position on the keyboard or, with Ctrl, by the letter on the key. Repeats are left out.
  case key(String, isDown: Bool, withControl: Bool)
  /// What is printed on the keys, by their positions, where that is not as on a US keyboard.
  case keyboardChanged([String: String])
  /// In the picture's pixels.
  case mouseMoved(SIMD2<Double>)
  case mouseButton(SIMD2<Double>, isDown: Bool)
  case wheel(Int)
  case dropped(path: String)
  case padAdded(name: String, family: PadFamily)
  case padRemoved(Int)
  case padButton(Int, String, isDown: Bool)
  /// The value is -1...1, and down is positive.
  case padAxis(Int, String, value: Double)
  /// A status byte and its two data bytes, from the device with that number.
  case midi(Int, SIMD3<UInt8>)
  /// Nil for a packet that could not be read.
  case osc(OSCMessage?)
}

package struct OSCMessage: Equatable, Sendable {
  package enum Argument: Equatable, Sendable {
    case number(Double)
    case text(String)
    /// Or a nil.
    case impulse
    case other
  }

  package let address: String
  package let arguments: [Argument]

  package init(_ address: String, _ arguments: [Argument] = []) {
    self.address = address
    self.arguments = arguments
  }
}

/// What is printed on a pad's buttons.
package enum PadFamily: CaseIterable, Sendable {
  case xbox, playStation, nintendo
  /// A joystick with no mapping.
  case numbered

  /// What such a joystick's first buttons stand for.
  package static let plainButtons: [String] = [
    "a", "b", "x", "y", "leftshoulder", "rightshoulder", "back", "start",
  ]
}
