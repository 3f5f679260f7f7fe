/// The scenes in `assets/scenes` and the playlists, compiled into the program.
package enum BuiltIn {
  package static let demoName: String = "demo"
  package static let calmName: String = "calm"
  package static let cardName: String = "card"
  package static let logoName: String = "logo"
  package static let overlayNames: [String] = [cardName, "lyrics"]

  /// In the order that the shoulder buttons go through them. OSC picks one by its place, so new ones go last.
  package static let sceneNames: [String] = [
    "bloom", "canyon", "kaleido", "ocean", "sparks", "loom", "corridor", "harp", "rosette", "wake", "strata",
    "ripples", "vortex", "lattice", "warp", "siri", "sine", "tapered", "spirograph", "classic", "ribbons",
    "ring", "silk", "aurora", "ridges", "tide", "globe", "epitrochoid", "pen", "harmonograph", "mandala",
    "comets", "tunnel", "voice", "scope", "xy", "spectrum", "podcast", "smoke", "ink", "fire", "marble",
    "nebula", "gale", "corona", "mist", "whirlpool", "veil", "horizon", "knot", "harmony", "hills", "orb",
    "iris", "starlings", "reeds", "helix", "brush", "band", "pond", "halo", "rain", "quill", "strings",
    "jelly", "fountain", "groove", "lanes",
  ]

  /// The name may be in any letter case.
  package static func text(named name: String) -> String? { embeddedTexts[name.lowercased()] }
}
