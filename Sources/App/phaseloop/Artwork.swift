import PhaseloopBase
import PhaseloopImages
import PhaseloopPosix
import PhaseloopSDL
import Synchronization

/// Lettering and pictures, kept while they are in use. Any thread may ask.
final class Artwork: ArtworkSource, Sendable {
  private struct TextKey: Hashable {
    let text: String
    let font: String
    /// The font size, or the most lines.
    let number: Int
  }

  private struct ImageKey: Hashable {
    let path: String
    /// Nil for the picture as it was read.
    var size: PixelSize?
    var isCovering: Bool = false
  }

  private let letterings: Cache<TextKey, Lettering?> = Cache(seconds: 5) { $0?.letters.size.area ?? 0 }
  private let paragraphs: Cache<TextKey, Paragraph> = Cache { _ in 0 }
  private let images: Cache<ImageKey, Bitmap?> = Cache { $0?.size.area ?? 0 }
  private let revisions: Mutex<[String: FileRevision]> = Mutex([:])
  private let fonts: Mutex<Fonts> = Mutex(Fonts())

  func lettering(_ line: String, font: String, size: Int) -> Lettering? {
    letterings.value(for: TextKey(text: line, font: font, number: size)) {
      fonts.withLock { $0.lettering(line, font: font, size: size) }
    }
  }

  func paragraph(_ text: String, font: String, mostLines: Int) -> Paragraph {
    paragraphs.value(for: TextKey(text: text, font: font, number: mostLines)) {
      fonts.withLock { $0.font(font).paragraph(text, mostLines: mostLines) }
    }
  }

  func image(at path: String, size: PixelSize, covering: Bool) -> Bitmap? {
    images.value(for: ImageKey(path: path, size: size, isCovering: covering)) {
      images.value(for: ImageKey(path: path)) { try? Self.read(path) }?.scaled(to: size, covering: covering)
    }
  }

  /// Throws if a picture or a font cannot be used. A picture that has changed on disk is read again.
  func check(_ path: String) throws {
    guard !path.isFontFile else { return try fonts.withLock { try $0.load(file: path) } }
    let revision = FileStatus.revision(of: path)
    guard revisions.withLock({ $0[path] }) != revision else { return }
    let bitmap = try Self.read(path)
    images.forget { $0.path == path }
    revisions.withLock { $0[path] = revision }
    _ = images.value(for: ImageKey(path: path)) { bitmap }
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

}
