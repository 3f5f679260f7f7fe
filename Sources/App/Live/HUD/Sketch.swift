import PhaseloopBase

/// Draws the display's cards, text and sliders over a picture. Lengths are in units that suit its size.
struct Sketch {
  static let accent: Color = Color(hex: 0x5CD0FF)
  static let faint: Color = Color(hex: 0x9AA3B8)
  static let pale: Color = Color(hex: 0xC4CADA)
  static let alarm: Color = Color(hex: 0xFF5A64)

  static let capSize: Double = 27

  var list: DrawList
  let artwork: any ArtworkSource
  /// Pixels in a unit.
  var unit: Double
  var alpha: Double = 1
  /// Where (0, 0) lies, in units.
  private(set) var origin: SIMD2<Double> = .zero

  var width: Double { Double(list.size.width) / unit }
  var height: Double { Double(list.size.height) / unit }

  /// From here on, lengths and places are the sheet's.
  mutating func place(on sheet: Sheet) {
    unit = sheet.unit
    origin = sheet.corner
  }

  /// Puts a card in the middle of the window, and places what follows on it.
  mutating func beginPage(size: SIMD2<Double>) {
    place(on: Sheet(size, in: list.size))
    card(x: 0, y: 0, width: size.x, height: size.y, opacity: 0.95)
  }

  /// The size to draw a small picture at.
  func pixels(in size: SIMD2<Double>) -> PixelSize {
    PixelSize(nearest: pointwiseMin(size * unit, SIMD2(repeating: 2048)))
  }

  /// With its middle cut out if need be, since saved names differ at their ends.
  private func shortened(_ text: String, toFit room: Double, size: Double) -> String {
    let text = text.count > 80 ? text.prefix(40) + "…" + text.suffix(39) : text
    let width = measure(text, size: size)
    guard width > room else { return text }
    let kept = max(1, Int(Double(text.count) * room / width) - 3)
    return text.prefix(kept - kept / 2) + "…" + text.suffix(kept / 2)
  }

  func measure(_ text: String, size: Double) -> Double {
    Double(lettering(text, size: size)?.letters.size.width ?? 0) / unit
  }

  /// `y` is the middle of the line, and `anchor` the share of its width that lies left of `x`. It is cut to fit its `room`.
  mutating func text(
    _ text: String, x: Double, y: Double, size: Double, color: Color = .white, anchor: Double = 0,
    room: Double? = nil
  ) {
    let text = room.map { shortened(text, toFit: $0, size: size) } ?? text
    guard let line = lettering(text, size: size) else { return }
    let corner = SIMD2(x, y) - line.letters.size.sides / unit * SIMD2(anchor, 0.5)
    image(line.letters, at: corner, color: color, lettering: line)
  }

  /// On whole pixels, so that it stays sharp.
  mutating func image(
    _ bitmap: Bitmap, at corner: SIMD2<Double>, color: Color = .white, lettering: Lettering? = nil
  ) {
    let pixel = SIMD2<Float>(((origin + corner) * unit).rounded(.toNearestOrEven))
    list.add(PlacedImage(bitmap, origin: pixel, lettering: lettering), paint: paint(color))
  }

  /// A key, or a pad's button. Returns the room that it takes.
  mutating func cap(
    _ label: String, x: Double, y: Double, anchor: Double = 0, isButton: Bool = false, size: Double = capSize
  ) -> Double {
    let width = room(forCap: label, size: size) - 0.4 * size
    let left = x - anchor * width
    box(
      at: [left, y - 0.8 * size], size: [width, 1.6 * size], radius: size * (isButton ? 0.8 : 0.33),
      color: Color(hex: isButton ? 0x16384A : 0x262B3B),
      edge: isButton ? nil : Color(hex: 0xFFFFFF, alpha: 0.25))
    text(label, x: left + width / 2, y: y, size: size, color: isButton ? Self.accent : .white, anchor: 0.5)
    return width + 0.4 * size
  }

  func room(forCap label: String, size: Double = capSize) -> Double {
    max(1.6 * size, measure(label, size: size) + 0.9 * size) + 0.4 * size
  }

  mutating func curve(_ points: [SIMD2<Double>], width: Double, color: Color) {
    stroke(add(points), width: width, color: color)
  }

  /// Clockwise from the top, for a `share` of a turn.
  mutating func arc(
    around centre: SIMD2<Double>, radius: Double, to share: Double, width: Double, color: Color
  ) {
    let angles = (0...48).map { tau * share * Double($0) / 48 }
    curve(angles.map { centre + SIMD2(sin($0), -cos($0)) * radius }, width: width, color: color)
  }

  mutating func polygon(_ points: [SIMD2<Double>], color: Color, edge: Color) {
    fill(add(points + points.prefix(1)), color: color, edge: edge, edgeWidth: 2)
  }

  /// With both ends at one point, a disc.
  mutating func line(from: SIMD2<Double>, to: SIMD2<Double>, width: Double, color: Color) {
    curve([from, to], width: width, color: color)
  }

  mutating func box(
    at corner: SIMD2<Double>, size: SIMD2<Double>, radius: Double = 0, color: Color, edge: Color? = nil
  ) {
    let outline = list.addBox(
      from: (origin + corner) * unit, to: (origin + corner + size) * unit, radius: radius * unit)
    fill(outline, color: color, edge: edge, edgeWidth: 1.2)
  }

  private mutating func fill(_ outline: Range<Int>, color: Color, edge: Color?, edgeWidth: Double) {
    list.add(.fill, vertices: outline, paint: paint(color))
    if let edge { stroke(outline, width: edgeWidth, color: edge) }
  }

  private mutating func stroke(_ vertices: Range<Int>, width: Double, color: Color) {
    list.add(.stroke(width: Float(width * unit)), vertices: vertices, paint: paint(color))
  }

  mutating func card(x: Double, y: Double, width: Double, height: Double, opacity: Float = 0.9) {
    box(
      at: [x, y], size: [width, height], radius: 18, color: Color(hex: 0x0C0E16, alpha: opacity),
      edge: Color(hex: 0xFFFFFF, alpha: 0.13))
  }

  mutating func slider(x: Double, y: Double, length: Double, share: Double, isActive: Bool) {
    let start = SIMD2<Double>(x, y)
    let knob = SIMD2<Double>(x + length * share, y)
    line(from: start, to: SIMD2(x + length, y), width: 4, color: Color(hex: 0xFFFFFF, alpha: 0.16))
    line(from: start, to: knob, width: 4, color: isActive ? Self.accent : Self.faint)
    line(from: knob, to: knob, width: isActive ? 17 : 12, color: .white)
  }

  private func lettering(_ text: String, size: Double) -> Lettering? {
    artwork.lettering(text, font: "", size: max(1, Int((size * unit).rounded())))
  }

  private mutating func add(_ points: [SIMD2<Double>]) -> Range<Int> {
    let start = list.vertices.count
    for point in points {
      list.vertices.append(
        Vertex(x: Float((origin.x + point.x) * unit), y: Float((origin.y + point.y) * unit)))
    }
    return start..<list.vertices.count
  }

  private mutating func paint(_ color: Color) -> Paint {
    Paint(stops: list.addStop(color), alpha: Float(alpha), plane: .overlay)
  }
}
