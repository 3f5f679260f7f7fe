import PhaseloopBase
import PhaseloopEngine

/// Reads LRC: lines of words, each after one or more times such as [01:02.50].
enum LyricsReader {
  /// A line's text, and its words' times from its own start.
  private typealias Verse = (text: String, words: [Captions.Word])

  /// A line shows until the next. The last has no next.
  private static let lastLineLength: Seconds = 10

  /// By the first line that has a time of any kind.
  static func reads(_ text: String) -> Bool {
    let timed = TextScanner.lines(of: text).first {
      $0.mentions("-->") || tag(atStartOf: $0[...]).flatMap { time($0.text) } != nil
    }
    return (timed ?? text).first { !isBlank($0) } == "["
  }

  static func cues(in text: String) -> FoundCues {
    var found = FoundCues()
    var lines: [(time: Seconds, verse: Verse)] = []
    var offset = 0.0
    for (number, line) in zip(1..., TextScanner.lines(of: text)) {
      var rest = line[...]
      var times: [Seconds] = []
      while let (tag, after) = tag(atStartOf: rest) {
        let parts = tag.split(separator: ":", maxSplits: 1).map(\.trimmed)
        if let time = time(tag) {
          if !times.contains(time), times.count < 256 { times.append(time) }
        } else if !times.isEmpty {
          break
        } else if tag.first?.isNumber == true {
          found.skip(number, "expected a time such as [01:02.50], not \(quoted(tag))")
        } else if parts.count == 2, parts[0].matches("offset"), !parts[1].isEmpty {
          let milliseconds = Double(decimal: parts[1])
          if milliseconds == nil { found.skip(number, "the offset is not a number of milliseconds") }
          offset = milliseconds.map { $0 / 1000 } ?? offset
        }
        rest = after
      }
      guard let first = times.first else { continue }
      guard rest.utf8.count <= Captions.longestCue else {
        found.skip(number, "this line is longer than the limit of \(Captions.longestCue) bytes")
        continue
      }
      let verse = verse(rest, startingAt: first)
      lines += times.map { ($0, verse) }
    }
    let starts = Set(lines.map(\.time)).sorted()
    let ends = Dictionary(uniqueKeysWithValues: zip(starts, starts.dropFirst()))
    // A positive offset makes the words come sooner.
    found.cues = lines.map { (start: Seconds, verse: Verse) in
      let end = ends[start] ?? start + lastLineLength
      return Captions.Cue(times: start - offset..<end - offset, text: verse.text, words: verse.words)
    }
    return found
  }

  /// Files that were joined have a byte-order mark in the middle.
  private static func isBlank(_ character: Character) -> Bool {
    character.isWhitespace || character == "\u{FEFF}"
  }

  private static func tag(atStartOf line: Substring) -> (text: String, rest: Substring)? {
    let rest = line.drop(while: isBlank)
    guard rest.first == "[", let end = rest.firstIndex(of: "]") else { return nil }
    return (rest[..<end].dropFirst().trimmed, rest[end...].dropFirst())
  }

  /// Some programs put a comma or a colon before the hundredths.
  private static func time(_ written: some StringProtocol) -> Seconds? {
    let tag = String(written.filter { !$0.isWhitespace })
    guard tag.first?.isNumber == true, tag.contains(":") else { return nil }
    let parts = tag.split(omittingEmptySubsequences: false) { ":,".contains($0) }
    return Double(time: parts.count == 3 && !tag.contains(".") ? "\(parts[0]):\(parts[1]).\(parts[2])" : tag)
  }

  /// For karaoke, each word may have a time of its own, as in <01:02.80> or [01:02.80].
  private static func verse(_ line: Substring, startingAt start: Seconds) -> Verse {
    var (text, words, rest) = ("", [Captions.Word](), line)
    while let character = rest.popFirst() {
      if "<[".contains(character), let end = rest.prefix(20).firstIndex(of: character == "<" ? ">" : "]"),
        let time = time(rest[..<end])
      {
        words.append(Captions.Word(delay: time - start, lettersBefore: text.letterCount))
        rest = rest[end...].dropFirst()
      } else {
        text.append(character)
      }
    }
    return (text.split(whereSeparator: \.isWhitespace).joined(separator: " "), words)
  }
}
