import PhaseloopBase
import PhaseloopPosix
import PhaseloopTags

/// What comes with a song: its tags, and the files that lie with it, in any letter case. Each is read once, if it is needed.
package final class Companions {
  private static let coverStems: [String] = ["cover", "folder", "front", "album", "albumart"]
  private static let pictureSuffixes: [String] = ["jpg", "jpeg", "png", "webp"]

  private let song: String
  private lazy var tags: Tags = Tags(of: song)
  private lazy var neighbours: FolderIndex = FolderIndex(of: Path.folder(of: song))

  package init(of song: String) { self.song = song }

  /// From its tags, or else from its name, as in "03 Artist - Title". The cover is left for the caller.
  package var playing: NowPlaying {
    let named = Self.parts(ofName: Path.stem(of: song))
    let artists = [tags.artists, tags.albumArtists].first { !$0.isEmpty }?.joined(separator: ", ")
    return NowPlaying(
      title: tags.title ?? named.title, artist: artists ?? (tags.title == nil ? named.artist : ""),
      album: tags.album ?? "")
  }

  package var lyrics: Lyrics {
    let file = neighbours.files(named: [Path.stem(of: song) + ".lrc", Path.name(of: song) + ".lrc"]).first
    return Lyrics(of: song, file: file, tagged: tags.lyrics)
  }

  /// The likeliest first.
  package var covers: [String] {
    func names(_ stems: [String]) -> [String] {
      stems.flatMap { stem in Self.pictureSuffixes.map { stem + "." + $0 } }
    }
    let folder = Path.absolute(Path.folder(of: song))
    let isDisc = Path.name(of: folder).lowercased().contains(/\b(cd|dis[ck]|side)[ ._-]*(\d|[a-h]$)/)
    return neighbours.files(named: names([Path.stem(of: song)] + Self.coverStems))
      + (isDisc ? FolderIndex(of: Path.folder(of: folder)).files(named: names(Self.coverStems)) : [])
  }

  private static func parts(ofName name: String) -> (artist: String, title: String) {
    let spaced = name.contains(" ") ? name : String(name.map { $0 == "_" ? " " : $0 })
    let number = spaced.prefix(while: \.isNumber)
    let rest = spaced.dropFirst(number.count)
    // "99 Luftballons" has no track number.
    let isNumbered =
      (1...3).contains(number.count)
      && (number.first == "0" && rest.first == " " || [". ", " - "].contains(where: rest.hasPrefix))
    let parts = (isNumbered ? rest.drop { " .-".contains($0) } : spaced[...]).split(
      separator: " - ", maxSplits: 1)
    return parts.count == 2 ? (String(parts[0]), String(parts[1])) : ("", String(parts.first ?? spaced[...]))
  }
}
