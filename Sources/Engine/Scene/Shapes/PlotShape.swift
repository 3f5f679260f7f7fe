import PhaseloopBase

struct PlotShape: Shape {
  private enum Part: Int, CaseIterable { case border, axes, markers, line }

  static let frequency: Parameter = Wave.frequency(4, range: 2...10, step: 1, "radians for each unit of x")
  static let step: Parameter = .number(
    "step", 0.05, range: 0.01...0.1, limits: 1e-6...1e6, step: 0.01, variation: 0.5...1.4, isRatio: true,
    "the distance between samples")
  static let span: Parameter = .number(
    "span", 5, range: 1...20, limits: 1e-6...1e6, "samples lie below this x")
  static let markerSize: Parameter = .number(
    "markerSize", 8, range: 0...40, limits: 0...10_000, variation: 0.7...1.3,
    "the diameter of the disc at each sample")
  static let markerColor: Parameter = Parameter(
    "markerColor", .colors, .colors([Color(hex: 0x0000FF)]), "the discs' colour")
  static let borderAlpha: Parameter = .number(
    "borderAlpha", 0.2, range: 0...1, limits: 0...1, "the opacity of the white border")
  static let axes: Parameter = .flag("axes", false, "adds ticks and labels")

  let name: String = "plot"
  let summary: String =
    "A sampled sine with a marker at each sample, stretched until its extremes touch the frame."
  let parameters: [Parameter] = [
    frequency, step, span, markerSize, markerColor, borderAlpha, axes,
    Layer.color.defaulting(to: .colors([Color(hex: 0xFF0000)])),
  ]
  var stickY: Parameter { Self.step }

  /// The count of whole i ≥ 0 with i · step < span.
  private func sampleCount(_ values: Values) -> Double {
    let count: Double = (values[Self.span] / values[Self.step]).rounded()
    return max(1, count * values[Self.step] < values[Self.span] ? count + 1 : count)
  }

  func pointCount(_ values: Values, frameWidth: Double) -> Double { 3 * sampleCount(values) }

  func strokeCount(_ values: Values) -> Int { Part.allCases.count }

  func style(_ ink: inout Pen.Ink, ofStroke stroke: Int, _ values: Values) {
    switch Part(rawValue: stroke) {
    case .border:
      ink.color = .white
      ink.lineWidth = 1
      ink.alpha *= values[Self.borderAlpha]
    case .axes:
      ink.color = .white
      ink.lineWidth = 1.5
      ink.alpha *= 0.65
    case .markers:
      ink.color = values.settings.colors(Self.markerColor)?.first
      ink.lineWidth = values[Self.markerSize]
    default: break
    }
  }

  func draw(stroke: Int, _ values: Values, with pen: inout Pen) {
    let part: Part? = Part(rawValue: stroke)
    if part != .line { pen.fade = 0 }
    if part == .border {
      for corner in 0...4 {
        pen.add(corner == 1 || corner == 2 ? pen.width : 0, corner == 2 || corner == 3 ? pen.height : 0)
      }
      return pen.stroke()
    }
    if part == .axes && !values.settings.flag(Self.axes) { return }

    let count: Int = pen.grant(sampleCount(values), cost: 2)
    let step: Double = values[Self.step]
    let frequency: Double = values[Self.frequency]
    let phase: Double = values.phase
    func y(_ index: Int) -> Double { sin(frequency * Double(index) * step - phase) }
    let xs = PlotAxis(low: 0, high: Double(count - 1) * step, length: pen.width)
    let (low, high) = (0..<count).lazy.map(y).reduce((y(0), y(0))) { (min($0.0, $1), max($0.1, $1)) }
    let ys = PlotAxis(low: low, high: high, length: pen.height)
    if part == .axes {
      return ChartAxes(x: xs, y: ys).draw(titles: ("Angle [rad]", "sin(\(frequency.brief(1))·x)"), with: &pen)
    }
    for index in 0..<count {
      pen.add(xs.position(of: Double(index) * step), pen.height - ys.position(of: y(index)))
      if part == .markers { pen.lift() }
    }
    if part == .markers { pen.stroke() } else { pen.strokeAndFill(values) }
  }
}
