import PhaseloopBase

struct RibbonsShape: Shape {
  static let frequency: Parameter = Wave.frequency(
    1, range: 0.25...4, variation: 0.7...1.5, "narrows the lobes")
  static let seed: Parameter = Parameter("seed", .integer(0...1_000_000), .number(1), "chooses the lobes")

  private static let ribbonCount: Int = 3
  private static let samples: Int = 400

  let name: String = "ribbons"
  let summary: String = "Three mirrored, filled voice shapes whose lobes swell and die, over a thin baseline."
  let parameters: [Parameter] = [
    Wave.amplitude, frequency, seed, Layer.speed.defaulting(to: .number(6)),
    Layer.lineWidth.defaulting(to: .number(1.5)),
    Layer.alpha.defaulting(to: .number(0.7)), Layer.blend.defaulting(to: .choice(Blend.add)),
    Layer.color.defaulting(to: .colors([Color(hex: 0x0F52A9), Color(hex: 0xAD394C), Color(hex: 0x30DC9B)])),
    Layer.colorBy.defaulting(to: .choice(ColorAxis.copies)),
  ]

  let ignoredKeys: [Parameter] = [Layer.fade, Layer.fill, Layer.fillColor, Layer.fillAlpha]

  /// One swell of one lobe. Each is drawn afresh from the seed and its number, so any moment can be replayed.
  private struct Lobe {
    let height: Double
    let centre: Double
    let width: Double
    let shift: Double

    init(_ index: Int, of count: Int, ribbon: Int, _ values: Values) {
      let identity: Int = (Int(values[seed]) + Int(values.variables[.i]) * 7919) * 16 + ribbon * 4 + index
      var fixed = SeededRandom(identity, -1)
      let cycles: (count: Double, wrap: Double) = values.variables.cycles(of: fixed.next(in: 0.9...2))
      let age: Double = cycles.count + fixed.next(in: 0...1)
      var random = SeededRandom(
        identity, Int(flooredRemainder(age.rounded(.down), cycles.wrap).clamped(to: 0...0x1p40)))
      height = random.next(in: 0.3...1) * pow(sin(Double.pi * age), 2)
      centre = 4 * (2 * Double(index) / Double(count - 1) - 1) + random.next(in: -3...3)
      width = random.next(in: 1...3)
      shift = random.next(in: 0...tau)
    }

    func value(at x: Double, phase: Double) -> Double {
      let u: Double = (x - centre) / width
      let bell: Double = 4 / (4 + u * u)
      return abs(height * fastSine(u + shift - phase)) * (bell * bell) * (bell * bell)
    }
  }

  func pointCount(_ values: Values, frameWidth: Double) -> Double {
    Double(2 * Self.samples * Self.ribbonCount)
  }

  func strokeCount(_ values: Values) -> Int { Self.ribbonCount + 1 }

  func style(_ ink: inout Pen.Ink, ofStroke stroke: Int, _ values: Values) {
    if stroke == 0 {
      ink.color = .white
    } else {
      ink.position = Double(stroke - 1) / Double(Self.ribbonCount - 1)
    }
  }

  func draw(stroke: Int, _ values: Values, with pen: inout Pen) {
    let middle: Double = pen.height / 2
    let last = Double(Self.samples)
    guard stroke > 0 else {
      for index in 0...32 { pen.add(Double(index) / 32 * pen.width, middle) }
      pen.fade = 0.3
      return pen.stroke()
    }
    var random = SeededRandom(Int(values[Self.seed]), stroke)
    let count = Int(random.next(in: 2...4.999))
    let reach: Double = 25 * values[Self.frequency]
    let height: Double = values[Wave.amplitude] * middle
    for index in 0...Self.samples { pen.add(Double(index) / last * pen.width, 0) }
    for number in 0..<count {
      let lobe = Lobe(number, of: count, ribbon: stroke, values)
      for index in 0...Self.samples {
        let along: Double = 2 * Double(index) / last - 1
        pen.path[index].y +=
          lobe.value(at: along * reach, phase: values.phase) * (1 - along * along) / Double(count)
      }
    }
    // The mean of the lobes is mostly low, so it is raised, and limited softly to stay inside the frame.
    for index in 0...Self.samples {
      let level: Double = 5 * pen.path[index].y
      pen.path[index].y = middle - height * level / (1 + level * level).squareRoot()
    }
    for index in (0...Self.samples).reversed() { pen.add(pen.path[index].x, pen.height - pen.path[index].y) }
    pen.fill(values)
  }
}
