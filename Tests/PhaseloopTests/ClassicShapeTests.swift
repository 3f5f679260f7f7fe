import PhaseloopBase
import Testing

private typealias Point = SIMD2<Double>

/// Checks a picture against a curve given by the maths: within `reach` less half a pixel it is all ink, and
/// beyond `reach` plus half a pixel there is none.
private func expectStroke(
  _ list: DrawList, along curve: [Point], width: Double, channel: Int = 1,
  sourceLocation: SourceLocation = #_sourceLocation
) {
  let picture = Picture(list)
  var nearest: [Double] = Array(repeating: .infinity, count: list.size.area)
  for (from, to) in zip(curve, curve.dropFirst()) {
    let low: Point = pointwiseMin(from, to) - width
    let high: Point = pointwiseMax(from, to) + width
    let delta: Point = to - from
    for y in stride(from: max(0, Int(low.y)), through: min(picture.height - 1, Int(high.y)), by: 1) {
      for x in stride(from: max(0, Int(low.x)), through: min(picture.width - 1, Int(high.x)), by: 1) {
        let offset = Point(Double(x) + 0.5, Double(y) + 0.5) - from
        let away: Point = offset - delta * ((offset * delta).sum() / (delta * delta).sum()).clamped(to: 0...1)
        nearest[y * picture.width + x] = min(nearest[y * picture.width + x], (away * away).sum().squareRoot())
      }
    }
  }
  let errors: [Double] = nearest.indices.map {
    abs(Double(picture.bytes[$0 * 4 + channel]) / 255 - (width / 2 + 0.5 - nearest[$0]).clamped(to: 0...1))
  }
  // Cover changes by 1 for each pixel of distance, so this is a fifth of a pixel.
  #expect(errors.max() ?? 1 < 0.2, sourceLocation: sourceLocation)
  #expect(nearest.contains { $0 < 1 }, sourceLocation: sourceLocation)
}

/// All at 640×360, where a unit is a third of a pixel.
struct ClassicShapeTests {
  @Test(
    "a plot's samples are stretched to touch its frame",
    arguments: [(4.0, 0.05, 100), (7.0, 0.3, 17), (2.0, 2.5, 2)])
  func plot(frequency: Double, step: Double, count: Int) throws {
    let ys: [Double] = (0..<count).map { sin(frequency * Double($0) * step - 1) }
    let low: Double = ys.min() ?? 0
    let high: Double = ys.max() ?? 0
    let curve: [Point] = ys.indices.map {
      Point(64 + 512 * Double($0) / Double(count - 1), 324 - (ys[$0] - low) / (high - low) * 288)
    }
    let keys: String =
      #""shape": "plot", "frame": [0.1, 0.1, 0.8, 0.8], "phase": 1, "frequency": \#(frequency), "step": \#(step), "borderAlpha": 0"#
    expectStroke(try drawList(layer: keys + #", "lineWidth": 9"#), along: curve, width: 3, channel: 0)
    let markers = Picture(try drawList(layer: keys + #", "lineWidth": 0, "markerSize": 12"#))
    #expect(curve.allSatisfy { markers[Int($0.x), Int($0.y)] == [0, 0, 255, 255] })
  }

  @Test("flat data and a single sample are centred")
  func flatPlot() throws {
    expectStroke(
      try drawList(layer: #""shape": "plot", "frequency": 0, "lineWidth": 9, "borderAlpha": 0"#),
      along: [[0, 180], [640, 180]], width: 3, channel: 0)
    expectStroke(
      try drawList(layer: #""shape": "plot", "step": 9, "lineWidth": 30, "borderAlpha": 0"#),
      along: [[320, 180], [320, 180]], width: 10, channel: 0)
  }

  @Test("a tapered wave includes both ends of its range", arguments: [(1.0, 300), (3.0, 7), (0.5, 2)])
  func tapered(taper: Double, steps: Int) throws {
    let curve: [Point] = (0..<steps).map { (index: Int) in
      let x: Double = -tau + 2 * tau * Double(index) / Double(steps - 1)
      return Point(
        Double(index) * 640 / Double(steps - 1),
        180 - 1.3 * sin(4 * x - 2) * pow(taper / (taper + pow(x, 4)), taper) * 180)
    }
    let list: DrawList = try drawList(
      layer: #""shape": "tapered", "amplitude": 1.3, "phase": 2, "taper": \#(taper), "steps": \#(steps)"#)
    expectStroke(list, along: curve, width: 7.0 / 3)
  }

  @Test(
    "each siri wave has its own height, alpha and width",
    arguments: [(3.0, true, true), (500.0, false, false)])
  func siri(density: Double, flip: Bool, pinned: Bool) throws {
    let list: DrawList = try drawList(
      layer:
        #""shape": "siri", "phase": 1, "alpha": 0.5, "lineWidth": 12, "secondaryLineWidth": 6, "density": \#(density), "flip": \#(flip), "pinned": \#(pinned)"#
    )
    #expect(list.items.count == 6)
    for (wave, item) in list.items.enumerated() {
      let p: Double = 1 - Double(wave) / 6
      let factor: Double = flip ? 1.5 * p - 0.8 : abs(1.5 * p - 0.8)
      let curve: [Point] = (Array(stride(from: 0, to: 640, by: density / 3)) + [640]).map { (x: Double) in
        let envelope: Double = pinned ? 1 - pow((x - 320) / 320, 2) : 1
        return Point(x, 180 + envelope * 176 * factor * sin(tau * 1.5 * x / 640 - 1))
      }
      #expect(abs(Double(item.paint.alpha) - min(1, 2 * p / 3 + 1 / 3) * 0.5) < 1e-6)
      var alone: DrawList = list
      alone.items = [item]
      alone.items[0].paint.alpha = 1
      expectStroke(alone, along: curve, width: wave == 0 ? 4 : 2)
    }
  }

  @Test(
    "a roulette follows its curve and closes",
    arguments: [
      ("hypo", 125, 75, 25.0, 1.0), ("epi", 100, 30, 60.0, 1.0), ("hypo", 10, 150, 40.0, 0.4),
      ("hypo", 150, 10, 150.0, 1.0), ("hypo", 50, 50, 25.0, 1.0),
    ])
  func roulette(figure: (kind: String, fixed: Int, rolling: Int, pen: Double, amount: Double)) throws {
    let r = Double(figure.rolling)
    let d: Double = figure.pen
    let orbit = Double(figure.fixed) + (figure.kind == "epi" ? r : -r)
    let end: Double = figure.amount * tau * r / Double(greatestCommonDivisor(figure.fixed, figure.rolling))
    let curve: [Point] = (0...6000).map { (index: Int) in
      let angle: Double = end * Double(index) / 6000
      let spin: Double = orbit * angle / r + 2.2
      return Point(320, 180) + Point(
        orbit * cos(angle) + (figure.kind == "epi" ? -d : d) * cos(spin), orbit * sin(angle) - d * sin(spin))
        * (178.5 / (abs(orbit) + d))
    }
    let keys: String =
      #""kind": "\#(figure.kind)", "innerRadius": \#(figure.fixed), "outerRadius": \#(figure.rolling), "distance": \#(d), "amount": \#(figure.amount)"#
    expectStroke(
      try drawList(layer: #""shape": "roulette", "phase": 2.2, "lineWidth": 9, "# + keys), along: curve,
      width: 3, channel: 2)
  }

  @Test("a whole-number parameter between two values is a cross-fade of both")
  func crossFade() throws {
    let list: DrawList = try drawList(layer: #""shape": "roulette", "outerRadius": "75 + 0.5""#)
    #expect(list.items.map(\.paint.alpha) == [0.5, 0.5])
    #expect(
      list.vertices[list.items[0].vertices].elementsEqual(
        try drawList(layer: #""shape": "roulette""#).vertices))
  }
}
