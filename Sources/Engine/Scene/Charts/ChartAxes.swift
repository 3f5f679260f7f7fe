import PhaseloopBase

/// A pair of axes around a layer's frame, for the `plot` and `formula` shapes.
struct ChartAxes {
  private static let labelSize: Double = 34

  let x: PlotAxis
  let y: PlotAxis

  /// A grid, the two zero lines, and ticks. `caption` stands under their right end.
  func drawGrid(caption: String, with pen: inout Pen) {
    let own = (ink: pen.ink, fade: pen.fade)
    defer { (pen.ink, pen.fade) = own }
    pen.fade = 0
    let color = pen.list.background.contrast
    let width = pen.width
    let height = pen.height

    pen.ink = Pen.Ink(alpha: 0.1, lineWidth: 1.5, color: color)
    for tick in x.ticks { pen.line(from: SIMD2(tick.position, 0), to: SIMD2(tick.position, height)) }
    for tick in y.ticks {
      pen.line(from: SIMD2(0, height - tick.position), to: SIMD2(width, height - tick.position))
    }
    pen.stroke()

    pen.ink = Pen.Ink(alpha: 0.36, lineWidth: 2, color: color)
    let origin = SIMD2(x.position(of: 0), height - y.position(of: 0))
    if (0...width).contains(origin.x) { pen.line(from: SIMD2(origin.x, 0), to: SIMD2(origin.x, height)) }
    if (0...height).contains(origin.y) { pen.line(from: SIMD2(0, origin.y), to: SIMD2(width, origin.y)) }
    pen.path += [SIMD2(0, 0), SIMD2(0, height), SIMD2(width, height)]
    pen.stroke()

    pen.ink = Pen.Ink(alpha: 0.8, lineWidth: 2, color: color)
    let down = addTicks(size: Self.labelSize, with: &pen).down
    pen.write(caption, at: SIMD2(width, height + 90 * down), size: Self.labelSize * pen.unit, anchor: 1)
    pen.stroke()
  }

  /// Ticks and a title for each axis, in the pen's own ink.
  func draw(titles: (x: String, y: String), with pen: inout Pen) {
    let (left, down) = addTicks(size: 22, with: &pen)
    pen.write(titles.x, at: SIMD2(pen.width / 2, pen.height + 70 * down), size: 26 * pen.unit)
    pen.write(titles.y, at: SIMD2(88 * left, pen.height / 2), size: 26 * pen.unit, isUpright: false)
    pen.stroke()
  }

  /// Ticks and labels go outside the frame, or inside where the picture has no room for them. Returns a unit of
  /// length toward each of those sides. The ticks are left in the pen's path.
  private func addTicks(size: Double, with pen: inout Pen) -> (left: Double, down: Double) {
    let unit = pen.unit
    let height = pen.height
    let corner = pen.placement.place(0, height)
    let left = corner.x >= 105 * unit ? -unit : unit
    let down = Double(pen.list.size.height) - corner.y >= 90 * unit ? unit : -unit
    for (position, label) in x.ticks {
      pen.line(from: SIMD2(position, height), to: SIMD2(position, height + 9 * down))
      pen.write(label.withTrueMinus, at: SIMD2(position, height + (size + 6) * down), size: size * unit)
    }
    // Long numbers shrink to stay in the picture.
    let longest = y.ticks.map { pen.sleeve?.artwork.width(of: $0.label.withTrueMinus) ?? 0 }.max() ?? 1
    let fitted = left < 0 ? min(size * unit, (corner.x - 22 * unit) / max(longest, 1e-9)) : size * unit
    for (position, label) in y.ticks {
      pen.line(from: SIMD2(0, height - position), to: SIMD2(9 * left, height - position))
      pen.write(
        label.withTrueMinus, at: SIMD2(16 * left, height - position), size: fitted, anchor: left < 0 ? 1 : 0)
    }
    return (left, down)
  }
}
