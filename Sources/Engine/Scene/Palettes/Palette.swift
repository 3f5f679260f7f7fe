import PhaseloopBase

/// A set of colours that can stand in for any scene's own.
package struct Palette: Sendable {
  package let name: String
  let colors: [Color]
  let background: Gradient

  private init(_ name: String, _ colors: [UInt32], sky: UInt32) {
    self.name = name
    self.colors = colors.map { Color(hex: $0) }
    background = Gradient(top: Color(hex: sky), bottom: Color(hex: 0x010103))
  }

  package static let all: [Palette] = [
    Palette("neon", [0xFF2E88, 0xA24BFF, 0x2FB8FF, 0x2BFFC6], sky: 0x0A0620),
    Palette("ember", [0xFFE29A, 0xFF9A2E, 0xFF3D3D, 0xC21E7A], sky: 0x170505),
    Palette("glacier", [0xE6FBFF, 0x6FE0FF, 0x3A86FF, 0x6A4DFF], sky: 0x04101F),
    Palette("phosphor", [0xB8FF6B, 0x3DFF7A, 0x14E0A0, 0x3DFF7A], sky: 0x021208),
    Palette("sunset", [0x5B5BFF, 0xD14BE8, 0xFF5E6C, 0xFFC24B], sky: 0x14061E),
    Palette("gold", [0xC9822B, 0xFFD27A, 0xFFF4D6, 0xE0A040], sky: 0x110B04),
    Palette("prism", [0xFF4040, 0xFFB020, 0xD8FF30, 0x30FF90, 0x30C8FF, 0x6060FF, 0xE050FF], sky: 0x07070C),
    Palette("silver", [0x9AA8C0, 0xFFFFFF, 0x9AA8C0], sky: 0x0B0D12),
  ]

  /// A scene's `palette` counts round: 0 is its own colours, and after the last palette comes 0 again.
  package static var cycle: Double { Double(all.count + 1) }

  package static func wrapped(_ position: Double) -> Double { flooredRemainder(position, cycle) }

  /// Nil for the scene's own colours.
  package static func at(_ position: Double) -> Palette? {
    let index = Int(wrapped(position.rounded()))
    return all.indices.contains(index - 1) ? all[index - 1] : nil
  }
}
