import PhaseloopBase
import PhaseloopEngine

/// Reads LRC: lines of words, each after one or more times such as [01:02.50].
enum LyricsReader {
  /// A line shows until the next. The last has no next.
  private static let lastLineLength: Seconds = 10

  static func reads(_ text: String) -> Bool {
    text.first { !$0.isWhitespace } == "[" && !text.mentions("-->")
  }

  static func cues(in text: String, source: String) throws -> [Captions.Cue] {
    var lines: [(time: Seconds, words: String)] = []
    var offset = 0.0
    for (index, line) in text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)
      .enumerated()
    {
      func problem(_ message: String) -> Problem { Problem.badInput(message).at("\(source):\(index + 1)") }
      var rest = line.drop(while: \.isWhitespace)
      var times: [Seconds] = []
      while rest.first == "[", let end = rest.firstIndex(of: "]"),
        case let tag = rest[..<end].dropFirst().trimmed
      {
        if tag.lowercased().hasPrefix("offset:") {
          guard let milliseconds = Double(decimal: tag.dropFirst(7).trimmed) else {
            throw problem("the offset is not a number of milliseconds")
          }
          offset = milliseconds / 1000
        }
        guard tag.first?.isNumber == true, tag.contains(":") else { break }
        guard let time = time(tag) else {
          throw problem("expected a time such as [01:02.50], not \(quoted(tag))")
        }
        times.append(time)
        rest = rest[end...].dropFirst().drop(while: \.isWhitespace)
      }
      guard times.isEmpty || rest.utf8.count <= Captions.longestCue else {
        throw problem("this line is longer than the limit of \(Captions.longestCue) bytes")
      }
      let words = times.isEmpty ? "" : withoutWordTimes(rest)
      lines += times.map { ($0, words) }
    }
    guard !lines.isEmpty else { throw Problem.badInput("\(source): there are no timed lines in it") }
    let starts = Set(lines.map(\.time)).sorted()
    let ends = Dictionary(uniqueKeysWithValues: zip(starts, starts.dropFirst()))
    // A positive offset makes the words come sooner.
    return lines.filter { !$0.words.isEmpty }.map {
      Captions.Cue(
        times: $0.time - offset..<(ends[$0.time] ?? $0.time + lastLineLength) - offset, text: $0.words)
    }
  }

  /// Some programs put a comma or a colon before the hundredths.
  private static func time(_ tag: some StringProtocol) -> Seconds? {
    let parts = tag.split(omittingEmptySubsequences: false) { ":,".contains($0) }
    return Double(
      time: parts.count == 3 && !tag.contains(".") ? "\(parts[0]):\(parts[1]).\(parts[2])" : String(tag))
  }

  /// For karaoke, each word may have a time of its own, as in <01:02.80>.
  private static func withoutWordTimes(_ line: Substring) -> String {
    let pieces = line.split(separator: "<", omittingEmptySubsequences: false)
    let kept = pieces.dropFirst().map { (piece: Substring) in
      guard let end = piece.firstIndex(of: ">"), piece[..<end].contains(":"), time(piece[..<end]) != nil
      else { return "<" + piece }
      return String(piece[end...].dropFirst())
    }
    return ([String(pieces[0])] + kept).joined().split(whereSeparator: \.isWhitespace).joined(separator: " ")
  }
}
