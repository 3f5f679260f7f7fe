import PhaseloopPosix

extension SoundFile {
  /// What such files are commonly called. The content decides how one is read.
  package static let suffixes: Set<String> = [
    "wav", "mp3", "flac", "ogg", "opus", "m4a", "aac", "mp4", "mov", "mkv", "webm", "aif", "aiff", "caf",
    "oga", "m4b", "wma", "wv", "ape",
  ]
  /// How the other things in an album's folder begin: pictures, booklets, archives, thumbnails and UTF-16 text.
  private static let otherStarts: [[UInt8]] =
    ["GIF8", "BM", "II*", "MM\0*", "%PDF", "PK", "Rar!", "7z"].map { Array($0.utf8) }
    + [[0x89, 0x50], [0xFF, 0xD8], [0xD0, 0xCF], [0xFF, 0xFE], [0xFE, 0xFF], [0, 0, 1, 0]]

  /// Whether a decoder should be asked. It takes only a glance.
  package static func mayBeOne(_ path: String) -> Bool {
    let suffix = Path.suffix(of: path)
    if suffixes.contains(suffix) { return true }
    guard !["json", "take", "part"].contains(suffix), FileStatus(path)?.isRegular == true,
      let start = try? File(reading: path).read(upTo: 512)
    else { return false }
    // In UTF-16 with no byte-order mark, a zero stands beside each letter.
    let isText = !start.contains { (1..<9).contains($0) || $0 == 0xFF } && !start.contains([0, 0])
    return !isText && !otherStarts.contains { start.starts(with: $0) }
      && !["WEBP", "avif", "avis", "heic", "heix", "mif1"].contains {
        start.dropFirst(8).starts(with: $0.utf8)
      }
  }
}
