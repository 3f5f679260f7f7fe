import CSDL2
import PhaseloopBase
import Posix

/// The system's sans-serif font, at any size.
package final class Font {
  private static let candidates: [String] = [
    "/usr/share/fonts/opentype/inter/Inter-Medium.otf",
    "/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf",
    "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
    "/usr/share/fonts/TTF/DejaVuSans.ttf",
    "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
    "/System/Library/Fonts/Helvetica.ttc",
  ]

  private let font: OpaquePointer
  private var height: Int = 16

  /// `PHASELOOP_FONT` names a file to use instead.
  package init() throws(SDLError) {
    guard
      let path = Host.variable("PHASELOOP_FONT") ?? Self.candidates.first(where: Path.exists)
        ?? Self.askFontconfig()
    else {
      throw SDLError(
        message: "no font was found; install fonts-inter or fonts-dejavu-core, or set PHASELOOP_FONT")
    }
    try check(TTF_Init(), "text cannot be drawn")
    font = try unwrap(TTF_OpenFont(path, Int32(height)), "\(path): the font cannot be opened")
    TTF_SetFontHinting(font, TTF_HINTING_LIGHT_SUBPIXEL)
  }

  deinit {
    TTF_CloseFont(font)
    TTF_Quit()
  }

  /// The first character of `line` that the font cannot draw.
  package func missingCharacter(in line: String) -> Unicode.Scalar? {
    line.unicodeScalars.first { $0.value > 0x7F && TTF_GlyphIsProvided32(font, $0.value) == 0 }
  }

  /// One line in white; nil if it is empty, or far too large for any picture.
  package func render(_ line: String, height: Int) -> Bitmap? {
    if height != self.height, TTF_SetFontSize(font, Int32(height)) == 0 { self.height = height }
    var width: Int32 = 0
    var rows: Int32 = 0
    guard TTF_SizeUTF8(font, line, &width, &rows) == 0, width > 0, Int(width) * Int(rows) <= 1 << 25,
      let surface = TTF_RenderUTF8_Blended(font, line, SDL_Color(r: 255, g: 255, b: 255, a: 255))
    else { return nil }
    return try? Bitmap(consuming: surface)
  }

  private static func askFontconfig() -> String? {
    let path: String? = try? Subprocess.output(of: "fc-match", ["--format=%{file}", "sans-serif"])
    return path?.isEmpty == false ? path : nil
  }
}
