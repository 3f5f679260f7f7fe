import PhaseloopBase

// The axes and legend of a `formula` layer.

extension Pen {
  private static let labelSize: Double = 34
  private static let legendSize: Double = 40

  /// Black or white, whichever shows on the background.
  private var axisColor: Color {
    let middle = list.background.top.mixed(with: list.background.bottom, 0.5).rgba
    return (middle * SIMD4(0.3, 0.6, 0.1, 0)).sum() > 0.55 ? .black : .white
  }

  mutating func prepareCharts(
    _ stage: borrowing Stage, at fraction: Double, inputs: borrowing Inputs, variables: Variables
  ) {
    plotter.effort = CurveMender.effortPerFrame
    charts.prepare(stage, at: fraction, inputs: inputs, variables: variables, using: &plotter)
    plotter.effort = CurveMender.effortPerFrame
  }

  mutating func drawAxes(x: PlotAxis, y: PlotAxis) {
    let own = (ink: ink, fade: fade)
    defer { (ink, fade) = own }
    fade = 0
    func dip(_ pen: inout Pen, alpha: Double, lineWidth: Double) {
      pen.ink = Ink(alpha: alpha, lineWidth: lineWidth, color: pen.axisColor)
    }

    dip(&self, alpha: 0.1, lineWidth: 1.5)
    for tick in x.ticks { line(from: SIMD2(tick.position, 0), to: SIMD2(tick.position, height)) }
    for tick in y.ticks {
      line(from: SIMD2(0, height - tick.position), to: SIMD2(width, height - tick.position))
    }
    stroke()

    dip(&self, alpha: 0.36, lineWidth: 2)
    let origin = SIMD2(x.position(of: 0), height - y.position(of: 0))
    if (0...width).contains(origin.x) { line(from: SIMD2(origin.x, 0), to: SIMD2(origin.x, height)) }
    if (0...height).contains(origin.y) { line(from: SIMD2(0, origin.y), to: SIMD2(width, origin.y)) }
    path += [SIMD2(0, 0), SIMD2(0, height), SIMD2(width, height)]
    stroke()

    dip(&self, alpha: 0.8, lineWidth: 2)
    let down = PlotAxis.drawTicks(x: x, y: y, size: Self.labelSize, with: &self).down
    write(charts.caption, at: SIMD2(width, height + 90 * down), size: Self.labelSize * unit, anchor: 1)
    stroke()
  }

  /// Entries run along the top of the frame, and on into it when they are many.
  mutating func addToLegend(_ label: String, of settings: Settings) {
    guard let ems = artwork?.paragraph(label, font: "", mostLines: 1).width else { return }
    let swatch = 44 * unit
    let gap = 16 * unit
    let size = min(Self.legendSize * unit, (width - swatch - gap) / max(ems, 1e-9))
    let length = swatch + gap + ems * size
    var place = charts[settings].legend
    if place.x > 0, place.x + length > width { place = SIMD2(0, place.y + 1.3 * Self.legendSize * unit) }
    charts[settings].legend = place + SIMD2(length + 3 * gap, 0)
    let roomAbove = placement.place(0, 0).y
    place.y += roomAbove > 140 * unit ? -82 * unit : roomAbove > 70 * unit ? -44 * unit : 36 * unit
    fade = 0
    line(from: place, to: place + SIMD2(swatch, 0))
    stroke()
    ink.color = axisColor
    write(label, at: place + SIMD2(swatch + gap, 0), size: size, anchor: 0)
  }

  /// Cuts off what of the path lies above or under the frame.
  mutating func clipToFrame() {
    guard path.contains(where: { $0.y < 0 || $0.y > height }) else { return }
    let vertices = path.map { $0.y.isNaN ? .gap : Self.vertex($0) }
    path.removeAll(keepingCapacity: true)
    for run in Clipper(from: SIMD2(-1, 0), to: SIMD2(width + 1, height)).lines(vertices[...]) {
      if !path.isEmpty { lift() }
      for vertex in run { add(Double(vertex.x), Double(vertex.y)) }
    }
  }

  private mutating func line(from: SIMD2<Double>, to: SIMD2<Double>) {
    path += [from, to]
    lift()
  }
}
