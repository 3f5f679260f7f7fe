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
    case unknownLayer = "a layer that the overlay does not have, or that has no text"
    case unknownPalette = "a palette that is not built in"
    case notAllowed = "an action that OSC may not take"
    case unknownTransition = "a transition that is not dissolve, cut, zoom, morph or auto"
  }

  case set(Target, Double)
  /// With no `name`, the scene has the named palette that it came with, if any.
  case palette(number: Double, name: Double?)
  /// From 0.
  case dial(Int, Double)
  case scene(ListedScene)
  case bpm(Double)
  case control(Control, Double)
  case order(Operator.Order)
  /// A button that is let go.
  case nothing

  init(_ message: OSCMessage?) throws(Complaint) {
    guard var message else { throw .malformed }
    // An impulse or a nil is a bare press.
    if message.arguments == [.impulse] { message = OSCMessage(message.address) }
    let parts = message.address.split(separator: "/", maxSplits: 4).map(String.init)
    guard parts.count >= 2, parts[0] == "phaseloop" else { throw .unknownAddress }
    func number() throws(Complaint) -> Double {
      guard message.arguments.count == 1, case .number(let number) = message.arguments[0] else {
        throw .wrongType
      }
      guard number.isFinite else { throw .notFinite }
      return number
    }
    func text() throws(Complaint) -> String {
      guard message.arguments.count == 1, case .text(let text) = message.arguments[0] else {
        throw .wrongType
      }
      return text
    }
    func scene() throws(Complaint) -> ListedScene {
      if let name = try? text() { return .name(name) }
      guard let index = Int(exactly: try number()) else { throw .wrongType }
      return .index(index)
    }
    func isOn() throws(Complaint) -> Bool { message.arguments.isEmpty ? true : try number() > 0 }
    switch (parts[1], parts.count) {
    case ("set", 3) where parts[2].matches(Scene.palette.key):
      guard let name = try? text() else {
        self = .palette(number: try number(), name: nil)
        return
      }
      guard let places = Scene.places(ofPalette: name) else { throw .unknownPalette }
      self = .palette(number: places.number, name: places.name)
    case ("set", 3), ("set", 4): self = .set(Target(parts[2...].joined(separator: ".")), try number())
    case ("dial", 3):
      guard let dial = Int(parts[2]), dial >= 1 else { throw .unknownAddress }
      self = .dial(dial - 1, try number().clamped(to: 0...1))
    case ("bpm", 2): self = .bpm(try number())
    case ("scene", 2): self = .scene(try scene())
    case ("cue", 2): self = .order(.cue(try scene()))
    case ("next", 2): self = try isOn() ? .order(.cue(nil)) : .nothing
    case ("hold", 2): self = .order(.hold(try isOn()))
    case ("black", 2): self = .order(.black(try isOn()))
    case ("fade", 2):
      let seconds = try number()
      self = .order(.fade(seconds < 0 ? nil : min(seconds, Operator.longestFade)))
    case ("transition", 2):
      let name = try text()
      let transition = Transition.allCases.first { $0.rawValue.matches(name) }
      guard transition != nil || name.matches("auto") else { throw .unknownTransition }
      self = .order(.transition(transition))
    case ("overlay", 4) where parts[3] == "text":
      // A character can have any number of accents, so those are limited too.
      let words = String(try text().unicodeScalars.prefix(4 * Operator.longestText)).prefix(
        Operator.longestText)
      self = .order(.overlayText(layer: parts[2], String(words)))
    case ("overlay", 4) where parts[3] == "alpha":
      var seconds = 0.0
      if message.arguments.count == 2, case .number(let time) = message.arguments[1], time.isFinite {
        seconds = time.clamped(to: 0...Operator.longestFade)
        message = OSCMessage(message.address, [message.arguments[0]])
      }
      self = .order(.overlayAlpha(layer: parts[2], try number().clamped(to: 0...1), over: seconds))
    case ("control", 3):
      guard let control = Control.remote.first(where: { $0.rawValue.matches(parts[2]) }) else {
        throw Control.allCases.contains { $0.rawValue.matches(parts[2]) } ? .notAllowed : .unknownAddress
      }
      self = .control(control, message.arguments.isEmpty ? 1 : try number())
    default: throw .unknownAddress
    }
  }

  /// All that a pattern can stand for.
  static func addresses(on mixer: SceneMixer) -> [String] {
    let scene = mixer.stage.scene
    var tails =
      ["scene", "cue", "next", "hold", "black", "fade", "transition", "bpm"]
      + Control.remote.map { "control/" + $0.rawValue }
    tails += Fader.dials(of: scene).indices.map { "dial/\($0 + 1)" }
    tails += LayerChoice().keys(on: mixer.stage).flatMap { (key: String) in
      ["set/" + key]
        + scene.layers.indices.prefix(32).map { "set/\(scene.layers[$0].name ?? "\($0)")/\(key)" }
    }
    for (index, layer) in (mixer.overlay?.scene.layers ?? []).enumerated().prefix(32) {
      tails += ["alpha", "text"].map { "overlay/\(layer.name ?? "\(index)")/\($0)" }
    }
    return tails.map { "/phaseloop/" + $0 }
  }
}
