import PhaseloopBase

struct TextShape: Shape {
  enum Alignment: Int, CaseIterable { case left, center, right }

  static let text: Parameter = Parameter("text", .text, .text(""), "what it says, on one line or several")
  static let template: Parameter = Parameter(
    "template", .text, .text(""),
    "in place of `text`, with `{title}`, `{artist}`, `{album}` and `{caption}` filled in")
  static let shadow: Parameter = .number(
    "shadow", 0, range: 0...1, limits: 0...1,
    "the opacity of a soft patch behind the letters, dark for light ones")
  static let size: Parameter = .number(
    "size", 64, range: 12...300, limits: 0...2000, isRatio: true,
    "the font size; it shrinks to fit the frame's width")
  static let align: Parameter = .choice("align", Alignment.center, "where in the frame the lines lie")
  static let wrap: Parameter = .flag(
    "wrap", false, "breaks it into even lines, and fits it to the frame's height too")
  static let font: Parameter = Parameter(
    "font", .font, .text(""), "a family and weight, such as `Noto Serif Bold`, or a font file")

  let name: String = "text"
  let summary: String = "A title, in any script."
  let parameters: [Parameter] = [text, template, size, align, wrap, font, shadow, ImageShape.lit]
  let isArtwork: Bool = true
  let isText: Bool = true
  var stickY: Parameter { Self.size }

  func draw(stroke: Int, _ values: Values, with pen: inout Pen) {
    let template = values.settings.text(Self.template)
    let text = template.isEmpty ? values.settings.text(Self.text) : pen.sleeve?.fill(template).trimmed ?? ""
    // The captions are then not shown a second time.
    if !template.isEmpty, template.mentions("{caption}") { pen.list.captionFrame = .zero }
    let font = values.settings.text(Self.font)
    guard let sleeve = pen.sleeve, !text.isEmpty else { return }
    let isMoving = values.isFormula(Self.size) || values.isFormula(Layer.scale)
    var size = values[Self.size] * pen.unit
    let paragraph: Paragraph
    if values.settings.flag(Self.wrap) {
      (paragraph, size) = sleeve.artwork.wrap(
        text, font: font, wanted: size, in: SIMD2(pen.width, pen.height))
      // Lettering comes in whole pixels, and the nearest might not fit.
      if !isMoving, size >= 1 { size.round(.down) }
    } else {
      paragraph = sleeve.artwork.paragraph(text, font: font, mostLines: 1)
      size = min(size, pen.width / max(paragraph.width, 1e-9))
    }
    let anchor = Double(values.settings.choice(Self.align, or: Alignment.center).rawValue) / 2
    let top = (pen.height - paragraph.height * size) / 2
    let unsung = unsungLetters(in: template, from: sleeve)
    func write(asShadow: Bool, with pen: inout Pen) {
      for (index, line) in paragraph.lines.enumerated() {
        let place = SIMD2(anchor * pen.width, top + (Double(index) + 0.5) * Paragraph.leading * size)
        pen.write(
          line, at: place, size: size, font: font, anchor: anchor, isMoving: isMoving,
          isDrifting: values.isDrifting, asShadow: asShadow,
          unsung: asShadow ? 0..<0 : paragraph.share(of: unsung, inLine: index))
      }
    }
    if values[Self.shadow] > 0 {
      let ink = pen.ink
      let color = ink.color ?? pen.list.stops[pen.ramp.stops].color(at: 0.5)
      pen.ink = Pen.Ink(alpha: ink.alpha * values[Self.shadow] * Double(color.alpha), color: color.contrast)
      write(asShadow: true, with: &pen)
      pen.ink = ink
    }
    write(asShadow: false, with: &pen)
  }

  private func unsungLetters(in template: String, from sleeve: Sleeve) -> Range<Int> {
    guard !sleeve.unsung.isEmpty, let field = template.firstRange(of: "{caption}") else { return 0..<0 }
    let before = sleeve.fill(String(template[..<field.lowerBound])).letterCount
    return sleeve.unsung.lowerBound + before..<sleeve.unsung.upperBound + before
  }
}
