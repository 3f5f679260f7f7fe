import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix

/// What ffprobe finds in a sound file.
struct Tags {
  private static let names: String = "title,artist,album,album_artist,track,disc"

  private let places: [Field?]

  init(of path: String) {
    let entries = "format_tags=\(Self.names):stream_tags=\(Self.names)"
    let answer = try? Subprocess.output(
      of: "ffprobe",
      ["-select_streams", "a:0", "-show_entries", entries, "-of", "json"]
        + SoundDecoder.arguments(toRead: path))
    let root = try? Field(parsing: Array((answer ?? "").utf8), source: path)
    // Ogg and Opus keep their tags with the stream.
    places = [root?["format"]?["tags"], (try? root?["streams"]?.elements().first)?["tags"]]
  }

  func value(of name: String) -> String? {
    places.lazy.compactMap { try? $0?[name]?.string().trimmed }.first { !$0.isEmpty }
  }

  /// The disc and the track, which may be written as in "3/12".
  var position: [Int]? {
    func number(_ name: String) -> Int? { value(of: name).flatMap { Int($0.prefix(while: \.isNumber)) } }
    return number("track").map { [number("disc") ?? 1, $0] }
  }
}

extension NowPlaying {
  /// From a sound file's tags, or else from its name, as in "03 Artist - Title". The cover is left for the caller.
  package init(taggedIn path: String) {
    let tag = Tags(of: path).value
    let named = Self.parts(ofName: Path.stem(of: path))
    self.init(
      title: tag("title") ?? named.title,
      artist: tag("artist") ?? tag("album_artist") ?? (tag("title") == nil ? named.artist : ""),
      album: tag("album") ?? "")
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

/// Finds the picture that belongs to a sound file.
package enum Cover {
  private static let names: [String] = ["cover", "folder", "front", "album"].flatMap {
    [$0 + ".jpg", $0 + ".jpeg", $0 + ".png", $0 + ".webp"]
  }
  private static let longestSide: Int = 1500

  /// The one in its tags, made no larger than a screen needs. Nil if there is none that can be read.
  package static func inside(_ path: String) -> Bitmap? {
    let shrink =
      "scale='min(\(longestSide),iw)':'min(\(longestSide),ih)':force_original_aspect_ratio=decrease"
    let arguments =
      ["-nostdin", "-v", "error", "-max_pixels", "\(PixelSize.longestSide * PixelSize.longestSide)"]
      + SoundDecoder.arguments(toRead: path)
      + [
        "-map", "0:v:0", "-frames:v", "1", "-vf", shrink, "-pix_fmt", "rgba", "-c:v", "pam", "-f",
        "image2pipe", "pipe:1",
      ]
    guard let (output, process) = try? Subprocess.startReading("ffmpeg", arguments, outputName: path),
      let bytes = try? process.waiting(
        for: .answer, { try output.read(upTo: 4 * longestSide * longestSide + 256) })
    else { return nil }
    process.stop()
    // A PAM begins "P7 WIDTH 3 HEIGHT 2", and ends with its pixels.
    let words = String(decoding: bytes.prefix(40), as: UTF8.self).split(whereSeparator: \.isWhitespace)
    guard words.count > 4, let width = Int(words[2]), let height = Int(words[4]),
      (1..<bytes.count / 4).contains(width * height)
    else { return nil }
    let pixels = stride(from: bytes.count - 4 * width * height, to: bytes.count, by: 4).map { (start: Int) in
      Bitmap.premultiplied((0..<4).reduce(0) { $0 | UInt32(bytes[start + $1]) << (8 * $1) })
    }
    return Bitmap(size: PixelSize(width: width, height: height), pixels: pixels)
  }

  /// The paths of those in its folder, the likeliest first.
  package static func beside(_ path: String) -> [String] {
    let folder = Path.folder(of: path)
    let files = Dictionary(Path.contents(of: folder).map { ($0.lowercased(), folder + "/" + $0) }) {
      first, _ in first
    }
    return names.compactMap { files[$0] }.filter { FileStatus($0)?.isRegular == true }
  }
}
