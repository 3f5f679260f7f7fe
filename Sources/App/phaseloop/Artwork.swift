import PhaseloopBase
import Posix
import SDL

/// Lettering and pictures from SDL, kept while they are in use.
final class Artwork: ArtworkSource {
  private struct Key: Hashable {
    enum Kind { case text, original, fitted, cropped }
    let kind: Kind
    let name: String
    var size: PixelSize = PixelSize(width: 0, height: 0)
  }

  /// Two generations: what was not asked for again by the time the newer one fills up is dropped.
  private var recent: [Key: Bitmap?] = [:]
  private var older: [Key: Bitmap?] = [:]
  private var recentPixels: Int = 0
  private var hasWarnedOfCharacter: Bool = false
  private var statuses: [String: FileRevision] = [:]

  private lazy var font: Font? = {
    do {
      return try Font()
    } catch {
      report("warning: \(error)")
      return nil
    }
  }()

  func text(_ text: String, height: Int) -> Bitmap? {
    cached(Key(kind: .text, name: text, size: PixelSize(width: 0, height: height))) {
      if !hasWarnedOfCharacter, let missing = font?.missingCharacter(in: text) {
        report(
          "warning: the font has no \(quoted(String(missing))); set PHASELOOP_FONT to a font file that does")
        hasWarnedOfCharacter = true
      }
      return font?.render(text, height: height)
    }
  }

  func image(at path: String, size: PixelSize, covering: Bool) -> Bitmap? {
    cached(Key(kind: covering ? .cropped : .fitted, name: path, size: size)) {
      cached(Key(kind: .original, name: path)) { try? Bitmap.read(path) }?.scaled(
        to: size, covering: covering)
    }
  }

  /// Throws if the picture cannot be used. One that has changed on disk is read again.
  func check(_ path: String) throws {
    let header: [UInt8] = try File(reading: path).read(upTo: 24, at: 0)
    guard statuses[path] != FileStatus(path)?.revision else { return }
    let tooLarge: Problem = .badInput(
      "\(path): the picture is larger than the limit of \(PixelSize.longestSide)x\(PixelSize.longestSide)")
    // A PNG says its size up front, so a small file that unpacks to gigabytes is refused unread.
    if header.count == 24, header.starts(with: [0x89, 0x50]),
      [16, 20].contains(where: { header[$0..<$0 + 4].reduce(0) { $0 << 8 | Int($1) } > PixelSize.longestSide }
      )
    {
      throw tooLarge
    }
    let bitmap: Bitmap
    do { bitmap = try Bitmap.read(path) } catch { throw Problem.badInput(error.description) }
    guard max(bitmap.size.width, bitmap.size.height) <= PixelSize.longestSide else { throw tooLarge }
    recent = recent.filter { $0.key.name != path }
    older = older.filter { $0.key.name != path }
    _ = cached(Key(kind: .original, name: path)) { bitmap }
    statuses[path] = FileStatus(path)?.revision
  }

  private func cached(_ key: Key, make: () -> Bitmap?) -> Bitmap? {
    if let known = recent[key] { return known }
    let bitmap: Bitmap? = older[key] ?? make()
    if recent.count >= 400 || recentPixels > 24 << 20 {
      older = recent
      recent = [:]
      recentPixels = 0
    }
    recent[key] = .some(bitmap)
    recentPixels += bitmap?.size.area ?? 0
    return bitmap
  }
}
