struct TextShape: Shape {
  enum Alignment: Int, CaseIterable { case left, center, right }

  static let text: Parameter = Parameter("text", .text, .text(""), "what it says, on one line or several")
  static let size: Parameter = .number(
    "size", 64, range: 12...300, limits: 0...2000, isRatio: true,
    "the font size; it shrinks to fit the frame's width")
  static let align: Parameter = .choice("align", Alignment.center, "where in the frame the lines lie")

  /// The font size at which lines are measured.
  private static let measuringSize: Int = 48

  let name: String = "text"
  let summary: String = "A title, in the system's font."
  let parameters: [Parameter] = [text, size, align, ImageShape.lit]
  let isArtwork: Bool = true
  var stickY: Parameter { Self.size }
  var stickX: Parameter { Layer.offsetX }

  func draw(stroke: Int, _ values: Values, with pen: inout Pen) {
    let text: String = values.settings.text(Self.text)
    var size: Double = values[Self.size] * pen.unit
    var lineCount: Double = 0
    forEachLine(of: text) { (line: String) in
      lineCount += 1
      guard let width = pen.artwork?.text(line, height: Self.measuringSize)?.size.width else { return }
      size = min(size, pen.width / Double(width) * Double(Self.measuringSize))
    }
    let anchor = Double(values.settings.choice(Self.align, or: Alignment.center).rawValue) / 2
    var y: Double = (pen.height - (lineCount - 1) * size * 1.25) / 2
    forEachLine(of: text) { (line: String) in
      pen.write(
        line, at: SIMD2(anchor * pen.width, y), size: size, anchor: anchor,
        isMoving: values.isFormula(Self.size) || values.isFormula(Layer.scale))
      y += size * 1.25
    }
  }

  private func forEachLine(of text: String, _ visit: (String) -> Void) {
    guard text.utf8.contains(0x0A) else { return visit(text) }
    for line in text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline) {
      visit(String(line))
    }
  }
}
