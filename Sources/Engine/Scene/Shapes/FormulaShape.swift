import PhaseloopBase

struct FormulaShape: Shape {
  static let y: Parameter = Parameter(
    "y", .curve, nil, "alone, y as a function of `x`; ±1 is the frame's top and bottom")
  static let x: Parameter = Parameter(
    "x", .curve, nil, "with `y`, a curve of `u`; ±1 is half the frame's shorter side")
  static let r: Parameter = Parameter("r", .curve, nil, "a polar curve of the angle `u`")
  static let frequency: Parameter = Wave.frequency(
    1, range: 0.25...4, variation: 0.75...1.4, "multiplies `range`")

  let name: String = "formula"
  let summary: String =
    "Any function: a graph, a parametric curve or a polar one. The pen lifts where it has no value or jumps."
  let parameters: [Parameter] = [y, x, r, Wave.amplitude, frequency, Wave.steps, Wave.range]

  private func curve(_ settings: Settings) -> Curve? {
    switch (settings[Self.x]?.formula, settings[Self.y]?.formula, settings[Self.r]?.formula) {
    case (nil, let y?, nil): .graph(y: y)
    case (let x?, let y?, nil): .parametric(x: x, y: y)
    case (nil, nil, let r?): .polar(r: r)
    default: nil
    }
  }

  func validate(_ settings: Settings) throws {
    guard curve(settings) != nil else {
      throw Problem.badInput("a formula layer needs \"y\" alone, \"x\" and \"y\", or \"r\" alone")
    }
  }

  /// Scaling the range of a closed curve would break it open.
  func mayVary(_ parameter: Parameter, _ settings: Settings) -> Bool {
    if case .graph = curve(settings) { true } else { parameter !== Self.frequency }
  }

  func pointCount(_ values: Values, frameWidth: Double) -> Double { values[Wave.steps] }

  func followsPhase(_ isOn: (Parameter) -> Bool) -> Bool { false }

  func draw(stroke: Int, _ values: Values, with pen: inout Pen) {
    guard let curve = curve(values.settings) else { return }
    let count: Int = pen.grant(values[Wave.steps], cost: 1 + curve.cost / 32)
    let ends = values.settings.numbers(Wave.range)
    let range = (start: ends[0] * values[Self.frequency], end: ends[1] * values[Self.frequency])
    pen.plotter.sample(curve, range: range, count: count, values.variables, into: &pen.path)

    let centre = SIMD2<Double>(pen.width, pen.height) / 2
    var scale = SIMD2<Double>(1, -1) * pen.placement.reach * values[Wave.amplitude]
    if case .graph = curve { scale = SIMD2(centre.x, -centre.y * values[Wave.amplitude]) }
    pen.plotter.mend(&pen.path, of: curve, range: range, scale: scale * pen.placement.scale, values.variables)
    for index in pen.path.indices { pen.path[index] = centre + pen.path[index] * scale }
    pen.strokeAndFill(values)
    pen.plotter.progress.removeAll(keepingCapacity: true)
  }
}
