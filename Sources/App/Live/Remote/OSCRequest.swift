import PhaseloopBase
import PhaseloopEngine

/// What an OSC message asks for. None of it names a path, writes a file or quits.
package enum OSCRequest {
  /// Why a message is ignored. Each kind is reported once.
  package enum Complaint: String, Error {
    case malformed = "a packet that is not OSC"
    case unknownAddress = "an unknown address"
    case wrongType = "a wrong type or number of arguments"
    case notFinite = "a value that is not a finite number"
    case unknownKey = "a key or dial that the scene does not have, or that cannot move"
    case unknownScene = "a scene that is not listed"
  }

  case set(Target, Double)
  /// From 0.
  case dial(Int, Double)
  case scene(ListedScene)
  case bpm(Double)
  case control(Control, Double)

  init(_ message: OSCMessage?) throws(Complaint) {
    guard let message else { throw .malformed }
    let parts = message.address.split(separator: "/", maxSplits: 4).map(String.init)
    guard parts.count >= 2, parts[0] == "phaseloop" else { throw .unknownAddress }
    func number() throws(Complaint) -> Double {
      guard message.arguments.count == 1, case .number(let number) = message.arguments[0] else {
        throw .wrongType
      }
      guard number.isFinite else { throw .notFinite }
      return number
    }
    switch (parts[1], parts.count) {
    case ("set", 3), ("set", 4): self = .set(Target(parts[2...].joined(separator: ".")), try number())
    case ("dial", 3):
      guard let dial = Int(parts[2]), dial >= 1 else { throw .unknownAddress }
      self = .dial(dial - 1, try number().clamped(to: 0...1))
    case ("bpm", 2): self = .bpm(try number())
    case ("scene", 2):
      if message.arguments.count == 1, case .text(let name) = message.arguments[0] {
        self = .scene(.name(name))
      } else {
        guard let index = Int(exactly: try number()) else { throw .wrongType }
        self = .scene(.index(index))
      }
    case ("control", 3):
      guard let control = Control.remote.first(where: { $0.rawValue.matches(parts[2]) }) else {
        throw .unknownAddress
      }
      self = .control(control, message.arguments.isEmpty ? 1 : try number())
    default: throw .unknownAddress
    }
  }
}
