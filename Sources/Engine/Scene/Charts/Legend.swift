import PhaseloopBase

/// The names of a frame's graphs. They run along its top, and on into it when they are many.
struct Legend {
  private static let size: Double = 40

  /// Where the next entry goes, in the frame's pixels.
  private var next: SIMD2<Double> = .zero

  /// The swatch has the pen's ink.
  mutating func add(_ label: String, with pen: inout Pen) {
    guard let ems = pen.sleeve?.artwork.width(of: label) else { return }
    let unit = pen.unit
    let swatch = 44 * unit
    let gap = 16 * unit
    let size = min(Self.size * unit, (pen.width - swatch - gap) / max(ems, 1e-9))
    let length = swatch + gap + ems * size
    var place = next
    if place.x > 0, place.x + length > pen.width { place = SIMD2(0, place.y + 1.3 * Self.size * unit) }
    next = place + SIMD2(length + 3 * gap, 0)
    let roomAbove = pen.placement.place(0, 0).y
    place.y += roomAbove > 140 * unit ? -82 * unit : roomAbove > 70 * unit ? -44 * unit : 36 * unit

    pen.fade = 0
    pen.line(from: place, to: place + SIMD2(swatch, 0))
    pen.stroke()
    pen.ink.color = pen.list.background.contrast
    pen.write(label, at: place + SIMD2(swatch + gap, 0), size: size, anchor: 0)
  }
}
