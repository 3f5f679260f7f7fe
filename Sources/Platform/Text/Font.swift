import PhaseloopBase
import PhaseloopCPango
import PhaseloopPosix

/// A typeface at any size, and the system's other fonts for the characters that it lacks.
package final class Font {
  private static let usualFamilies: String = "Inter, Noto Sans, DejaVu Sans, sans-serif"
  /// Those that a bundle has beside the program. It happens once.
  private static let addOwnFonts: Void = {
    _ = FcConfigAppFontAddDir(
      nil, (Path.folder(of: Host.executablePath) + "/phaseloop-fonts").systemBytes + [0])
  }()

  /// False for a family that is not installed, in whose place the usual one is drawn.
  package private(set) var isInstalled: Bool = true
  private let map: UnsafeMutablePointer<PangoFontMap>
  private let context: OpaquePointer
  private var description: OpaquePointer
  /// Whether a font was named that has Chinese characters. They then keep its forms, whatever language they seem to be.
  private var hasOwnHan: Bool = false

  /// `name` is a family, perhaps with a weight and a style after it, or empty for the usual one.
  package init(named name: String) {
    Self.addOwnFonts
    map = pango_cairo_font_map_new_for_font_type(CAIRO_FONT_TYPE_FT)
    context = pango_font_map_create_context(map)
    let options = cairo_font_options_create()
    defer { cairo_font_options_destroy(options) }
    // Letters are sharpened only up and down, so that a line's width follows its size exactly.
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT)
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF)
    pango_cairo_context_set_font_options(context, options)
    pango_context_set_round_glyph_positions(context, 0)

    description = pango_font_description_from_string(Self.usualFamilies + " Medium")
    guard !name.isEmpty else { return }
    choose(name)
    hasOwnHan = isInstalled && hasHan
  }

  package convenience init(file path: String) throws {
    let plain = try WebFont.plainFile(for: path)
    guard FcConfigAppFontAddFile(nil, plain.systemBytes + [0]) != 0 else {
      throw Problem.badInput("\(path): is not a font")
    }
    self.init(named: "")
    pango_font_description_set_weight(description, PANGO_WEIGHT_NORMAL)
    // A file counts for more than any family, so this one comes first, and the rest stay behind it.
    pango_fc_font_map_set_default_substitute(
      OpaquePointer(map), { FcPatternAddString($0, FC_FILE, $1?.assumingMemoryBound(to: FcChar8.self)) },
      strdup(plain.systemName), { free($0) })
    hasOwnHan = hasHan
  }

  deinit {
    pango_font_description_free(description)
    g_object_unref(UnsafeMutableRawPointer(context))
    g_object_unref(map)
  }

  /// The text is only ever text, and never markup.
  func layout(_ text: String, size: Int) -> Layout {
    pango_font_description_set_absolute_size(description, Double(size) * Layout.scale)
    // A change lays out again whatever is in hand, so measuring the empty line must not make one.
    if !text.isEmpty {
      pango_context_set_language(context, pango_language_from_string(hasOwnHan ? "en" : language(of: text)))
    }
    return Layout(text, font: description, in: context)
  }

  /// How far the baseline lies under the middle of a line. Only this font counts, so that an emoji moves nothing.
  func baseline(size: Int) -> Double {
    let line = layout("", size: size)
    return line.baseline - line.extents.box.height / 2
  }

  private var hasHan: Bool {
    pango_context_set_language(context, pango_language_from_string("en"))
    guard let font = pango_context_load_font(context, description) else { return false }
    defer { g_object_unref(font) }
    return pango_font_has_char(font, ("日" as Unicode.Scalar).value) != 0
  }

  private func choose(_ name: String) {
    var words = name.split(separator: " ")
    let weight = words.count > 1 ? words.last.flatMap { UInt32($0) } : nil
    if weight != nil { words.removeLast() }
    var family = words.joined(separator: " ")
    // In "Times New Roman", the last word is no style.
    let isWhole = has(family: family)
    pango_font_description_free(description)
    description = pango_font_description_from_string(isWhole ? "" : family)
    if !isWhole { family = pango_font_description_get_family(description).map { String(cString: $0) } ?? "" }
    // A kind of font would lose to any family that is named after it.
    let isGeneric = ["serif", "sans", "sans-serif", "monospace", "system-ui"].contains(where: family.matches)
    isInstalled =
      isGeneric || family.isEmpty || family.split(separator: ",").contains { has(family: $0.trimmed) }
    pango_font_description_set_family(
      description, isGeneric ? family : (family.isEmpty ? "" : family + ", ") + Self.usualFamilies)
    if let weight {
      pango_font_description_set_weight(description, PangoWeight(weight.clamped(to: 100...1000)))
    }
  }

  private func has(family: String) -> Bool {
    var families: UnsafeMutablePointer<UnsafeMutablePointer<PangoFontFamily>?>?
    var count: Int32 = 0
    pango_font_map_list_families(map, &families, &count)
    defer { g_free(families) }
    return (0..<Int(count)).contains {
      String(cString: pango_font_family_get_name(families?[$0])).matches(family)
    }
  }
}
