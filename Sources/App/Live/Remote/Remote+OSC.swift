import PhaseloopBase
import PhaseloopEngine

/// Why a message is ignored. Each kind is reported once.
package enum OSCComplaint: String, Error {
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

extension Remote {
  /// In characters.
  private static let longestText: Int = 200
  private static let longestFade: Seconds = 60

  /// What an OSC message asks for, if anything. None of it names a path, writes a file or quits.
  mutating func request(for message: OSCMessage?, in show: Show) throws(OSCComplaint) -> Request? {
    guard let message else { throw .malformed }
    // An impulse or a nil is a bare press.
    var arguments = message.arguments == [.impulse] ? [] : message.arguments
    let parts = message.address.split(separator: "/", maxSplits: 4).map(String.init)
    guard parts.count >= 2, parts[0] == "phaseloop" else { throw .unknownAddress }
    func number() throws(OSCComplaint) -> Double {
      guard arguments.count == 1, case .number(let number) = arguments[0] else { throw .wrongType }
      guard number.isFinite else { throw .notFinite }
      return number
    }
    func text() throws(OSCComplaint) -> String {
      guard arguments.count == 1, case .text(let text) = arguments[0] else { throw .wrongType }
      return text
    }
    func scene() throws(OSCComplaint) -> Cue {
      if let name = try? text() { return .listed(name: name) }
      guard let index = Int(exactly: try number()) else { throw .wrongType }
      return .position(index)
    }
    func overlayLayers(needsText: Bool) throws(OSCComplaint) -> [Overlays.Place] {
      let places = show.overlays.places(ofLayer: parts[2], needsText: needsText)
      guard !places.isEmpty else { throw .unknownLayer }
      return places
    }
    func isOn() throws(OSCComplaint) -> Bool { arguments.isEmpty ? true : try number() > 0 }
    switch (parts[1], parts.count) {
    case ("set", 3) where parts[2].matches(Scene.palette.key):
      // With a number, the scene has the named palette that it came with, if any.
      let own = show.mixer.stage.baseValue(of: .namedPalette)
      guard let name = try? text() else { return .set([(.palette, try number()), (.namedPalette, own)]) }
      guard let places = Scene.places(ofPalette: name) else { throw .unknownPalette }
      return .set([(.palette, places.number), (.namedPalette, places.name)])
    case ("set", 3), ("set", 4):
      let value = try number()
      let ids = show.mixer.stage.scene.movingParameters(Target(parts[2...].joined(separator: ".")))
      guard !ids.isEmpty else { throw .unknownKey }
      return .set(ids.map { ($0, value) })
    case ("dial", 3):
      guard let dial = Int(parts[2]), dial >= 1 else { throw .unknownAddress }
      let share = try number().clamped(to: 0...1)
      guard let fader = Fader.dials(of: show.mixer.stage.scene).dropFirst(dial - 1).first else {
        throw .unknownKey
      }
      return .move(fader, to: share)
    case ("bpm", 2): return .tempo(try number())
    case ("scene", 2): return .scene(try scene(), .afterFade)
    case ("cue", 2): return .scene(try scene(), .onBar)
    case ("next", 2): return try isOn() ? .scene(.next, .onBar) : nil
    case ("hold", 2): return .holdProgramme(try isOn())
    case ("black", 2): return .black(try isOn())
    case ("fade", 2):
      let seconds = try number()
      return .fade(seconds < 0 ? nil : min(seconds, Self.longestFade))
    case ("transition", 2):
      let name = try text()
      let transition = Transition.allCases.first { $0.rawValue.matches(name) }
      guard transition != nil || name.matches("auto") else { throw .unknownTransition }
      return .transition(transition)
    case ("overlay", 4) where parts[3] == "text":
      // A character can have any number of accents, so those are limited too.
      let words = String(try text().unicodeScalars.prefix(4 * Self.longestText)).prefix(Self.longestText)
      return .overlayText(try overlayLayers(needsText: true), String(words))
    case ("overlay", 4) where parts[3] == "alpha":
      var seconds = 0.0
      if arguments.count == 2, case .number(let time) = arguments[1], time.isFinite {
        seconds = time.clamped(to: 0...Self.longestFade)
        arguments.removeLast()
      }
      let level = try number().clamped(to: 0...1)
      return .overlayAlpha(try overlayLayers(needsText: false), level, over: seconds)
    case ("control", 3):
      guard let control = Control.remote.first(where: { $0.rawValue.matches(parts[2]) }) else {
        throw Control.allCases.contains { $0.rawValue.matches(parts[2]) } ? .notAllowed : .unknownAddress
      }
      return request(for: control, at: arguments.isEmpty ? 1 : try number())
    default: throw .unknownAddress
    }
  }

  /// All that a pattern can stand for.
  static func oscAddresses(on mixer: SceneMixer) -> [String] {
    let scene = mixer.stage.scene
    var tails =
      ["scene", "cue", "next", "hold", "black", "fade", "transition", "bpm"]
      + Control.remote.map { "control/" + $0.rawValue }
    tails += Fader.dials(of: scene).indices.map { "dial/\($0 + 1)" }
    tails += LayerChoice().keys(on: mixer.stage).flatMap { (key: String) in
      ["set/" + key]
        + scene.layers.indices.prefix(32).map { "set/\(scene.layers[$0].name ?? "\($0)")/\(key)" }
    }
    for (index, layer) in mixer.overlays.flatMap({ $0.scene.layers.enumerated() }).prefix(32) {
      tails += ["alpha", "text"].map { "overlay/\(layer.name ?? "\(index)")/\($0)" }
    }
    return tails.map { "/phaseloop/" + $0 }
  }
}
