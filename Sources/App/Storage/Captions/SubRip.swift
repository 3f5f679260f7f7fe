import PhaseloopBase

/// Reads SRT. It has no standard, so this shows what ffmpeg shows.
enum SubRip {
  private static let styles: Set<String> = ["b", "i", "u", "s"]
  private static let example: String = "00:01:02,500 --> 00:01:04,000"

  /// A caption's text is every line up to the next one's number or times. Empty lines mean nothing.
  static func cues(in text: String) -> FoundCues {
    // Files that were joined have a byte-order mark in the middle.
    let lines = TextScanner.lines(of: text).map {
      $0.drop { $0 == "\u{FEFF}" }.trimmed
    }
    let heads = lines.indices.filter { looksLikeTimes(lines[$0]) }
    var found = FoundCues()
    if let stray = lines[..<(heads.first ?? lines.count)].firstIndex(where: { !$0.isEmpty && Int($0) == nil })
    {
      found.skip(lines[stray], at: stray + 1, expecting: example)
    }
    for (head, next) in zip(heads, heads.dropFirst() + [lines.count]) {
      var scanner = TextScanner(lines[head])
      guard let start = time(&scanner), scanner.skip("-->"), let end = time(&scanner) else {
        found.skip(lines[head], at: head + 1, expecting: example)
        continue
      }
      if start.isOdd || end.isOdd {
        let remark = "a time here lacks three decimals, so they are read as milliseconds, as ffmpeg does"
        found.remarks.append((head + 1, remark, false))
      }
      var body = lines[head + 1..<next].filter { !$0.isEmpty }
      if next < lines.count, body.last.flatMap({ Int($0) }) != nil { body.removeLast() }
      found.add(
        from: start.seconds, to: end.seconds, text: body.joined(separator: "\n"), line: head + 1, words: words
      )
    }
    return found
  }

  private static func looksLikeTimes(_ line: String) -> Bool {
    let start = line.prefix { $0.isNumber || "-:,.".contains($0) }
    return start.contains(":") && start.first != ":"
      && (line.mentions("-->") || start.count >= 9 && line.mentions(">"))
  }

  /// The hours and the milliseconds may be left out.
  private static func time(_ scanner: inout TextScanner) -> (seconds: Seconds, isOdd: Bool)? {
    guard let parts = scanner.clock(allowingSpace: true),
      let thousandths = scanner.skip(",") || scanner.skip(".") ? scanner.digits() : (0, 3)
    else { return nil }
    scanner.skipSpace()
    return (
      parts.reduce(0) { $0 * 60 + $1.value } + thousandths.value / 1000,
      thousandths.count != 3 && thousandths.value != 0
    )
  }

  /// Without HTML's tags and the codes of other subtitle formats. What cannot be a tag, such as <3, stays.
  private static func words(_ text: String) -> String {
    var scanner = TextScanner(text)
    var words = String.UnicodeScalarView()
    while let sign = scanner.next() {
      var ahead = scanner
      let meaning: String? =
        switch sign {
        case "<": tag(&ahead, followsBracket: words.last == "<")
        case "{": code(&ahead)
        case "\\": ahead.next().flatMap { ["N": "\n", "n": " ", "h": "\u{A0}"][$0] }
        default: nil
        }
      words += (meaning ?? String(sign)).unicodeScalars
      if meaning != nil { scanner = ahead }
    }
    return String(words)
  }

  private static func tag(_ scanner: inout TextScanner, followsBracket: Bool) -> String? {
    _ = scanner.skip("/")
    let inside = scanner.take { $0 != "<" && $0 != ">" }
    guard scanner.skip(">"), inside.utf8.count < 128 else { return nil }
    let name = inside.drop { $0 == " " }.prefix { $0 != " " }.lowercased()
    if name == "br" || name == "br/" { return "\n" }
    let isName = name.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "_" || $0 == "/") }
    return styles.contains(name) || name == "font" || isName && inside.first != " " && !followsBracket
      ? "" : nil
  }

  private static func code(_ scanner: inout TextScanner) -> String? {
    let inside = scanner.take { $0 != "}" }
    let isMicroDVD = inside.dropFirst().first == ":" && inside.first.map("CcFfoPSsYy".contains) == true
    return scanner.skip("}")
      && (inside.hasPrefix("\\") || isMicroDVD || styles.contains(String(inside.drop { $0 == "/" })))
      ? "" : nil
  }
}
