import PhaseloopBase

struct RouletteShape: Shape {
  enum Kind: Int, CaseIterable { case hypo, epi }

  static let innerRadius: Parameter = .number(
    "innerRadius", 125, range: 10...150, limits: 1...10_000, grain: .crossFaded, "R, the fixed circle")
  static let outerRadius: Parameter = .number(
    "outerRadius", 75, range: 10...150, limits: 1...10_000, grain: .crossFaded, "r, the rolling circle")
  static let distance: Parameter = .number(
    "distance", 25, range: 1...150, limits: 0...1e6, variation: 0.65...1.35, isRatio: true,
    "the pen's offset from the rolling circle's centre")
  static let amount: Parameter = .number(
    "amount", 1, range: 0...1, limits: 0...1, "how much of the curve is drawn")
  static let start: Parameter = .number(
    "start", 0, range: 0...1, limits: 0...1, "how much of its beginning is left out")
  static let hue: Parameter = .number("hue", 0.6, range: 0...1, "the colour, unless `color` is given")
  static let kind: Parameter = .choice("kind", Kind.hypo, "whether the circle rolls inside or outside")
  static let fit: Parameter = .flag(
    "fit", true, "scales it to touch the frame; if false, a radius of 150 touches the frame")

  /// The most pixels that the polyline strays from the curve.
  private static let tolerance: Double = 0.095

  let name: String = "roulette"
  let summary: String = "The spirograph: a pen in a circle that rolls around another."
  let parameters: [Parameter] = [
    distance, outerRadius, innerRadius, amount, start, hue, kind, fit, Layer.speed(0, range: -3...3),
    Layer.lineWidth.defaulting(to: .number(1)), Layer.color.defaulting(to: nil),
    Layer.colorBy.defaulting(to: .choice(ColorAxis.radius)),
  ]
  var stickY: Parameter { Self.distance }
  var stickX: Parameter { Self.outerRadius }
  var hueKey: Parameter? { Self.hue }

  private struct Figure {
    /// The radius of the rolling centre's orbit, and the pen's offset.
    let orbit: Double
    let pen: Double
    /// How fast the pen turns for each radian of the orbit.
    let ratio: Double
    /// The orbits until the curve closes.
    let laps: Int
    let isOutside: Bool

    init(_ values: Values) {
      let fixed: Double = values[innerRadius].rounded()
      let rolling: Double = values[outerRadius].rounded()
      isOutside = values.settings.choice(kind, or: Kind.hypo) == .epi
      orbit = isOutside ? fixed + rolling : fixed - rolling
      pen = values[distance]
      ratio = orbit / rolling
      laps = Int(rolling) / greatestCommonDivisor(Int(fixed), Int(rolling))
    }

    /// A chord strays by at most an eighth of the acceleration times the step squared.
    func stepsPerLap(scale: Double) -> Double {
      max(
        8,
        (tau * (abs(scale) * (abs(orbit) + pen * ratio * ratio) / (8 * tolerance)).squareRoot()).rounded(.up))
    }
  }

  func pointCount(_ values: Values, frameWidth: Double) -> Double {
    let figure = Figure(values)
    let scale: Double = values.settings.flag(Self.fit) ? 540 / max(1, abs(figure.orbit) + figure.pen) : 3.6
    return Double(figure.laps) * figure.stepsPerLap(scale: scale)
  }

  /// Turning a whole figure by one lap's worth of phase gives the same figure, traced from another point.
  func period(_ values: Values) -> Double {
    let isWhole: Bool =
      values[Self.amount] == 1 && values[Self.start] == 0 && !values.isFormula(Self.amount)
      && !values.isFormula(Self.start)
    let isSteady: Bool = !values.isFormula(Self.innerRadius) && !values.isFormula(Self.outerRadius)
    let showsItsStart: Bool =
      values[Layer.fade] > 0 || values.settings.choice(Layer.colorBy, or: ColorAxis.radius) == .stroke
    return isWhole && isSteady && !showsItsStart ? tau / Double(Figure(values).laps) : tau
  }

  func draw(stroke: Int, _ values: Values, with pen: inout Pen) {
    let figure = Figure(values)
    let side: Double = min(pen.width, pen.height)
    let scale: Double =
      values.settings.flag(Self.fit)
      ? (side - values[Layer.lineWidth] * pen.unit) / 2 / max(1e-9, abs(figure.orbit) + figure.pen)
      : side / 300
    // The same number of steps in every lap makes the polyline itself repeat with the period.
    let count: Int = pen.grant(Double(figure.laps) * figure.stepsPerLap(scale: scale * pen.placement.scale))
    let step: Double = tau * Double(figure.laps) / Double(count)
    let period: Double = period(values)
    let phase: Double = flooredRemainder(values.phase + 0.382 * period, period) - 0.382 * period
    let from: Double = values[Self.start] * Double(count)
    let to: Double = values[Self.amount] * Double(count)
    guard from <= to else { return }

    let centre = SIMD2<Double>(pen.width, pen.height) / 2
    let arm = SIMD2<Double>(figure.isOutside ? -figure.pen : figure.pen, -figure.pen) * scale
    func rotors(at position: Double) -> (orbit: Rotor, spin: Rotor) {
      (
        Rotor(angle: position * step, step: step),
        Rotor(angle: figure.ratio * position * step + phase, step: figure.ratio * step)
      )
    }
    func point(_ angles: (orbit: Rotor, spin: Rotor)) -> SIMD2<Double> {
      centre + SIMD2(angles.orbit.cosine, angles.orbit.sine) * (figure.orbit * scale) + SIMD2(
        angles.spin.cosine, angles.spin.sine) * arm
    }
    pen.path.append(point(rotors(at: from)))
    var angles: (orbit: Rotor, spin: Rotor) = rotors(at: from.rounded(.down) + 1)
    for _ in stride(from: Int(from) + 1, to: Int(to.rounded(.up)), by: 1) {
      pen.path.append(point(angles))
      angles.orbit.advance()
      angles.spin.advance()
    }
    pen.path.append(point(rotors(at: to)))
    pen.strokeAndFill(values)
  }

  /// Radii that differ by one give another figure altogether, so a mutation stays close, and avoids the
  /// figures with too few petals to be interesting or, with all its copies, too many to be seen.
  func mutation(of current: (Parameter) -> Double, using random: inout SeededRandom) -> [(Parameter, Double)]
  {
    let fixed = Int(current(Self.innerRadius).rounded())
    let rolling = Int(current(Self.outerRadius).rounded())
    let petals = 5...max(9, Int(50 / current(Layer.copies)))
    let good: [SIMD2<Int>] = (0..<169).map { SIMD2(fixed + $0 / 13 - 6, rolling + $0 % 13 - 6) }.filter {
      (radii: SIMD2<Int>) in
      radii.min() >= 10 && radii.max() <= 150 && radii != SIMD2(fixed, rolling)
        && petals.contains(radii.x / greatestCommonDivisor(radii.x, radii.y))
    }
    guard let radii = good.randomElement(using: &random) else { return [] }
    return [(Self.innerRadius, Double(radii.x)), (Self.outerRadius, Double(radii.y))]
  }
}
