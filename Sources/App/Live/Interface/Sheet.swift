import PhaseloopBase

/// A page of a fixed size, centred in the window and shrunk to fit it.
struct Sheet {
  private static let margin: Double = 40

  /// Pixels in one of its units.
  let unit: Double
  /// Its top left corner, in those units.
  let corner: SIMD2<Double>

  init(_ size: SIMD2<Double>, in window: PixelSize) {
    unit = min(window.displayUnit, (window.sides / (size + Self.margin)).min())
    corner = (window.sides / unit - size) / 2
  }

  func point(at pixel: SIMD2<Double>) -> SIMD2<Double> { pixel / unit - corner }
}

extension PixelSize {
  /// Pixels in one unit of the display. A small window gets larger type than its share, to stay readable.
  var displayUnit: Double { max(unit, min(0.75, unit * 1.6)) }
}
