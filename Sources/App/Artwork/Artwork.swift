import PhaseloopBase
import PhaseloopEngine
import PhaseloopImages
import PhaseloopPosix
import PhaseloopSDL
import PhaseloopStorage
import PhaseloopTags
import Synchronization

/// Lettering and pictures, kept while they are in use. Any thread may ask.
package final class Artwork: ArtworkSource, Sendable {
  private struct TextKey: Hashable {
    let text: String
    let font: String
    /// The font size, or the most lines.
    let number: Int
  }

  /// A picture at one size.
  struct ImageKey: Hashable {
    let file: FileRevision
    let size: PixelSize
    let isCovering: Bool
  }

  private let letterings: Cache<TextKey, Lettering> = Cache(seconds: 5, pixels: \.letters.size.area)
  private let paragraphs: Cache<TextKey, Paragraph> = Cache { _ in 0 }
  private let originals: Cache<FileRevision, Bitmap> = Cache(pixels: \.size.area)
  let scaled: Cache<ImageKey, Bitmap> = Cache(pixels: \.size.area)
  /// Each picture as it was when it was last checked.
  private let revisions: Mutex<[String: FileRevision]> = Mutex([:])
  private let fonts: Mutex<Fonts> = Mutex(Fonts())

  package init() {}

  package func lettering(_ line: String, font: String, size: Int) -> Lettering? {
    letterings.value(for: TextKey(text: line, font: font, number: size)) {
      fonts.withLock { $0.lettering(line, font: font, size: size) }
    }
  }

  package func paragraph(_ text: String, font: String, mostLines: Int) -> Paragraph {
    paragraphs.value(for: TextKey(text: text, font: font, number: mostLines)) {
      fonts.withLock { $0.font(font).paragraph(text, mostLines: mostLines) }
    } ?? Paragraph(lines: [], width: 0)
  }

  package func image(at path: String, size: PixelSize, covering: Bool) -> Bitmap? {
    let key = key(ofImageAt: path, size: size, covering: covering)
    return scaled.value(for: key) {
      guard let original = originals.value(for: key.file, make: { try? Self.read(path) }) else { return nil }
      let sides = original.size.sides
      let zoom = min(original.zoom(to: size, covering: covering), Double(PixelSize.longestSide) / sides.max())
      let sharp = Bitmap.read(svg: path, size: PixelSize(nearest: (sides * zoom).rounded(.up)))
      return (sharp ?? original).scaled(to: size, covering: covering)
    }
  }

  func key(ofImageAt path: String, size: PixelSize, covering: Bool) -> ImageKey {
    let file = revisions.withLock { $0[path] } ?? FileRevision(path: path, fingerprint: [])
    return ImageKey(file: file, size: size, isCovering: covering)
  }

  /// Throws if a picture or a font cannot be used. A picture that has changed on disk is read again.
  package func check(_ path: String) throws {
    guard !path.isFontFile else { return try fonts.withLock { try $0.load(file: path) } }
    let revision = FileStatus.revision(of: path)
    guard revisions.withLock({ $0[path] }) != revision else { return }
    let bitmap = try Self.read(path)
    _ = originals.value(for: revision) { bitmap }
    revisions.withLock { $0[path] = revision }
  }

  /// With the first of some covers that can be read.
  package func playing(_ song: NowPlaying, covers: [String]) -> NowPlaying {
    var song = song
    song.cover =
      covers.first { FileStatus($0)?.isRegular == true && !$0.isFontFile && (try? check($0)) != nil } ?? ""
    return song
  }

  /// The colours of a song's cover.
  package func palette(of song: NowPlaying) -> Palette? {
    song.cover.isEmpty
      ? nil : image(at: song.cover, size: Palette.sampleSize, covering: false).map(Palette.init)
  }

  private static func read(_ path: String) throws -> Bitmap {
    if let image = try DecodedImage(path: path) { return image.bitmap() }
    if SoundFile.suffixes.contains(Path.suffix(of: path)) { return try readCover(of: path) }
    do {
      return try readPlain(path)
    } catch  where SoundFile.mayBeOne(path) && (try? SoundFile(path: path)) != nil {
      return try readCover(of: path)
    }
  }

  private static func readCover(of song: String) throws -> Bitmap {
    func picture(at path: String) -> Bitmap? { try? DecodedImage(path: path)?.bitmap() ?? readPlain(path) }
    for bytes in Tags(of: song, withPictures: true).covers {
      let file = try File(holding: bytes)
      if let cover = withExtendedLifetime(file, { picture(at: file.name) }) { return cover }
    }
    for path in Companions(of: song).covers {
      if let cover = picture(at: path) { return cover }
    }
    throw Problem.badInput("\(song): has no cover that can be read, in its tags or as cover.jpg beside it")
  }

  private static func readPlain(_ path: String) throws -> Bitmap {
    let bitmap: Bitmap
    do { bitmap = try Bitmap.read(plain: path) } catch { throw Problem.badInput("\(error)") }
    let most = PixelSize.longestSide
    guard max(bitmap.size.width, bitmap.size.height) <= most else {
      throw Problem.badInput("\(path): the picture is larger than the limit of \(most)x\(most)")
    }
    return bitmap
  }
}
