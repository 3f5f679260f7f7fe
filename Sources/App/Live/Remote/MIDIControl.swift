import PhaseloopBase
import PhaseloopEngine

/// A knob or a pad of a MIDI controller.
package struct MIDIControl: Hashable, Sendable {
  let isPad: Bool
  /// From 1.
  let channel: Int
  let number: Int

  /// As the settings name it: "cc 1/74" or "note 10/36".
  package var name: String { "\(isPad ? "note" : "cc") \(channel)/\(number)" }
}

extension MIDIControl {
  init(_ name: String) throws {
    let parts = name.lowercased().split { $0.isWhitespace || $0 == "/" }
    guard parts.count == 3, ["cc", "note"].contains(parts[0]), let channel = Int(parts[1]),
      (1...16).contains(channel),
      let number = Int(parts[2]), (0...127).contains(number)
    else {
      throw Problem.badInput(
        "write a knob as \"cc 1/74\" and a pad as \"note 10/36\": a channel from 1 to 16, and a number")
    }
    self.init(isPad: parts[0] == "note", channel: channel, number: number)
  }
}

package enum MIDIBinding: Sendable {
  /// It does nothing in a scene that has no such key.
  case parameter(Target)
  case control(Control)

  init(reading field: Field) throws {
    let text = try field.string().trimmed
    guard text.lowercased().hasPrefix("control/") else {
      self = .parameter(Target(text))
      return
    }
    let name = Field(JSON(String(text.drop { $0 != "/" }.dropFirst())), source: field.place)
    self = .control(Control.remote[try name.choice(among: Control.remote.map(\.rawValue), called: "control")])
  }
}

extension Control {
  /// What MIDI and OSC can reach.
  static let remote: [Control] = allCases.filter(\.isHarmless)
}
