import PhaseloopBase
import PhaseloopPosix

/// The window's artwork, which never waits for a picture. While one is being scaled in the background, as after a
/// resize, the last one of that file stands in for it.
final class PromptArtwork: ArtworkSource {
  private struct Shown {
    weak var bitmap: Bitmap?
  }

  private let artwork: Artwork
  private var shown: [String: Shown] = [:]
  private var wanted: Set<Artwork.ImageKey> = []
  private var scaling: BackgroundWork<[Bitmap?]>?
  private var scalingKeys: [Artwork.ImageKey] = []
  /// Held until a frame has had the chance to take them.
  private var ready: [Bitmap?] = []

  init(_ artwork: Artwork) { self.artwork = artwork }

  func lettering(_ line: String, font: String, size: Int) -> Lettering? {
    artwork.lettering(line, font: font, size: size)
  }

  func paragraph(_ text: String, font: String, mostLines: Int) -> Paragraph {
    artwork.paragraph(text, font: font, mostLines: mostLines)
  }

  func image(at path: String, size: PixelSize, covering: Bool) -> Bitmap? {
    let key = Artwork.ImageKey(path: path, size: size, isCovering: covering)
    guard let bitmap = artwork.readyImage(key) else {
      wanted.insert(key)
      return shown[path]?.bitmap
    }
    shown[path] = Shown(bitmap: bitmap)
    return bitmap
  }

  /// Starts on what this frame has missed.
  func endFrame() {
    defer { if !wanted.isEmpty { wanted = [] } }
    if let made = scaling?.answer {
      // A size that changes with every frame is never met, so the latest stands in.
      ready = made
      for (key, bitmap) in zip(scalingKeys, made) { shown[key.path] = Shown(bitmap: bitmap) }
      scaling = nil
    } else if scaling == nil, !wanted.isEmpty {
      scalingKeys = Array(wanted)
      scaling = BackgroundWork { [artwork, scalingKeys] in
        scalingKeys.map { artwork.image(at: $0.path, size: $0.size, covering: $0.isCovering) }
      }
    }
  }
}
