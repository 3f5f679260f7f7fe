import PhaseloopBase
import PhaseloopPosix

/// The window's artwork, which never waits for a picture. While one is being scaled in the background, as after a
/// resize, the last one of that file stands in for it.
package final class NonblockingArtwork: ArtworkSource {
  package let source: Artwork
  private var shown: [String: Weak<Bitmap>] = [:]
  private var wanted: Set<Artwork.ImageKey> = []
  private var scaling: BackgroundWork<[(path: String, bitmap: Bitmap?)]>?
  /// Held until a frame has had the chance to take them.
  private var ready: [Bitmap?] = []

  package init(_ source: Artwork) { self.source = source }

  package func lettering(_ line: String, font: String, size: Int) -> Lettering? {
    source.lettering(line, font: font, size: size)
  }

  package func paragraph(_ text: String, font: String, mostLines: Int) -> Paragraph {
    source.paragraph(text, font: font, mostLines: mostLines)
  }

  package func image(at path: String, size: PixelSize, covering: Bool) -> Bitmap? {
    let key = source.key(ofImageAt: path, size: size, covering: covering)
    guard let bitmap = source.scaled.known(key) else {
      wanted.insert(key)
      return shown[path]?.value
    }
    shown[path] = Weak(value: bitmap)
    return bitmap
  }

  /// Starts on what this frame has missed.
  package func endFrame() {
    defer { if !wanted.isEmpty { wanted = [] } }
    if let made = scaling?.answer {
      // A size that changes with every frame is never met, so the latest stands in.
      ready = made.map(\.bitmap)
      for (path, bitmap) in made { shown[path] = Weak(value: bitmap) }
      scaling = nil
    } else if scaling == nil, !wanted.isEmpty {
      scaling = BackgroundWork { [source, wanted] in
        wanted.map { ($0.file.path, source.image(at: $0.file.path, size: $0.size, covering: $0.isCovering)) }
      }
    }
  }
}
