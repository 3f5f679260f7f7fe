import Images
import PhaseloopBase
import Posix
import SDL
import Synchronization

/// Lettering and pictures from SDL, kept while they are in use. Any thread may ask.
final class Artwork: ArtworkSource, Sendable {
  private struct Key: Hashable {
    enum Kind { case text, original, fitted, cropped }
    let kind: Kind
    let name: String
    var size: PixelSize = PixelSize(width: 0, height: 0)
  }

  /// Two generations: what was not asked for again by the time the newer one fills up is dropped.
  private struct Cache {
    var recent: [Key: Bitmap?] = [:]
    var older: [Key: Bitmap?] = [:]
    var recentPixels: Int = 0
    var revisions: [String: FileRevision] = [:]
  }

  private struct Lettering {
    var hasWarnedOfCharacter: Bool = false
    lazy var font: Font? = {
      do {
        return try Font()
      } catch {
        report("warning: \(error)")
        return nil
      }
    }()
  }

  private let cache: Mutex<Cache> = Mutex(Cache())
  private let lettering: Mutex<Lettering> = Mutex(Lettering())

  func text(_ text: String, height: Int) -> Bitmap? {
    cached(Key(kind: .text, name: text, size: PixelSize(width: 0, height: height))) {
      lettering.withLock { (lettering: inout Lettering) in
        if !lettering.hasWarnedOfCharacter, let missing = lettering.font?.missingCharacter(in: text) {
          report(
            "warning: the font has no \(quoted(String(missing))); set PHASELOOP_FONT to a font file that does"
          )
          lettering.hasWarnedOfCharacter = true
        }
        return lettering.font?.render(text, height: height)
      }
    }
  }

  func image(at path: String, size: PixelSize, covering: Bool) -> Bitmap? {
    cached(Key(kind: covering ? .cropped : .fitted, name: path, size: size)) {
      cached(Key(kind: .original, name: path)) { try? Self.read(path) }?.scaled(
        to: size, covering: covering)
    }
  }

  /// Throws if the picture cannot be used. One that has changed on disk is read again.
  func check(_ path: String) throws {
    _ = try File(reading: path)
    guard cache.withLock({ $0.revisions[path] }) != FileStatus(path)?.revision else { return }
    let bitmap = try Self.read(path)
    cache.withLock { (cache: inout Cache) in
      cache.recent = cache.recent.filter { $0.key.name != path }
      cache.older = cache.older.filter { $0.key.name != path }
      cache.revisions[path] = FileStatus(path)?.revision
    }
    _ = cached(Key(kind: .original, name: path)) { bitmap }
  }

  private static func read(_ path: String) throws -> Bitmap {
    if let image = try DecodedImage(path: path) { return image.bitmap() }
    let bitmap: Bitmap
    do { bitmap = try Bitmap.read(plain: path) } catch { throw Problem.badInput(error.description) }
    let most = PixelSize.longestSide
    guard max(bitmap.size.width, bitmap.size.height) <= most else {
      throw Problem.badInput("\(path): the picture is larger than the limit of \(most)x\(most)")
    }
    return bitmap
  }

  /// The lock is not held while a bitmap is made, so that a large picture holds up no other thread.
  private func cached(_ key: Key, make: () -> Bitmap?) -> Bitmap? {
    if let known = cache.withLock({ $0.recent[key] }) { return known }
    let bitmap = cache.withLock { $0.older[key] } ?? make()
    cache.withLock { (cache: inout Cache) in
      if cache.recent.count >= 400 || cache.recentPixels > 24 << 20 {
        cache.older = cache.recent
        cache.recent = [:]
        cache.recentPixels = 0
      }
      cache.recent[key] = .some(bitmap)
      cache.recentPixels += bitmap?.size.area ?? 0
    }
    return bitmap
  }
}
