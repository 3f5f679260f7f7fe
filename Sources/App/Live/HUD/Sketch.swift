import PhaseloopBase

/// Draws the display's cards, text and sliders over a picture. Lengths are in units that suit its size.
struct Sketch {
  static let accent: Color = Color(hex: 0x5CD0FF)
  static let faint: Color = Color(hex: 0x9AA3B8)
  static let alarm: Color = Color(hex: 0xFF5A64)

  /// Stands in for the picture's list while that is being drawn over, so that nothing is copied.
  static let spareList: DrawList = DrawList(size: PixelSize(width: 1, height: 1))

  var list: DrawList = spareList
  let artwork: any ArtworkSource
  /// Pixels in a unit.
  var unit: Double
  var alpha: Double = 1

  var width: Double { Double(list.size.width) / unit }
  var height: Double { Double(list.size.height) / unit }

  func measure(_ text: String, size: Double) -> Double {
    Double(bitmap(text, size: size)?.size.width ?? 0) / unit
  }

  /// `y` is the middle of the line, and `anchor` the share of its width that lies left of `x`.
  mutating func text(
    _ text: String, x: Double, y: Double, size: Double, color: Color = .white, anchor: Double = 0
  ) {
    guard let bitmap = bitmap(text, size: size) else { return }
    let origin = SIMD2<Double>(
      x * unit - anchor * Double(bitmap.size.width), y * unit - Double(bitmap.size.height) / 2)
    list.add(PlacedImage(bitmap, origin: SIMD2<Float>(origin.rounded(.toNearestOrEven))), paint: paint(color))
  }

  /// With both ends at one point, a disc.
  mutating func line(from: SIMD2<Double>, to: SIMD2<Double>, width: Double, color: Color) {
    let start: Int = list.vertices.count
    add(from)
    add(to)
    list.items.append(
      Item(.stroke(width: Float(width * unit)), vertices: start..<start + 2, paint: paint(color)))
  }

  mutating func box(
    x: Double, y: Double, width: Double, height: Double, radius: Double, color: Color, edge: Color? = nil
  ) {
    let start: Int = list.vertices.count
    for step in 0...36 {
      let corner: Int = step / 9 % 4
      let angle: Double = (Double(corner) + Double(step % 9) / 8) * Double.pi / 2
      let centre = SIMD2<Double>(
        corner == 0 || corner == 3 ? x + width - radius : x + radius,
        corner < 2 ? y + height - radius : y + radius)
      add(centre + SIMD2(cos(angle), sin(angle)) * radius)
    }
    let outline: Range<Int> = start..<list.vertices.count
    list.items.append(Item(.fill, vertices: outline, paint: paint(color)))
    if let edge {
      list.items.append(Item(.stroke(width: Float(1.2 * unit)), vertices: outline, paint: paint(edge)))
    }
  }

  mutating func card(x: Double, y: Double, width: Double, height: Double, opacity: Float = 0.9) {
    box(
      x: x, y: y, width: width, height: height, radius: 18, color: Color(hex: 0x0C0E16, alpha: opacity),
      edge: Color(hex: 0xFFFFFF, alpha: 0.13))
  }

  mutating func slider(x: Double, y: Double, length: Double, share: Double, isActive: Bool) {
    let start = SIMD2<Double>(x, y)
    let knob = SIMD2<Double>(x + length * share, y)
    line(from: start, to: SIMD2(x + length, y), width: 4, color: Color(hex: 0xFFFFFF, alpha: 0.16))
    line(from: start, to: knob, width: 4, color: isActive ? Self.accent : Self.faint)
    line(from: knob, to: knob, width: isActive ? 17 : 12, color: .white)
  }

  private func bitmap(_ text: String, size: Double) -> Bitmap? {
    artwork.text(text, height: max(1, Int((size * unit).rounded())))
  }

  private mutating func add(_ point: SIMD2<Double>) {
    list.vertices.append(Vertex(x: Float(point.x * unit), y: Float(point.y * unit)))
  }

  private mutating func paint(_ color: Color) -> Paint {
    Paint(stops: list.addStops(CollectionOfOne(color)), alpha: Float(alpha), plane: .overlay)
  }
}
