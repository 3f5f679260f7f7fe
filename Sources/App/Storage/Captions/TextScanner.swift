/// Reads text from the front. It goes by Unicode scalars, so that an accent cannot hide the sign that it follows.
struct TextScanner {
  typealias Digits = (value: Double, count: Int)

  private var rest: Substring.UnicodeScalarView

  init(_ text: String) { rest = text[...].unicodeScalars }

  /// A line ends at CR, LF or both. A file that was converted twice has two CRs.
  static func lines(of text: String) -> [String] {
    text.replacing("\r\r\n", with: "\n").split(omittingEmptySubsequences: false) {
      $0 == "\n" || $0 == "\r" || $0 == "\r\n"
    }.map(String.init)
  }

  mutating func skip(_ word: String) -> Bool {
    guard rest.starts(with: word.unicodeScalars) else { return false }
    rest.removeFirst(word.unicodeScalars.count)
    return true
  }

  mutating func next() -> Unicode.Scalar? { rest.popFirst() }

  @discardableResult mutating func take(while belongs: (Unicode.Scalar) -> Bool) -> String {
    let taken = rest.prefix(while: belongs)
    rest = rest[taken.endIndex...]
    return String(taken)
  }

  mutating func skipSpace() { take { $0 == " " || $0 == "\t" || $0 == "\u{C}" } }

  mutating func digits() -> Digits? {
    let digits = take { ("0"..."9").contains($0) }
    return digits.count > 100 ? nil : Double(digits).map { ($0, digits.count) }
  }

  /// The numbers of 02:03 or 1:02:03.
  mutating func clock(allowingSpace: Bool) -> [Digits]? {
    var parts: [Digits] = []
    repeat {
      if allowingSpace || parts.isEmpty { skipSpace() }
      guard let part = digits() else { return nil }
      parts.append(part)
    } while skip(":")
    return (2...3).contains(parts.count) ? parts : nil
  }
}
