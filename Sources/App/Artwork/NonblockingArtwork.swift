import PhaseloopBase
import PhaseloopPosix

/// The window's artwork, which never waits for a picture. While one is being scaled in the background, as after a
/// resize, the last one of that file stands in for it.
package final class NonblockingArtwork: ArtworkSource {
  private struct Shown {
    weak var bitmap: Bitmap?
  }

  package let source: Artwork
  private var shown: [String: Shown] = [:]
  private var wanted: Set<Artwork.ImageKey> = []
  private var scaling: BackgroundWork<[Bitmap?]>?
  private var scalingKeys: [Artwork.ImageKey] = []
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
    let key = Artwork.ImageKey(path: path, size: size, isCovering: covering)
    guard let bitmap = source.readyImage(key) else {
      wanted.insert(key)
      return shown[path]?.bitmap
    }
    shown[path] = Shown(bitmap: bitmap)
    return bitmap
  }

  /// Starts on what this frame has missed.
  package func endFrame() {
    defer { if !wanted.isEmpty { wanted = [] } }
    if let made = scaling?.answer {
      // A size that changes with every frame is never met, so the latest stands in.
      ready = made
      for (key, bitmap) in zip(scalingKeys, made) { shown[key.path] = Shown(bitmap: bitmap) }
      scaling = nil
    } else if scaling == nil, !wanted.isEmpty {
      scalingKeys = Array(wanted)
      scaling = BackgroundWork { [source, scalingKeys] in
        scalingKeys.map { source.image(at: $0.path, size: $0.size, covering: $0.isCovering) }
      }
    }
  }
}
