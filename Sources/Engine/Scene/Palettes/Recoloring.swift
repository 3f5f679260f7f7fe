import PhaseloopBase

/// What a colour is for, which decides what a palette makes of it.
enum ColorRole: Equatable {
  /// Of a layer's lines and washes, this far through its colours.
  case line(shade: Float)
  /// The same, in a layer that paints solid areas, such as a sun or a hill.
  case solid(shade: Float)
  /// One that a shape has for a part of its own, such as its axes.
  case detail
  case text
}

/// One palette, fitted to one scene's light and dark. Lines keep how far they stand out from the ground, and solid
/// areas keep their order from dark to light.
struct Recoloring {
  /// A line that differs this much from its ground in lightness gets ink at full strength.
  private static let fullContrast: Float = 0.5
  /// A solid area that is this much lighter than its ground is a highlight, which on paper is left blank.
  static let highlight: Float = 0.17

  private let palette: Palette
  private let ground: Oklab
  private let own: Gradient
  /// The lightness of the scene's own ground: at its darker end, its middle and its lighter end.
  private let levels: SIMD3<Float>
  private let hasHighlights: Bool
  private let isKept: Bool

  /// A ground that is `kept` takes the place of the palette's.
  init(_ palette: Palette, over own: Gradient, kept: Bool, hasHighlights: Bool) {
    self.palette = palette
    self.own = own
    isKept = kept
    ground = Oklab(kept ? own.middle : palette.ground)
    let ends = SIMD2(Oklab(own.top).lightness, Oklab(own.bottom).lightness)
    // A ground that was chosen after the scene's colours says nothing of them. Most were made for black.
    levels = kept ? .zero : SIMD3(ends.min(), Oklab(own.middle).lightness, ends.max())
    self.hasHighlights = hasHighlights
  }

  /// Flat, unless the scene has a painted sky, or highlights that need a wash around them.
  var background: Gradient {
    func sky(_ color: Color) -> Color {
      let lightness = Oklab(color).lightness
      let depth = max(0, (ground.isLight ? levels.z - lightness : lightness - levels.x) - 0.15)
      let wash = 0.8 * depth + (ground.isLight && hasHighlights ? 0.14 : 0)
      guard wash > 0 else { return palette.ground }
      return ground.mixed(with: ground.isLight ? palette.tones.color(at: 1) : palette.tones[0], wash).color
    }
    return Gradient(top: sky(own.top), bottom: sky(own.bottom))
  }

  func color(for color: Color, as role: ColorRole) -> Color {
    let lightness = Oklab(color).lightness
    let contrast = abs(lightness - levels.y)
    switch role {
    case .solid
    where levels.y < 0.8 && (!ground.isLight || hasHighlights || lightness < levels.y + Self.highlight):
      return tone(of: lightness).color
    case .line(let shade), .solid(let shade):
      let strength = isKept ? 1 : min(1, contrast / Self.fullContrast).squareRoot()
      return ground.mixed(with: palette.inks.color(at: shade).standing(0.12, outFrom: ground), strength).color
    case .detail:
      return palette.tones.color(at: ground.isLight ? 2 - 2.5 * contrast : 2.5 * contrast - 1).standing(
        0.25, outFrom: ground
      ).color
    case .text:
      // What cannot be read on the scene's own ground must be meant for something else.
      guard contrast > 0.25 else { return color }
      return palette.tones.color(at: ground.isLight ? 0 : 1).standing(0.58, outFrom: ground).color
    }
  }

  private func tone(of lightness: Float) -> Oklab {
    guard ground.isLight else {
      let rise = (lightness - levels.x) / max(0.1, 0.92 - levels.x)
      guard rise > 0 else { return ground.mixed(with: Oklab(lightness: 0), min(1, -3 * rise)) }
      let ink = palette.tones.color(at: 2.5 * rise - 1.5).standing(0.25, outFrom: ground)
      return ground.mixed(with: ink, min(1, rise / (palette.tones.count > 1 ? 0.6 : 1)))
    }
    let fall = (levels.y + Self.highlight - lightness) / 0.5
    guard fall > 0 else { return ground.mixed(with: Oklab(lightness: 1), min(0.7, -1.5 * fall)) }
    let ink = palette.tones.color(at: 1.4 - 1.4 * fall)
    return ground.mixed(with: ink, min(1, 0.45 + fall * (palette.tones.count > 1 ? 2 : 0.55)))
  }
}
