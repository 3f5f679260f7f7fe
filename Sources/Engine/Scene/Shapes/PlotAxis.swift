import PhaseloopBase

/// One axis of a plot: the data's extremes, stretched over a length in pixels.
struct PlotAxis {
  var low: Double
  var high: Double
  let length: Double

  mutating func include(_ value: Double) {
    low = min(low, value)
    high = max(high, value)
  }

  /// Flat data is centred.
  func position(of value: Double) -> Double { isFlat ? length / 2 : (value - low) / (high - low) * length }

  private var isFlat: Bool { high - low < 1e-12 }

  /// Visits about five round values. One just past an extreme counts too, so that the outermost labels do
  /// not flicker as the samples slide over a crest.
  private func forEachTick(_ visit: (_ position: Double, _ label: String) -> Void) {
    guard !isFlat else { return visit(length / 2, low.brief(2)) }
    let power: Double = pow(10, log10((high - low) / 6).rounded(.down))
    let ratio: Double = (high - low) / 6 / power
    let step: Double = power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10)
    let slack: Double = (high - low) * 0.02
    for index in stride(from: ((low - slack) / step).rounded(.up), through: (high + slack) / step, by: 1)
      .prefix(12)
    {
      visit(
        position(of: index * step).clamped(to: 0...length),
        (index * step).fixed(max(0, Int(-log10(step).rounded(.down)))))
    }
  }

  /// Ticks and labels go outside the frame, or inside where the picture has no room for them.
  static func draw(x: PlotAxis, y: PlotAxis, frequency: Double, with pen: inout Pen) {
    let unit: Double = pen.unit
    let corner: SIMD2<Double> = pen.placement.place(0, pen.height)
    let left: Double = corner.x >= 105 * unit ? -unit : unit
    let down = Double(pen.list.size.height) - corner.y >= 90 * unit ? unit : -unit
    x.forEachTick { (position: Double, label: String) in
      pen.add(position, pen.height)
      pen.add(position, pen.height + 9 * down)
      pen.lift()
      pen.write(label, at: SIMD2(position, pen.height + 28 * down), size: 22 * unit)
    }
    y.forEachTick { (position: Double, label: String) in
      pen.add(0, pen.height - position)
      pen.add(9 * left, pen.height - position)
      pen.lift()
      pen.write(label, at: SIMD2(16 * left, pen.height - position), size: 22 * unit, anchor: left < 0 ? 1 : 0)
    }
    pen.write("Angle [rad]", at: SIMD2(pen.width / 2, pen.height + 70 * down), size: 26 * unit)
    pen.write(
      "sin(\(frequency.brief(1))·x)", at: SIMD2(88 * left, pen.height / 2), size: 26 * unit, isUpright: false)
    pen.stroke()
  }
}
