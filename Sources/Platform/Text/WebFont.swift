import PhaseloopBase
import PhaseloopCPango
import PhaseloopPosix
import Synchronization

/// Pango passes over WOFF and WOFF2 files. FreeType unpacks them, into files that have no name and go with the process.
enum WebFont {
  private static let unpacked: Mutex<[FileRevision: File]> = Mutex([:])

  /// A path from which Pango can read the font.
  static func plainFile(for path: String) throws -> String {
    guard try File(reading: path).read(upTo: 3) == Array("wOF".utf8) else { return path }
    let revision = FileStatus.revision(of: path)
    if let known = unpacked.withLock({ $0[revision] }) { return known.name }
    guard let bytes = tables(of: path) else { throw Problem.badInput("\(path): is not a font") }
    let plain = try reporting(at: path) { try File(holding: bytes) }
    unpacked.withLock { $0[revision] = plain }
    return plain.name
  }

  private static func tables(of path: String) -> [UInt8]? {
    var library: FT_Library?
    var face: FT_Face?
    var length: FT_ULong = 0
    guard FT_Init_FreeType(&library) == 0 else { return nil }
    defer { FT_Done_FreeType(library) }
    // The table with no name is the whole font.
    guard FT_New_Face(library, path.systemName, 0, &face) == 0,
      FT_Load_Sfnt_Table(face, 0, 0, nil, &length) == 0
    else {
      return nil
    }
    var bytes = [UInt8](repeating: 0, count: Int(length))
    return FT_Load_Sfnt_Table(face, 0, 0, &bytes, &length) == 0 ? bytes : nil
  }
}
