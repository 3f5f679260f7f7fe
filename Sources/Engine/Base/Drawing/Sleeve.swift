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

/// What scenes are traced with: the artwork and the song, with which it can fill in a template and find the cover.
package final class Sleeve {
  package let artwork: any ArtworkSource
  package var playing: NowPlaying
  package var caption: String = ""
  /// The caption's letters that are still to be sung.
  package var unsung: Range<Int> = 0..<0

  package init(_ artwork: any ArtworkSource, playing: NowPlaying = NowPlaying()) {
    self.artwork = artwork
    self.playing = playing
  }

  package var hasCover: Bool { !playing.cover.isEmpty }

  package func image(at path: String, size: PixelSize, covering: Bool) -> Bitmap? {
    guard path == NowPlaying.coverPath else { return artwork.image(at: path, size: size, covering: covering) }
    return hasCover ? artwork.image(at: playing.cover, size: size, covering: covering) : nil
  }

  /// In one pass, so that a title with braces in it stays as it is.
  package func fill(_ template: String) -> String {
    let fields: KeyValuePairs = [
      "{title}": playing.title, "{artist}": playing.artist, "{album}": playing.album, "{caption}": caption,
    ]
    var filled = ""
    var rest = template.unicodeScalars[...]
    while let first = rest.first {
      let field = fields.first { rest.starts(with: $0.key.unicodeScalars) }
      filled += field?.value ?? String(first)
      rest = rest.dropFirst(field?.key.count ?? 1)
    }
    return filled
  }
}
