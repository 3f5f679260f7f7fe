import PhaseloopBase

struct TaperedShape: Shape {
  static let frequency: Parameter = Wave.frequency(4, range: 1...20, "radians for each unit of x")
  static let taper: Parameter = .number(
    "taper", 1, range: 0.1...8, limits: 0...1e6, variation: 0.7...1.6, "K in the envelope (K/(K + x⁴))^K")

  let name: String = "tapered"
  let summary: String = "A voice wave: a sine that dies away toward both ends."
  let parameters: [Parameter] = [
    Wave.amplitude, frequency, taper, Wave.steps, Wave.range, Layer.lineWidth.defaulting(to: .number(7)),
  ]

  func pointCount(_ values: Values, frameWidth: Double) -> Double { values[Wave.steps] }

  func draw(stroke: Int, _ values: Values, with pen: inout Pen) {
    let count: Int = pen.grant(values[Wave.steps])
    let range: [Double] = values.settings.numbers(Wave.range)
    let amplitude: Double = values[Wave.amplitude]
    let frequency: Double = values[Self.frequency]
    let taper: Double = values[Self.taper]
    for index in 0..<count {
      let along: Double = count == 1 ? 0.5 : Double(index) / Double(count - 1)
      let x: Double = mix(range[0], range[1], along)
      let bell: Double = taper / (taper + x * x * x * x)
      let y: Double =
        amplitude * fastSine(frequency * x - values.phase) * (taper == 1 ? bell : pow(bell, taper))
      pen.add(along * pen.width, pen.height / 2 * (1 - y))
    }
    pen.strokeAndFill(values)
  }
}
