import PhaseloopBase

struct FormulaShape: Shape {
  static let y: Parameter = Parameter(
    "y", .curve, nil, "alone, y as a function of `x`; ±1 is the frame's top and bottom")
  static let x: Parameter = Parameter(
    "x", .curve, nil, "with `y`, a curve of `u`; ±1 is half the frame's shorter side")
  static let r: Parameter = Parameter("r", .curve, nil, "a polar curve of the angle `u`")
  static let frequency: Parameter = Wave.frequency(
    1, range: 0.25...4, variation: 0.75...1.4, "multiplies `range`")

  static let dots: Parameter = .flag("dots", false, "draws each sample as a disc, `lineWidth` across")
  static let axes: Parameter = .flag("axes", false, "adds a grid, ticks and numbers")
  static let fit: Parameter = .flag(
    "fit", false, "stretches a graph's heights to the frame, together with the others there")
  static let label: Parameter = Parameter("label", .text, .text(""), "its name in a legend over the frame")
  /// With axes, this share of the fitted heights is added above and under them.
  private static let margin: Double = 0.05

  let name: String = "formula"
  let summary: String =
    "Any function: a graph, a parametric curve or a polar one. The pen lifts where it has no value or jumps."
  let parameters: [Parameter] = [
    y, x, r, Wave.amplitude, frequency, Wave.steps, Wave.range, dots, axes, fit, label,
  ]
  let pointKeys: [Parameter] =
    [Layer.z.reading(.curve)] + [Layer.lineWidth, Layer.alpha, Layer.colorShift].map { $0.reading(.point) }

  func curve(_ settings: Settings) -> Curve? {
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
    guard !settings.flag(Self.fit) || settings[Self.x] == nil && settings[Self.r] == nil else {
      throw Problem.badInput("\"fit\" is for a graph, which has \"y\" alone")
    }
  }

  /// Scaling the range of a closed curve would break it open.
  func mayVary(_ parameter: Parameter, _ settings: Settings) -> Bool {
    parameter !== Self.frequency || curve(settings)?.isGraph == true
  }

  func pointCount(_ values: Values, frameWidth: Double) -> Double { values[Wave.steps] }

  func followsPhase(_ isOn: (Parameter) -> Bool) -> Bool { false }

  static func range(_ values: Values) -> (start: Double, end: Double) {
    let ends = values.settings.numbers(Wave.range)
    return (ends[0] * values[frequency], ends[1] * values[frequency])
  }

  func draw(stroke: Int, _ values: Values, with pen: inout Pen) {
    guard let curve = curve(values.settings) else { return }
    let range = Self.range(values)
    let hasAxes = values.settings.flag(Self.axes)
    let isFitted =
      values.settings.flag(Self.fit) || hasAxes && curve.isGraph && pen.charts[values.settings].hasAxes
    let isFirst = values.variables[.i] == 0 && values.variables[.age] == 0

    // What lies at the frame's centre, and the pixels for one unit.
    let centre = SIMD2(pen.width, pen.height) / 2
    var middle = SIMD2<Double>.zero
    let amplitude = values[Wave.amplitude]
    let radius = pen.placement.reach * amplitude
    var scale = curve.isGraph ? SIMD2(centre.x, -centre.y * amplitude) : SIMD2(radius, -radius)
    if isFitted {
      let heights = pen.charts[values.settings].fit.range
      middle.y = heights.lowerBound + heights.span / 2
      scale.y /= heights.span / 2 * (pen.charts[values.settings].hasAxes ? 1 + 2 * Self.margin : 1)
    }
    if hasAxes, isFirst {
      let reach = centre / scale
      let across = curve.isGraph ? range : (start: -reach.x, end: reach.x)
      func axis(_ low: Double, _ high: Double, length: Double, spacing: Double) -> PlotAxis {
        let steps = (length / (spacing * pen.unit)).clamped(to: 2...12)
        return PlotAxis(
          low: low, high: high, length: length, mostSteps: steps, slack: 1e-9, leastSpan: 1e-300)
      }
      let axes = ChartAxes(
        x: axis(across.start, across.end, length: pen.width, spacing: 150),
        y: axis(middle.y + reach.y, middle.y - reach.y, length: pen.height, spacing: 80))
      axes.drawGrid(caption: pen.charts.caption, with: &pen)
    }

    // A figure keeps its proportions at any amplitude. A graph only grows taller.
    if !curve.isGraph { pen.placement.depthUnit *= amplitude }
    pen.profile.isDotted = values.settings.flag(Self.dots)
    let count = pen.grant(values[Wave.steps], cost: 1 + (curve.cost + values.pointCost) / 32)
    pen.plotter.sampler.isPrecise = hasAxes || isFitted
    defer { pen.plotter.sampler.isPrecise = false }
    pen.plotter.sample(
      curve, range: range, count: count, isExact: pen.profile.isDotted, values.variables, into: &pen.path)
    if !pen.profile.isDotted {
      pen.plotter.mend(
        &pen.path, of: curve, z: values.pointFormula(Layer.z),
        scale: SIMD3(scale, pen.placement.depthUnit) * pen.placement.scale, values.variables)
      pen.profile.progress += pen.plotter.progress
    }
    if values.variesByPoint { pen.profile.spreadProgress(over: pen.path.count) }
    for index in pen.path.indices { pen.path[index] = centre + (pen.path[index] - middle) * scale }
    if hasAxes || isFitted { pen.clipToFrame() }
    pen.strokeAndFill(values)

    let label = values.settings.text(Self.label)
    guard isFirst, !label.isEmpty else { return }
    var legend = pen.charts[values.settings].legend
    legend.add(label, with: &pen)
    pen.charts[values.settings].legend = legend
  }
}
