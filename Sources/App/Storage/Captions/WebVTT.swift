import PhaseloopBase
import PhaseloopHTML

/// Reads WebVTT by the parsing steps of its standard. What a browser passes over in silence gets a remark here.
enum WebVTT {
  private static let elements: Set<String> = ["c", "i", "b", "u", "ruby", "rt", "v", "lang"]

  static func reads(_ text: String) -> Bool {
    text.drop { $0.isWhitespace || $0 == "\u{FEFF}" }.prefix(6).uppercased() == "WEBVTT"
  }

  static func cues(in text: String) -> FoundCues {
    let lines = TextScanner.lines(
      of: String(String.UnicodeScalarView(text.unicodeScalars.map { $0 == "\0" ? "\u{FFFD}" : $0 })))
    var found = FoundCues()
    // A block runs to an empty line, or to the times of another.
    func end(ofBlockAfter line: Int) -> Int {
      lines[(line + 1)...].firstIndex { $0.isEmpty || $0.mentions("-->") } ?? lines.count
    }
    var next = end(ofBlockAfter: lines.firstIndex(where: reads) ?? 0)
    while let first = lines[next...].firstIndex(where: { !$0.isEmpty }) {
      let hasName =
        !lines[first].mentions("-->") && first + 1 < lines.count && lines[first + 1].mentions("-->")
      let head = hasName ? first + 1 : first
      next = end(ofBlockAfter: head)
      if let (start, end) = times(lines[head]) {
        found.add(
          from: start, to: end, text: lines[head + 1..<next].joined(separator: "\n"), line: head + 1,
          words: words)
      } else if lines[first..<next].contains(where: { !$0.trimmed.isEmpty }),
        !["NOTE", "STYLE", "REGION"].contains(where: lines[first].hasPrefix)
      {
        found.skip(lines[head], at: head + 1, expecting: "00:01:02.500 --> 00:01:04.000")
      }
    }
    return found
  }

  /// Whatever follows the second time is a setting, which is not used.
  private static func times(_ line: String) -> (Seconds, Seconds)? {
    var scanner = TextScanner(line)
    guard let start = time(&scanner) else { return nil }
    scanner.skipSpace()
    return scanner.skip("-->") ? time(&scanner).map { (start, $0) } : nil
  }

  private static func time(_ scanner: inout TextScanner) -> Seconds? {
    guard let parts = scanner.clock(allowingSpace: false),
      parts.suffix(2).allSatisfy({ $0.count == 2 && $0.value < 60 }), scanner.skip("."),
      let thousandths = scanner.digits(), thousandths.count == 3
    else { return nil }
    return parts.reduce(0) { $0 * 60 + $1.value } + thousandths.value / 1000
  }

  /// Without tags, known or not, and without a ruby's reading.
  private static func words(_ text: String) -> String {
    var scanner = TextScanner(text)
    var words = ""
    var open: [String] = []
    repeat {
      let plain = scanner.take { $0 != "<" }
      if !open.contains("rt") { words += plain.decodingCharacterReferences }
      guard scanner.skip("<") else { break }
      if scanner.skip("/") {
        let name = scanner.take { $0 != ">" }
        open.removeLast(name == open.last ? 1 : name == "ruby" && open.last == "rt" ? 2 : 0)
      } else {
        let name = scanner.take { !" \t\n\u{C}.>".unicodeScalars.contains($0) }
        if elements.contains(name), name != "rt" || open.last == "ruby" { open.append(name) }
        scanner.take { $0 != ">" }
      }
    } while scanner.skip(">")
    return words
  }
}
