/// What is known of the song that is playing. What is not known is empty.
package struct NowPlaying: Equatable, Sendable {
  /// Stands for the cover wherever a picture's path may.
  package static let coverPath: String = "{cover}"
  private static let longestTag: Int = 300

  package let title: String
  package let artist: String
  package let album: String
  /// The path of a picture, or of a sound file that has one.
  package var cover: String

  package init(title: String = "", artist: String = "", album: String = "", cover: String = "") {
    func tidied(_ tag: String) -> String {
      String(String.UnicodeScalarView(tag.unicodeScalars.prefix(Self.longestTag).map(\.legible))).split(
        whereSeparator: \.isNewline
      ).joined(separator: " ").trimmed
    }
    self.title = tidied(title)
    self.artist = tidied(artist)
    self.album = tidied(album)
    self.cover = cover
  }
}

/// Artwork that knows the song, and so can fill in a template and find the cover.
package final class Sleeve: ArtworkSource {
  package var playing: NowPlaying
  package var caption: String = ""
  package var unsung: Range<Int> = 0..<0
  private let artwork: any ArtworkSource

  package init(_ artwork: any ArtworkSource, playing: NowPlaying = NowPlaying()) {
    self.artwork = artwork
    self.playing = playing
  }

  package func image(at path: String, size: PixelSize, covering: Bool) -> Bitmap? {
    guard path == NowPlaying.coverPath else { return artwork.image(at: path, size: size, covering: covering) }
    return hasCover ? artwork.image(at: playing.cover, size: size, covering: covering) : nil
  }

  package func lettering(_ line: String, font: String, size: Int) -> Lettering? {
    artwork.lettering(line, font: font, size: size)
  }

  package func paragraph(_ text: String, font: String, mostLines: Int) -> Paragraph {
    artwork.paragraph(text, font: font, mostLines: mostLines)
  }
}
