import PhaseloopBase

/// A drawing of a pad, 650 units wide.
enum PadPicture {
  /// Where each input lies from the middle, by SDL's names.
  static let places: [String: SIMD2<Double>] = [
    "lefttrigger": [-200, -208], "righttrigger": [200, -208], "leftshoulder": [-200, -165],
    "rightshoulder": [200, -165],
    "leftstick": [-182, -48], "rightstick": [84, 46], "dpup": [-84, 46], "back": [-52, -58],
    "start": [52, -58],
    "y": [186, -94], "b": [232, -48], "a": [186, -2], "x": [140, -48],
  ]
  private static let rightHalf: [SIMD2<Double>] = [
    [110, -128], [170, -152], [250, -140], [286, -60], [334, 120], [326, 205], [262, 222], [214, 168],
    [168, 108], [60, 108],
  ]
  private static let body: Color = Color(hex: 0x232939)
  private static let part: Color = Color(hex: 0x3A4258)
  private static let edge: Color = Color(hex: 0x6B7694)

  static func drawBody(around centre: SIMD2<Double>, with sketch: inout Sketch) {
    var outline = rightHalf + rightHalf.reversed().map { $0 * SIMD2(-1, 1) }
    // Cutting every corner, again and again, rounds them.
    for _ in 0..<3 {
      outline = zip(outline, outline.dropFirst() + outline.prefix(1)).flatMap {
        (from: SIMD2<Double>, to: SIMD2<Double>) -> [SIMD2<Double>] in
        let quarter = (to - from) / 4
        return [from + quarter, to - quarter]
      }
    }
    sketch.polygon(outline.map { $0 + centre }, color: body, edge: edge)
  }

  static func drawParts(around centre: SIMD2<Double>, labels: [String: String], with sketch: inout Sketch) {
    for (name, place) in places.sorted(by: { $0.key < $1.key }) {
      let middle = centre + place
      func box(_ size: SIMD2<Double>, radius: Double, color: Color = part, edge: Color? = edge) {
        sketch.box(at: middle - size / 2, size: size, radius: radius, color: color, edge: edge)
      }
      switch name {
      case "leftstick", "rightstick":
        box([104, 104], radius: 52, color: Color(hex: 0x12151F))
        box([72, 72], radius: 36)
      case "dpup":
        box([96, 32], radius: 6, edge: nil)
        box([32, 96], radius: 6, edge: nil)
      case "back", "start": box([40, 22], radius: 11)
      case "lefttrigger", "righttrigger": box([76, 44], radius: 14)
      case "leftshoulder", "rightshoulder": box([124, 30], radius: 15)
      default: box([48, 48], radius: 24)
      }
      guard let label = labels[name], label.count <= 2, name != "dpup" else { continue }
      sketch.text(label, x: middle.x, y: middle.y, size: 22, color: Sketch.accent, anchor: 0.5)
    }
  }
}
