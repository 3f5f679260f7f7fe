import PhaseloopBase

/// A ground and some inks, which can stand in for any scene's own colours.
package struct Palette: Sendable {
  package let name: String
  /// As it was given.
  let colors: [Color]
  /// In the order that a stroke runs through them.
  let inks: [Oklab]
  /// The same, from the darkest to the lightest.
  let tones: [Oklab]

  /// The first colour is the ground. If there is no other, the ink is a deep or pale shade of it.
  init(_ name: String = "", colors: [Color]) {
    self.name = name
    self.colors = colors
    let ground = Oklab(colors[0])
    inks = colors.count > 1 ? colors.dropFirst().map(Oklab.init) : [ground.standing(0.6, outFrom: ground)]
    tones = inks.sorted { $0.lightness < $1.lightness }
  }

  init(_ name: String, _ colors: UInt32...) { self.init(name, colors: colors.map { Color(hex: $0) }) }

  var ground: Color { colors[0] }

  /// What `palette` calls the colours of the song's cover.
  package static let coverName: String = "cover"

  /// Every word that `palette` takes.
  package static var allNames: [String] { NumberedPalette.all.map(\.name) + Wardrobe.names + [coverName] }

  /// Those that the palette button goes through. The dark ones come first, so that going through them seldom changes between dark and light. Takes count round
  /// this list, so it cannot change.
  package static let named: [Palette] = [
    Palette("clay", 0x1B110C, 0xB4552D, 0xDE9A52, 0xF0DDB6),
    Palette("moss", 0x0C1511, 0x3F8F6B, 0xA3C263, 0xF0E6AE),
    Palette("amber", 0x110902, 0xFFAE2B),
    Palette("blueprint", 0x11386B, 0x8DBDF0, 0xFFFFFF),
    Palette("paper", 0xF3E9D2, 0xC0432B, 0x1B2436),
    Palette("print", 0xF8F4EA, 0xF2A413, 0xF0405A, 0x0B6FB8),
    Palette("earth", 0xE9DDC5, 0x5F7236, 0xB96A22, 0x5A2E1E),
    Palette("pastel", 0xFCF7F2, 0xEE8CA0, 0xA48FE0, 0x62B4D2, 0x6FC29C),
    Palette("delft", 0xF1F4F4, 0x4F8AD2, 0x122C78),
    Palette("sumi", 0xF4F1EA, 0x17181C),
  ]
}

/// One of the palettes that have numbers. Its colours replace a layer's as they are, whatever those were.
package struct NumberedPalette: Sendable {
  package let name: String
  let colors: [Color]
  let background: Gradient

  private init(_ name: String, _ colors: [UInt32], sky: UInt32) {
    self.name = name
    self.colors = colors.map { Color(hex: $0) }
    background = Gradient(top: Color(hex: sky), bottom: Color(hex: 0x010103))
  }

  package static let all: [NumberedPalette] = [
    NumberedPalette("neon", [0xFF2E88, 0xA24BFF, 0x2FB8FF, 0x2BFFC6], sky: 0x0A0620),
    NumberedPalette("ember", [0xFFE29A, 0xFF9A2E, 0xFF3D3D, 0xC21E7A], sky: 0x170505),
    NumberedPalette("glacier", [0xE6FBFF, 0x6FE0FF, 0x3A86FF, 0x6A4DFF], sky: 0x04101F),
    NumberedPalette("phosphor", [0xB8FF6B, 0x3DFF7A, 0x14E0A0, 0x3DFF7A], sky: 0x021208),
    NumberedPalette("sunset", [0x5B5BFF, 0xD14BE8, 0xFF5E6C, 0xFFC24B], sky: 0x14061E),
    NumberedPalette("gold", [0xC9822B, 0xFFD27A, 0xFFF4D6, 0xE0A040], sky: 0x110B04),
    NumberedPalette(
      "prism", [0xFF4040, 0xFFB020, 0xD8FF30, 0x30FF90, 0x30C8FF, 0x6060FF, 0xE050FF], sky: 0x07070C),
    NumberedPalette("silver", [0x9AA8C0, 0xFFFFFF, 0x9AA8C0], sky: 0x0B0D12),
  ]
}

// A place among palettes counts round: 0 is none of them, and after the last comes 0 again.
extension Array {
  package var cycle: Double { Double(count + 1) }

  package func palette(at position: Double) -> Element? {
    let index = Int(flooredRemainder(position.rounded(), cycle))
    return indices.contains(index - 1) ? self[index - 1] : nil
  }
}
