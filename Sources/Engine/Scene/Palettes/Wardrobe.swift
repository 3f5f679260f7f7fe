import PhaseloopBase

/// The palettes that a director dresses scenes in, by families that go together.
package enum Wardrobe {
  struct Family: Sendable {
    /// The `force` of the music that it suits.
    let forces: ClosedRange<Float>
    let palettes: [Palette]

    var ground: Ground { Ground(palettes[0].ground) }

    fileprivate init(for forces: ClosedRange<Float>, _ palettes: Palette...) {
      self.forces = forces
      self.palettes = palettes
    }

    func misfit(to force: Float) -> Float { abs(force - force.clamped(to: forces)) }
  }

  /// A name is neither a scene's, which `--without` would confuse, nor a colour's, which `palette` takes as a ground.
  static let families: [Family] = [
    Family(
      for: 0.55...1,
      Palette("cinder", 0x0E0403, 0xD92B14, 0xFF6A14, 0xFFC04A),
      Palette("blood", 0x0A0204, 0xC8102E, 0xFF3038, 0xFF9080),
      Palette("magma", 0x0A0308, 0xB81555, 0xF2452A, 0xFF9A1F)),
    Family(
      for: 0...0.65, cycled("amber"), cycled("clay"),
      Palette("brass", 0x080604, 0xB8741C, 0xF0B030, 0xFFE28A)),
    Family(
      for: 0...0.5, cycled("moss"),
      Palette("fern", 0x04100B, 0x1F9E6A, 0x4FDC8A, 0xA8F5B0),
      Palette("firefly", 0x05100E, 0x2A8A58, 0xA8D830, 0xF4F060)),
    Family(
      for: 0.6...1,
      Palette("acid", 0x030A04, 0x1FAE2C, 0x7CF01E, 0xD8FF70),
      Palette("venom", 0x050802, 0x6FB800, 0xC8F010, 0xF8FF50),
      Palette("radar", 0x010A08, 0x00B858, 0x20FF90, 0xA0FFD0)),
    Family(
      for: 0.15...0.8,
      Palette("lagoon", 0x01100F, 0x0B9CAC, 0x1FD8C8, 0x8CF8D8),
      Palette("abyss", 0x020C14, 0x0A7CC8, 0x12C8E0, 0x6CF0F0),
      Palette("reef", 0x03120F, 0x0FA8B0, 0x3FE8B0, 0xD0F56A)),
    Family(
      for: 0...0.85,
      Palette("frost", 0x020A16, 0x2467F0, 0x3FC4FF, 0xB0ECFF),
      Palette("cobalt", 0x030418, 0x3A4BFF, 0x4F8BFF, 0xB8D0FF), cycled("blueprint")),
    Family(
      for: 0...0.5,
      Palette("twilight", 0x0D0A1E, 0x5A5FD8, 0xB86AE0, 0xFF9AB8),
      Palette("heather", 0x100A1A, 0x7A4FE0, 0xB470F0, 0xEAB8F8),
      Palette("moonlight", 0x090C1C, 0x5A6CE8, 0x94A0FF, 0xD0D4FF)),
    Family(
      for: 0.55...0.85,
      Palette("disco", 0x0B0314, 0x7A3DFF, 0xE040D0, 0xFF70A8),
      Palette("laser", 0x06031A, 0xFF2E9A, 0x8A5CFF, 0x2EE6FF),
      Palette("candy", 0x10030F, 0xFF2E7A, 0xFF5AB8, 0xFFB0DC)),
    Family(
      for: 0.65...1,
      Palette("steel", 0x06070A, 0x8494B0, 0xFFFFFF),
      Palette("bone", 0x070505, 0xE01B24, 0xC9C2B8, 0xFFFFFF),
      Palette("thunder", 0x04070C, 0x3A5C8C, 0x7FA8D8, 0xE0F0FF)),
    Family(for: 0...0.4, cycled("sumi"), cycled("delft"), cycled("paper")),
    Family(
      for: 0...0.45, cycled("earth"),
      Palette("sage", 0xE8EDDD, 0x7FA06A, 0x2F6B58, 0x1C3A34),
      Palette("sand", 0xF4E6CF, 0xD9913A, 0xB5482A, 0x4A2A30)),
    Family(
      for: 0...0.35, cycled("pastel"),
      Palette("blossom", 0xFDF1EF, 0xF0879E, 0xC9447A, 0x6A2A5E),
      Palette("sorbet", 0xFFF6E8, 0xF7A541, 0xF0647A, 0x8E6AD8)),
    Family(
      for: 0.35...0.5, cycled("print"),
      Palette("riso", 0xF7F1E6, 0xFF4F9A, 0x1F4FD8),
      Palette("poster", 0xFFF3C4, 0xF2361C, 0x15151A)),
  ]

  /// Each with the position of its family.
  static let palettes: [(palette: Palette, family: Int)] = families.indices.flatMap { (family: Int) in
    families[family].palettes.map { ($0, family) }
  }

  package static let names: [String] = palettes.map(\.palette.name)

  static func palette(named name: String) -> Palette? {
    palettes.first { $0.palette.name.matches(name) }?.palette
  }

  /// The position of the palette whose inks are most like these, in one of the families that are `allowed`.
  static func twin(of inks: [Oklab], among allowed: (Family) -> Bool) -> Int? {
    let own = inks.impression
    return palettes.indices.filter { allowed(families[palettes[$0].family]) }.min {
      (impressions[$0] - own).squaredLength < (impressions[$1] - own).squaredLength
    }
  }

  /// The family that some colours are most like, unless one of them has a hue that is foreign to it.
  static func family(of inks: [Oklab], on ground: Ground) -> Int? {
    guard let twin = twin(of: inks, among: { $0.ground == ground }) else { return nil }
    let hues = families[palettes[twin].family].palettes.flatMap(\.inks).filter(\.isColorful)
    let isAtHome = inks.filter(\.isColorful).allSatisfy { (ink: Oklab) in
      hues.contains { ($0.tint * ink.tint).sum() > 0.85 * $0.chroma * ink.chroma }
    }
    return isAtHome ? palettes[twin].family : nil
  }

  /// How different two families look, from 0 to about 0.3.
  static func distance(betweenFamily first: Int, and second: Int) -> Float {
    (familyImpressions[first] - familyImpressions[second]).squaredLength.squareRoot()
  }

  private static let impressions: [SIMD3<Float>] = palettes.map(\.palette.inks.impression)
  private static let familyImpressions: [SIMD3<Float>] = families.map {
    $0.palettes.flatMap(\.inks).impression
  }

  private static func cycled(_ name: String) -> Palette { Palette.named.filter { $0.name == name }[0] }
}

package enum Ground: String, CaseIterable, Sendable {
  case dark, light

  init(_ color: Color) { self = Oklab(color).isLight ? .light : .dark }
}

extension [Oklab] {
  /// Some colours at a glance: their mean tint, and their mean chroma, which tells a rainbow from a grey.
  fileprivate var impression: SIMD3<Float> {
    reduce(.zero) { $0 + SIMD3($1.tint, $1.chroma) } / Float(Swift.max(1, count))
  }
}
