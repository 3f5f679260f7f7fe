import PhaseloopBase
import PhaseloopCPango

extension Font {
  /// Nil for a line that is empty, or far too large for any picture.
  package func lettering(_ line: String, size: Int) -> Lettering? {
    let text = String(line.printable.map { $0 == "\n" ? " " : $0 })
    let layout = layout(text, size: size)
    let (ink, box) = layout.extents
    let baseline = baseline(size: size)
    // The bitmap is centred on the line's own box, however far the ink reaches out of it.
    let top = ink.y - layout.baseline + baseline
    let half = max(-top, top + ink.height, 0.6 * Double(size)).rounded(.up) + 1
    let width = (box.width + 2 * max(0, -ink.x, ink.x + ink.width - box.width)).rounded(.up)
    guard width > 0, width < 32_768, width * half <= Double(1 << 24) else { return nil }
    let bitmapSize = PixelSize(width: Int(width), height: 2 * Int(half))
    let letters = Surface(size: bitmapSize)
    var emoji: Surface?
    var pen = SIMD2((width - box.width) / 2, half + baseline.rounded())
    for run in layout.runs {
      guard let glyphs = run.pointee.glyphs else { continue }
      let font = run.pointee.item.pointee.analysis.font
      if (0..<Int(glyphs.pointee.num_glyphs)).contains(where: { glyphs.pointee.glyphs[$0].attr.is_color != 0 }
      ) {
        emoji = emoji ?? Surface(size: bitmapSize)
        cairo_move_to(emoji?.cairo, pen.x, pen.y)
        pango_cairo_show_glyph_string(emoji?.cairo, font, glyphs)
      } else {
        cairo_move_to(letters.cairo, pen.x, pen.y)
        pango_cairo_glyph_string_path(letters.cairo, font, glyphs)
      }
      pen.x += Double(pango_glyph_string_get_width(glyphs)) / Layout.scale
    }
    let outline = letters.outline
    cairo_fill(letters.cairo)
    return Lettering(
      text: text, fontSize: size, letters: letters.bitmap, outline: outline, emoji: emoji?.bitmap,
      isComplete: !layout.hasUnknownGlyphs)
  }
}

/// Clear pixels for Cairo to draw on, in white.
private final class Surface {
  let cairo: OpaquePointer
  private let size: PixelSize

  init(size: PixelSize) {
    self.size = size
    let surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, Int32(size.width), Int32(size.height))
    cairo = cairo_create(surface)
    cairo_surface_destroy(surface)
    cairo_set_source_rgb(cairo, 1, 1, 1)
  }

  deinit { cairo_destroy(cairo) }

  var bitmap: Bitmap {
    let surface = cairo_get_target(cairo)
    cairo_surface_flush(surface)
    let start = UnsafeRawPointer(cairo_image_surface_get_data(surface))
    let pixels = (0..<size.area).map { (index: Int) in
      let bgra = start?.load(fromByteOffset: 4 * index, as: UInt32.self) ?? 0
      return bgra & 0xFF00_FF00 | bgra >> 16 & 0xFF | (bgra & 0xFF) << 16
    }
    return Bitmap(size: size, pixels: pixels)
  }

  /// The path in hand.
  var outline: [Lettering.Step] {
    guard let path = cairo_copy_path(cairo) else { return [] }
    defer { cairo_path_destroy(path) }
    let data = UnsafeBufferPointer(start: path.pointee.data, count: Int(path.pointee.num_data))
    // In the order that Cairo numbers them: move, line, curve and close.
    let commands = ["M", "L", "C", "Z"]
    var steps: [Lettering.Step] = []
    var index = 0
    while index < data.count {
      let header = data[index].header
      let points = data[index + 1..<index + Int(header.length)].map {
        SIMD2(Float($0.point.x), Float($0.point.y))
      }
      steps.append((commands[Int(header.type.rawValue)], points))
      index += Int(header.length)
    }
    return steps
  }
}
