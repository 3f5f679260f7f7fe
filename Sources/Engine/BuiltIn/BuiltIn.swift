/// The scenes in `assets/scenes` and the playlists, compiled into the program.
package enum BuiltIn {
  package static let demoName: String = "demo"
  package static let calmName: String = "calm"
  package static let cardName: String = "card"
  package static let overlayNames: [String] = [cardName, "lyrics"]

  /// In the order that the shoulder buttons go through them. OSC picks one by its place, so new ones go last.
  package static let sceneNames: [String] = secondNames + firstNames + thirdNames

  /// Someone may have saved a scene under one of these before it was built in. The name then stays theirs.
  package static let newerNames: [String] = secondNames + thirdNames + overlayNames + [calmName]

  private static let thirdNames: [String] = [
    "smoke", "ink", "fire", "marble", "nebula", "gale", "corona", "mist", "whirlpool", "veil", "horizon",
    "knot", "harmony", "hills", "orb", "iris", "starlings", "reeds", "helix", "brush",
  ]
  private static let secondNames: [String] = [
    "bloom", "canyon", "kaleido", "ocean", "sparks", "loom", "corridor", "harp", "rosette", "wake", "strata",
    "ripples", "vortex", "lattice", "warp",
  ]
  private static let firstNames: [String] = [
    "siri", "sine", "tapered", "spirograph", "classic", "ribbons",
    "ring", "silk", "aurora", "ridges", "tide",
    "globe", "epitrochoid", "pen", "harmonograph", "mandala", "comets", "tunnel", "voice", "scope", "xy",
    "spectrum", "podcast",
  ]

  /// The name may be in any letter case.
  package static func text(named name: String) -> String? { embeddedTexts[name.lowercased()] }
}
