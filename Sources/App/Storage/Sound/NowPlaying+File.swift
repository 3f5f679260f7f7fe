import PhaseloopBase
import PhaseloopTags

extension NowPlaying {
  /// From a sound file's tags, or else from its name, as in "03 Artist - Title".
  init(tags: Tags, name: String) {
    let named = Self.parts(ofName: name)
    let artists = [tags.artists, tags.albumArtists].first { !$0.isEmpty }?.joined(separator: ", ")
    self.init(
      title: tags.title ?? named.title, artist: artists ?? (tags.title == nil ? named.artist : ""),
      album: tags.album ?? "")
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
