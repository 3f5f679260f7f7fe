/// Supplies lettering and pictures, so that scenes need know nothing of fonts and image files.
///
/// A `font` is a family and weight, or the path of a file, or empty for the usual one.
package protocol ArtworkSource: AnyObject {
  /// One line, with a font size of `size` pixels.
  func lettering(_ line: String, font: String, size: Int) -> Lettering?
  /// The text in even lines: as many as `mostLines`, or as it has by itself.
  func paragraph(_ text: String, font: String, mostLines: Int) -> Paragraph
  /// The picture, scaled to fit inside `size`, or to cover it and be cropped. One of another size may stand in for it.
  func image(at path: String, size: PixelSize, covering: Bool) -> Bitmap?
}

extension ArtworkSource {
  /// Of its longest line, in ems.
  package func width(of text: String, font: String = "") -> Double {
    paragraph(text, font: font, mostLines: 1).width
  }

  /// The text in the fewest lines that let it come nearest to a font size of `wanted` inside a box.
  package func wrap(_ text: String, font: String, wanted: Double, in box: SIMD2<Double>) -> (
    paragraph: Paragraph, size: Double
  ) {
    func fitted(_ paragraph: Paragraph) -> (paragraph: Paragraph, size: Double) {
      (paragraph, min(wanted, box.x / max(paragraph.width, 1e-9), box.y / paragraph.height))
    }
    var best = fitted(paragraph(text, font: font, mostLines: 1))
    var count = best.paragraph.lines.count + 1
    while count <= 64, best.size < min(wanted, box.y / (Double(count) * Paragraph.leading)) {
      let next = fitted(paragraph(text, font: font, mostLines: count))
      if next.size > best.size { best = next }
      count += 1 + count / 8
    }
    return best
  }
}

extension String {
  /// Whether a `font` names a file, and not a family.
  package var isFontFile: Bool {
    [".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2"].contains(where: lowercased().hasSuffix)
  }
}
