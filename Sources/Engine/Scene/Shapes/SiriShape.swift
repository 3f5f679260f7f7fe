import PhaseloopBase

struct SiriShape: Shape {
  static let amplitude: Parameter = Wave.amplitude(upTo: 1.4)
  static let idle: Parameter = .number("idle", 0.01, range: 0...1.4, "the least amplitude")
  static let frequency: Parameter = Wave.frequency(1.5, range: 0.5...12, "cycles across the frame")
  static let waves: Parameter = .number(
    "waves", 6, range: 1...64, limits: 1...4096, grain: .morphed, variation: 0.6...1.7, "how many waves")
  static let density: Parameter = .number(
    "density", 1, range: 1...600, limits: 0.001...1e6, "the distance between samples")
  static let secondaryLineWidth: Parameter = .number(
    "secondaryLineWidth", 0.5, range: 0.5...40, limits: 0...10_000, "the width of all waves but the first")
  static let flip: Parameter = .flag("flip", true, "lets the last waves turn upside down")
  static let pinned: Parameter = .flag("pinned", true, "holds both ends on the midline")

  let name: String = "siri"
  let summary: String = "Layered waves, each lower and fainter than the one before."
  let parameters: [Parameter] = [
    amplitude, frequency, waves, Layer.speed.defaulting(to: .number(9)),
    Layer.lineWidth.defaulting(to: .number(1.5)), secondaryLineWidth, idle, density, flip, pinned,
  ]

  func pointCount(_ values: Values, frameWidth: Double) -> Double {
    values[Self.waves] * (frameWidth / values[Self.density] + 2)
  }

  /// Between two whole counts the waves spread smoothly, and the last one fades in.
  func strokeCount(_ values: Values) -> Int { Int(values[Self.waves].rounded(.up)) }

  func style(_ ink: inout Pen.Ink, ofStroke stroke: Int, _ values: Values) {
    let waves: Double = values[Self.waves]
    ink.alpha *= min(1, 2 * (1 - Double(stroke) / waves) / 3 + 1 / 3) * min(1, waves - Double(stroke))
    if values.variables[.n] == 1 { ink.position = Double(stroke) / max(1, waves - 1) }
    if stroke > 0 { ink.lineWidth = values[Self.secondaryLineWidth] }
  }

  func draw(stroke: Int, _ values: Values, with pen: inout Pen) {
    let width: Double = pen.width
    let middle: Double = pen.height / 2
    guard width > 0 else { return }
    let factor: Double =
      (1.5 * (1 - Double(stroke) / values[Self.waves]) - 0.8) * max(values[Self.amplitude], values[Self.idle])
    let height: Double =
      (middle - values[Layer.lineWidth] * pen.unit) * (values.settings.flag(Self.flip) ? factor : abs(factor))
    let pinch: Double = values.settings.flag(Self.pinned) ? 1 : 0
    let wanted: Double = (width / (values[Self.density] * pen.unit) - 1e-9).rounded(.up)
    let count: Int = pen.grant(wanted)
    let step = Double(count) < wanted ? width / Double(count) : values[Self.density] * pen.unit
    let turn: Double = tau * values[Self.frequency]
    var angle = Rotor(angle: -values.phase, step: turn * step / width)
    for index in 0..<count {
      let x = Double(index) * step
      let away: Double = x * (2 / width) - 1
      pen.add(x, middle + (1 - pinch * away * away) * height * angle.sine)
      angle.advance()
    }
    pen.add(width, middle + (1 - pinch) * height * sin(turn - values.phase))
    pen.strokeAndFill(values)
  }
}
