import PhaseloopCPango

/// Shaped text. Lengths are in pixels.
final class Layout {
  typealias Box = (x: Double, y: Double, width: Double, height: Double)

  static let scale: Double = Double(PANGO_SCALE)

  private let handle: OpaquePointer

  init(_ text: String, font: OpaquePointer, in context: OpaquePointer) {
    handle = pango_layout_new(context)
    pango_layout_set_font_description(handle, font)
    pango_layout_set_text(handle, text, -1)
  }

  deinit { g_object_unref(UnsafeMutableRawPointer(handle)) }

  var baseline: Double { Double(pango_layout_get_baseline(handle)) / Self.scale }
  var hasUnknownGlyphs: Bool { pango_layout_get_unknown_glyphs_count(handle) > 0 }

  /// What is inked, and the room that it takes.
  var extents: (ink: Box, box: Box) {
    var ink = PangoRectangle()
    var box = PangoRectangle()
    pango_layout_get_extents(handle, &ink, &box)
    return (Self.pixels(ink), Self.pixels(box))
  }

  /// Each line's place among the text's bytes, and its width.
  var lines: [(bytes: Range<Int>, width: Double, isRightToLeft: Bool)] {
    Self.elements(of: pango_layout_get_lines_readonly(handle), as: PangoLayoutLine.self).map { line in
      var box = PangoRectangle()
      pango_layout_line_get_extents(line, nil, &box)
      let start = Int(line.pointee.start_index)
      return (
        start..<start + Int(line.pointee.length), Double(box.width) / Self.scale,
        line.pointee.resolved_dir == PANGO_DIRECTION_RTL.rawValue
      )
    }
  }

  /// The first line's stretches of one font, from left to right.
  var runs: [UnsafeMutablePointer<PangoGlyphItem>] {
    Self.elements(of: pango_layout_get_line_readonly(handle, 0)?.pointee.runs, as: PangoGlyphItem.self)
  }

  /// In the order of the text.
  var letters: [LineBreaker.Letter] {
    var count: Int32 = 0
    guard let marks = pango_layout_get_log_attrs_readonly(handle, &count) else { return [] }
    let bytes = String(cString: pango_layout_get_text(handle)).utf8
    let starts = bytes.enumerated().filter { $1 & 0xC0 != 0x80 }.map(\.offset)
    var widths = [Double](repeating: 0, count: bytes.count + 1)
    for line in Self.elements(of: pango_layout_get_lines_readonly(handle), as: PangoLayoutLine.self) {
      for run in Self.elements(of: line.pointee.runs, as: PangoGlyphItem.self) {
        let glyphs = run.pointee.glyphs.pointee
        for glyph in 0..<Int(glyphs.num_glyphs) {
          widths[Int(run.pointee.item.pointee.offset + glyphs.log_clusters[glyph])] +=
            Double(glyphs.glyphs[glyph].geometry.width) / Self.scale
        }
      }
    }
    return zip(starts, UnsafeBufferPointer(start: marks, count: Int(count))).map {
      (start: Int, mark: PangoLogAttr) in
      LineBreaker.Letter(
        start: start, width: widths[start], isBlank: mark.is_white != 0, beginsWord: mark.is_line_break != 0,
        beginsCharacter: mark.is_char_break != 0)
    }
  }

  private static func pixels(_ box: PangoRectangle) -> Box {
    (Double(box.x) / scale, Double(box.y) / scale, Double(box.width) / scale, Double(box.height) / scale)
  }

  private static func elements<Element>(of list: UnsafeMutablePointer<GSList>?, as type: Element.Type)
    -> [UnsafeMutablePointer<Element>]
  {
    sequence(first: list) { $0?.pointee.next }.compactMap { $0?.pointee.data.assumingMemoryBound(to: type) }
  }
}
