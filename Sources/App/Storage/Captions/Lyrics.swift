import PhaseloopEngine

/// A song's own words, from an LRC file beside it or else from its tags. Nothing that is wrong with them stops the song.
package struct Lyrics: Sendable {
  /// Nil if there are none with times.
  package private(set) var captions: Captions?
  package private(set) var warnings: [String] = []

  init(of song: String, file: String?, tagged: [String]) {
    do {
      captions = try file.map { try Captions(path: $0) { warnings.append($0) } }
    } catch {
      warnings.append("\(error)")
    }
    for text in tagged where captions == nil && LyricsReader.reads(text) {
      captions = try? Captions(text: text, source: "the lyrics in \(song)") { warnings.append($0) }
    }
  }
}
