import PhaseloopBase

/// The palettes that a director dresses scenes in.
enum Wardrobe {
  /// What a picture's colours are, at a glance.
  enum Tone: Sendable { case light, warm, green, blue, purple, mixed }

  static let palettes: [Palette] =
    Palette.named + [
      Palette("ember", 0x0E0403, 0xD92B14, 0xFF8A1F, 0xFFE6A8),
      Palette("glacier", 0x020A16, 0x2467F0, 0x4FD2FF, 0xEAFBFF),
      Palette("gold", 0x080604, 0xB8741C, 0xFFC65A, 0xFFF6DC),
      Palette("lagoon", 0x01100F, 0x0B9C9C, 0x46F0C0, 0xFFF0A8),
      Palette("copper", 0x030E12, 0x17B0A8, 0xF2E2C0, 0xFF7A33),
      Palette("blood", 0x0A0204, 0xC8102E, 0xFF5A4A, 0xFFF0E8),
      Palette("lime", 0x030A04, 0x1F9E3C, 0xA8F02E, 0xF8FFD8),
      Palette("silver", 0x06070A, 0x8494B0, 0xFFFFFF),
      Palette("flare", 0x030616, 0x2B6BFF, 0xE8F0FF, 0xFFB02E),
      Palette("orchid", 0x0B0314, 0x7A3DFF, 0xFF4FA8, 0xFFD8B0),
      Palette("coral", 0x04121C, 0xFF5A5F, 0xFFB38A, 0x5FE0D8),

    ]

  /// Of a palette, or with nil of the scene's own colours.
  static func tone(of palette: Int?, on scene: Scene) -> Tone {
    let ground = palette.map { palettes[$0].ground } ?? scene.background.gradient.middle
    let inks =
      palette.map { palettes[$0].inks }
      ?? scene.layers.flatMap { $0.settings.colors(Layer.color) ?? [] }.map(Oklab.init)
    let mean = Oklab(lightness: 0, tint: inks.reduce(.zero) { $0 + $1.tint } / Float(max(1, inks.count)))
    guard !Oklab(ground).isLight else { return .light }
    guard mean.chroma > 0.04 else { return .mixed }
    return switch atan2(mean.tint.y, mean.tint.x) * 180 / .pi {
    case -85..<5: .purple
    case 5..<105: .warm
    case -170..<(-85): .blue
    default: .green
    }
  }
}
