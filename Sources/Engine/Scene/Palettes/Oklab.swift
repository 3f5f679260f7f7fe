import PhaseloopBase

/// A colour in Björn Ottosson's OKLab, where equal steps look about equally large.
package struct Oklab: Equatable, Sendable {
  /// From 0 for black to 1 for white.
  package var lightness: Float
  /// Toward red, and toward yellow. Its length is the chroma.
  package var tint: SIMD2<Float> = .zero
}

extension Oklab {
  package init(_ color: Color) {
    let light = SIMD3(Color.linear(color.rgba.x), Color.linear(color.rgba.y), Color.linear(color.rgba.z))
    func cone(_ weights: SIMD3<Float>) -> Float { cbrt((light * weights).sum()) }
    let cones = SIMD3(
      cone([0.4122215, 0.5363325, 0.0514460]), cone([0.2119035, 0.6806995, 0.1073970]),
      cone([0.0883025, 0.2817188, 0.6299787]))
    func axis(_ weights: SIMD3<Float>) -> Float { (cones * weights).sum() }
    lightness = axis([0.2104543, 0.7936178, -0.0040720])
    tint = SIMD2(axis([1.9779985, -2.4285922, 0.4505937]), axis([0.0259040, 0.7827718, -0.8086758]))
  }

  package var chroma: Float { tint.squaredLength.squareRoot() }

  /// What a screen cannot show loses chroma until it can.
  var color: Color {
    var shown = Oklab(lightness: lightness.clamped(to: 0...1), tint: tint)
    for _ in 0..<40 where shown.linear.min() < -0.002 || shown.linear.max() > 1.002 { shown.tint *= 0.95 }

    let light = shown.linear
    return Color(rgba: SIMD4(Color.encoded(light.x), Color.encoded(light.y), Color.encoded(light.z), 1))
  }

  /// In a straight line, as one paint thins another.
  func mixed(with other: Oklab, _ amount: Float) -> Oklab {
    Oklab(
      lightness: lightness + (other.lightness - lightness) * amount, tint: tint + (other.tint - tint) * amount
    )
  }

  /// Round the shorter way of the hues, so that two opposite colours do not meet in grey.
  func turned(toward other: Oklab, _ amount: Float) -> Oklab {
    var mixed = mixed(with: other, amount)
    let strength = chroma + (other.chroma - chroma) * amount
    guard strength > 1e-4 else { return mixed }
    let start = atan2(tint.y, tint.x)
    // A colour that is nearly grey has little say in the hue.
    let hue =
      start + remainder(atan2(other.tint.y, other.tint.x) - start, 2 * .pi) * amount * other.chroma / strength
    mixed.tint = SIMD2(cos(hue), sin(hue)) * strength
    return mixed
  }

  /// At least `distance` lighter or darker than a ground, whichever there is more room for.
  func standing(_ distance: Float, outFrom ground: Oklab) -> Oklab {
    let moved =
      ground.isLight
      ? min(lightness, ground.lightness - distance) : max(lightness, ground.lightness + distance)
    return Oklab(lightness: moved, tint: tint)
  }

  var isColorful: Bool { chroma > 0.07 }

  /// Whether ink shows on it better than light does.
  var isLight: Bool { lightness > 0.62 }

  private var linear: SIMD3<Float> {
    let green: SIMD3<Float> = SIMD3(0.3963378, -0.1055613, -0.0894842) * tint.x
    let blue: SIMD3<Float> = SIMD3(0.2158038, -0.0638542, -1.2914855) * tint.y
    let roots = lightness + green + blue
    let cones = roots * roots * roots
    func channel(_ weights: SIMD3<Float>) -> Float { (cones * weights).sum() }
    return SIMD3(
      channel([4.0767417, -3.3077116, 0.2309699]), channel([-1.2684380, 2.6097574, -0.3413194]),
      channel([-0.0041961, -0.7034186, 1.7076147]))
  }
}

extension [Oklab] {
  /// The colour at `shade`, with these spread evenly over 0...1.
  func color(at shade: Float) -> Oklab {
    let position = shade.clamped(to: 0...1) * Float(count - 1)
    return self[Int(position)].turned(
      toward: self[Swift.min(Int(position) + 1, count - 1)], position - Float(Int(position)))
  }
}
