import PhaseloopBase

/// A scene's colours at one moment. A numbered palette wins over a named one, and that over the scene's own list or
/// picture. Between two palettes of a kind, they mix.
struct PaletteMix {
  private struct Pair<Element> {
    let first: Element?
    let second: Element?
    let amount: Float

    init<Source>(among palettes: [Source], at position: Double, fitting fit: (Source) -> Element) {
      let whole = position.rounded(.down)
      first = palettes.palette(at: whole).map(fit)
      second = position == whole ? nil : palettes.palette(at: whole + 1).map(fit)
      amount = Float(position - whole)
    }

    var isOn: Bool { first != nil || second != nil }

    func color(over under: Color, _ color: (Element) -> Color) -> Color {
      (first.map(color) ?? under).mixed(with: second.map(color) ?? under, amount)
    }
  }

  /// The stops that a list of colours becomes. Thirteen land on every stop of a list of 2, 3, 4, 5 or 7.
  private static let stopCount: Int = 13

  private(set) var background: Gradient
  private let listed: Recoloring?
  private let named: Pair<Recoloring>
  private let numbered: Pair<NumberedPalette>
  private let hasImage: Bool
  private let ownLevel: Float
  /// That of the ground that is drawn on, if it is not the scene's own.
  private var newGround: Oklab?

  init(for scene: Scene? = nil, listed: Palette? = nil, valueOf: (Parameter) -> Double = { _ in 0 }) {
    let own = scene?.background ?? Background()
    func fit(_ palette: Palette) -> Recoloring {
      Recoloring(palette, over: own.gradient, kept: own.isLocked, hasHighlights: scene?.hasHighlights == true)
    }
    self.listed = listed.map(fit)
    named = Pair(among: Palette.named, at: valueOf(Scene.namedPalette), fitting: fit)
    numbered = Pair(among: NumberedPalette.all, at: valueOf(Scene.palette)) { $0 }
    hasImage = !own.image.isEmpty
    ownLevel = own.isLocked ? 0 : Oklab(own.gradient.middle).lightness
    background = own.gradient
    guard isOn else { return }
    if !own.isLocked { background = Gradient(top: end(\.top), bottom: end(\.bottom)) }
    newGround = Oklab(background.middle)
  }

  var isOn: Bool { listed != nil || named.isOn || numbered.isOn }

  /// How far a scene that was made of light is now drawn in ink, from 0 to 1.
  var inkiness: Double {
    guard isOn, let newGround, ownLevel < 0.62, !hasImage else { return 0 }
    return ease(Double(newGround.lightness - 0.55) / 0.2)
  }

  /// For an overlay, whose text must be read over another scene's ground.
  mutating func lay(over ground: Gradient) { newGround = Oklab(ground.middle) }

  /// Light shows nothing on paper, and ink nothing in the dark.
  func blend(for own: Blend) -> Blend {
    guard isOn, own != .normal, let newGround, !hasImage else { return own }
    return newGround.isLight ? .multiply : own == .multiply ? .screen : own
  }

  /// Replaces a layer's `colors` with the palette's, keeping their alpha.
  func recolor(_ colors: inout [Color], isSolid: Bool) {
    guard isOn else { return }
    let count = colors.count
    for stop in 0..<Self.stopCount {
      let shade = Float(stop) / Float(Self.stopCount - 1)
      let own = colors[..<count].color(at: shade)
      let role: ColorRole = isSolid ? .solid(shade: shade) : .line(shade: shade)
      var color = numbered.color(over: fitted(own, as: role)) { $0.colors.color(at: shade) }
      color.alpha = own.alpha
      colors.append(color)
    }
    colors.removeFirst(count)
  }

  /// For a colour that numbered palettes leave alone.
  func color(for own: Color, as role: ColorRole) -> Color {
    guard let newGround, role != .text || !hasImage else { return own }
    var color = numbered.color(over: fitted(own, as: role)) { _ in own }
    if role == .text, abs(Oklab(own).lightness - ownLevel) > 0.25,
      abs(Oklab(color).lightness - newGround.lightness) < 0.25
    {
      color = Oklab(color).standing(0.58, outFrom: newGround).color
    }
    color.alpha = own.alpha
    return color
  }

  private func fitted(_ own: Color, as role: ColorRole) -> Color {
    named.color(over: listed?.color(for: own, as: role) ?? own) { $0.color(for: own, as: role) }
  }

  private func end(_ end: (Gradient) -> Color) -> Color {
    let fitted = named.color(over: end(listed?.background ?? background)) { end($0.background) }
    return numbered.color(over: fitted) { end($0.background) }
  }
}
