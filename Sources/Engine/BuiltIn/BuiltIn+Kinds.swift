extension BuiltIn {
  /// The scenes by kind, as the browser shows them. Within each kind, the best come first.
  package static let kinds: [(name: String, scenes: [String])] = [
    (
      "the band",
      ["band", "jelly", "quill", "halo", "lanes", "groove", "strings", "fountain", "rain", "pond"]
    ),
    (
      "smoke and ink",
      ["smoke", "marble", "fire", "nebula", "comets", "ink", "whirlpool", "corona", "gale", "mist"]
    ),
    (
      "in space",
      ["veil", "hills", "knot", "canyon", "reeds", "globe", "corridor", "orb", "warp", "vortex", "tunnel"]
    ),
    ("dots", ["horizon", "iris", "helix", "harmony", "starlings"]),
    (
      "patterns",
      ["bloom", "kaleido", "brush", "mandala", "rosette", "lattice", "ripples", "sparks", "loom", "harp"]
    ),
    ("waves", ["ocean", "aurora", "silk", "strata", "wake", "ridges", "tide", "ring", "ribbons"]),
    ("sound", ["voice", "spectrum", "xy", "scope", "podcast"]),
    ("classics", ["siri", "tapered", "spirograph", "harmonograph", "epitrochoid", "pen", "sine", "classic"]),
  ]

  package static func kind(ofScene name: String) -> String? { kinds.first { $0.scenes.contains(name) }?.name }
}
