import PhaseloopBase

/// Two neighbouring palettes, and how far the scene is from the first to the second.
struct PaletteMix {
  private let first: Palette?
  private let second: Palette?
  private let amount: Float

  init(position: Double) {
    let whole: Double = position.rounded(.down)
    first = Palette.at(whole)
    second = position == whole ? nil : Palette.at(whole + 1)
    amount = Float(position - whole)
  }

  func background(_ own: Gradient) -> Gradient {
    (first?.background ?? own).mixed(with: second?.background ?? own, amount)
  }

  /// Replaces `colors` with the palette's, keeping their alpha.
  func recolor(_ colors: inout [Color]) {
    guard first != nil || second != nil else { return }
    let count: Int = colors.count
    // Thirteen stops land on every stop of a list of 2, 3, 4, 5 or 7.
    for stop in 0...12 {
      let shade = Float(stop) / 12
      let own: Color = colors[..<count].color(at: shade)
      var color: Color = (first?.colors.color(at: shade) ?? own).mixed(
        with: second?.colors.color(at: shade) ?? own, amount)
      color.alpha = own.alpha
      colors.append(color)
    }
    colors.removeFirst(count)
  }
}
