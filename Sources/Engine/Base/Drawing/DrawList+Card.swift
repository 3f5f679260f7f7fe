/// The room that a song's card takes, which other words keep out of.
package struct CardRoom: Equatable, Sendable {
  /// Left, top, right and bottom, in pixels.
  package let box: SIMD4<Double>
  /// From 0 to 1, as the card comes and goes.
  package let presence: Double

  package init(box: SIMD4<Double>, presence: Double) { (self.box, self.presence) = (box, presence) }

  /// How far words in the `other` box must rise to stand above it. Where they would leave the picture, they stay.
  package func lift(of other: SIMD4<Double>) -> Double {
    guard all(other.lowHalf .< box.highHalf), all(other.highHalf .> box.lowHalf) else { return 0 }
    let lift = other.w - box.y + 0.12 * (box.w - box.y)
    return lift <= other.y ? (lift * presence).rounded() : 0
  }
}

extension DrawList {
  /// Around its text and pictures, or only its text. Nil if there are none.
  package func box(ofTextOnly isTextOnly: Bool) -> SIMD4<Double>? {
    images.reduce(nil) { (whole: SIMD4<Double>?, image: PlacedImage) in
      guard image.lettering != nil || !isTextOnly else { return whole }
      let (own, rest) = (SIMD4<Double>(image.box(in: size)), whole ?? SIMD4<Double>(image.box(in: size)))
      return SIMD4(
        lowHalf: pointwiseMin(own.lowHalf, rest.lowHalf), highHalf: pointwiseMax(own.highHalf, rest.highHalf))
    }
  }

  package mutating func raise(by pixels: Double) { move(shift: SIMD2(0, -Float(pixels))) }

  /// Whether it has a fill of black that fades out to nothing, as light words need behind them.
  package var hasShade: Bool {
    items.contains { (item: Item) in
      item.form == .fill && stops[item.paint.stops].allSatisfy(\.isBlack)
        && stops[item.paint.stops].contains { $0.alpha == 0 }
    }
  }

  /// For light words in a shade, over a light picture: the words become ink, and the shade a wash of the paper.
  package mutating func turnToInk(on paper: Color) {
    for item in items {
      let isWord = if case .image(let index) = item.form { images[index].lettering != nil } else { false }
      for stop in item.paint.stops where isWord || stops[stop].isBlack {
        let alpha = stops[stop].alpha
        // The lighter a word was, the darker it becomes.
        stops[stop] = isWord ? paper.mixed(with: .black, 0.9 * pow(stops[stop].rgba.y, 2)) : paper
        stops[stop].alpha = alpha
      }
    }
  }
}

extension Color {
  fileprivate var isBlack: Bool { rgba.x + rgba.y + rgba.z == 0 }
}
