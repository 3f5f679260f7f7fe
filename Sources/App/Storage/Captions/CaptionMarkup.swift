import PhaseloopBase

extension String {
  private static let captionTags: Set<String> = [
    "b", "i", "u", "s", "c", "v", "em", "strong", "span", "font", "lang", "ruby", "rt", "br",
  ]
  private static let entities: [String: String] = [
    "amp": "&", "lt": "<", "gt": ">", "quot": "\"", "apos": "'", "nbsp": "\u{A0}", "lrm": "\u{200E}",
    "rlm": "\u{200F}", "lsquo": "‘", "rsquo": "’", "ldquo": "“", "rdquo": "”", "hellip": "…", "ndash": "–",
    "mdash": "—",
  ]

  /// A caption's words. What only looks like a tag, such as <3 or <laughs>, stays.
  var withoutCaptionMarkup: String {
    var words = ""
    var rest = self[...]
    // A ruby's reading is left out.
    var isInReading = false
    while let first = rest.popFirst() {
      var text = String(first)
      if first == "\\", let escape = rest.first, "Nh".contains(escape) {
        text = rest.removeFirst() == "N" ? "\n" : " "
      }
      if let end = ["<": ">", "{": "}", "&": ";"][first] as Character?,
        let close = rest.prefix(256).firstIndex(of: end),
        let meaning = Self.meaning(of: rest[..<close], after: first)
      {
        if first == "<", rest.hasPrefix("r") || rest.hasPrefix("/r") { isInReading = rest.hasPrefix("rt") }
        rest = rest[close...].dropFirst()
        text = meaning
      }
      if !isInReading { words += text }
    }
    return words.split(separator: "\n").map(\.trimmed).filter { !$0.isEmpty }.joined(separator: "\n")
  }

  /// Nil if it is no markup.
  private static func meaning(of inside: Substring, after opening: Character) -> String? {
    switch opening {
    case "<":
      let name = inside.drop { $0 == "/" }.prefix(while: \.isLetter).lowercased()
      let isTime = inside.contains(":") && Double(time: inside) != nil
      return name == "br" ? "\n" : captionTags.contains(name) || isTime ? "" : nil
    case "{":
      return inside.hasPrefix("\\") || captionTags.contains(String(inside.drop { $0 == "/" })) ? "" : nil
    default:
      guard inside.hasPrefix("#") else { return entities[String(inside)] }
      let isHexadecimal = inside.lowercased().hasPrefix("#x")
      let code = UInt32(inside.dropFirst(isHexadecimal ? 2 : 1), radix: isHexadecimal ? 16 : 10)
      return code.flatMap(Unicode.Scalar.init).map(String.init)
    }
  }
}
