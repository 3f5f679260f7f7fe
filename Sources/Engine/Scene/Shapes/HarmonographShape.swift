import PhaseloopBase

struct HarmonographShape: Shape {
  static let frequency: Parameter = Wave.frequency(
    2, range: 1...8, variation: 0.997...1.003, "of the first pendulum across")
  static let frequencyY: Parameter = .number(
    "frequencyY", 3, range: 1...8, "of the first pendulum up and down")
  static let secondX: Parameter = .number(
    "secondX", 3, range: 1...8, "the frequency of the second pendulum across")
  static let secondY: Parameter = .number(
    "secondY", 2, range: 1...8, "the frequency of the second pendulum up and down")
  static let balance: Parameter = .number(
    "balance", 0.4, range: 0...1, limits: 0...1, variation: 0.5...1.5,
    "the second pendulums' share; 0 for a Lissajous figure")
  static let detune: Parameter = .number(
    "detune", 0.01, range: -0.05...0.05, variation: 0.4...1.8,
    "added to the first frequencies, so that the figure drifts as it dies")
  static let damping: Parameter = .number(
    "damping", 0.05, range: 0...0.3, limits: 0...1000, variation: 0.7...1.4,
    "how fast the swing dies: each turn multiplies it by exp(-damping)")
  static let turns: Parameter = .number(
    "turns", 30, range: 1...100, limits: 0...100_000, "how long the pen runs, in turns of 2π")

  let name: String = "harmonograph"
  let summary: String = "A pen swung by two damped pendulums on each axis."
  let parameters: [Parameter] = [
    Wave.amplitude, frequency, frequencyY, secondX, secondY, balance, detune, damping, turns,
    Layer.speed(0.5, range: -3...3), Layer.lineWidth.defaulting(to: .number(1.5)),
  ]

  private func rates(_ values: Values) -> SIMD4<Double> {
    SIMD4(
      values[Self.frequency] + values[Self.detune], values[Self.frequencyY] - values[Self.detune],
      values[Self.secondX], values[Self.secondY])
  }

  /// Enough steps to stay within a tenth of a pixel.
  private func stepCount(_ values: Values, radius: Double) -> Double {
    let squares: SIMD4<Double> = rates(values) * rates(values)
    let acceleration: Double = mix(squares.lowHalf.max(), squares.highHalf.max(), values[Self.balance])
    return 8 + values[Self.turns] * tau * (abs(radius) * acceleration / 0.8).squareRoot()
  }

  func pointCount(_ values: Values, frameWidth: Double) -> Double { stepCount(values, radius: 540) }

  func draw(stroke: Int, _ values: Values, with pen: inout Pen) {
    // The count does not follow the amplitude, so the points do not crawl along the curve as it breathes.
    let count: Int = pen.grant(stepCount(values, radius: pen.placement.reach))
    let step: Double = values[Self.turns] * tau / Double(count)
    let rates: SIMD4<Double> = rates(values) * step
    let phase: Double = values.phase
    let balance: Double = values[Self.balance]
    var first: (x: Rotor, y: Rotor) = (Rotor(angle: phase, step: rates[0]), Rotor(angle: 0, step: rates[1]))
    var second: (x: Rotor, y: Rotor) = (
      Rotor(angle: Double.pi / 2, step: rates[2]), Rotor(angle: Double.pi / 2 + phase, step: rates[3])
    )
    var radius: Double = pen.placement.reach * values[Wave.amplitude]
    let decay: Double = exp(-values[Self.damping] * step / tau)
    for _ in 0...count {
      pen.add(
        pen.width / 2 + radius * mix(first.x.sine, second.x.sine, balance),
        pen.height / 2 - radius * mix(first.y.sine, second.y.sine, balance))
      radius *= decay
      first.x.advance()
      first.y.advance()
      second.x.advance()
      second.y.advance()
    }
    pen.strokeAndFill(values)
  }
}
