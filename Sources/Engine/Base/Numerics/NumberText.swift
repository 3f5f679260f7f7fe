extension Double {
  /// With exactly `decimals` digits after a point, in every locale.
  package func fixed(_ decimals: Int) -> String {
    let scaled: Double = (abs(self) * pow(10, Double(decimals))).rounded()
    guard scaled < 1e18 else { return description }
    var digits: String = String(Int(scaled)).padded(toLeft: decimals + 1, with: "0")
    if decimals > 0 { digits.insert(".", at: digits.index(digits.endIndex, offsetBy: -decimals)) }
    return (self < 0 && scaled > 0 ? "-" : "") + digits
  }

  /// With at most `decimals` digits after the point, and no trailing zero.
  package func brief(_ decimals: Int = 3) -> String {
    Double(fixed(decimals))?.exact ?? description
  }

  /// The shortest text that reads back as the same number.
  package var exact: String {
    self == rounded() && abs(self) < 1e15 ? String(Int(self)) : description
  }

  /// Reads seconds, as in 80.5, 1:20.5 or 0:01:20.5.
  package init?(time text: some StringProtocol) {
    let parts = text.split(separator: ":", omittingEmptySubsequences: false)
    guard parts.count > 1 else {
      self.init(decimal: text)
      return
    }
    self = 0
    for (index, part) in parts.enumerated() {
      let digits = index == parts.count - 1 ? "0123456789." : "0123456789"
      guard parts.count <= 3, part.allSatisfy(digits.contains), let value = Double(decimal: part),
        index == 0 || value < 60
      else { return nil }
      self = self * 60 + value
    }
  }

  /// Reads a finite decimal number. `Double.init` alone also takes "nan", "inf" and hexadecimal.
  package init?(decimal text: some StringProtocol) {
    func belongs(_ byte: UInt8) -> Bool { (0x2B...0x39).contains(byte) || byte | 0x20 == UInt8(ascii: "e") }
    guard text.utf8.allSatisfy(belongs), let value = Double(text), value.isFinite else { return nil }
    self = value
  }
}

extension Int {
  /// A count of seconds, as in 2:05.
  package var minutesAndSeconds: String { "\(self / 60):" + "\(self % 60)".padded(toLeft: 2, with: "0") }
}

extension String {
  package func padded(toLeft width: Int, with filler: Character = " ") -> String {
    String(repeating: filler, count: Swift.max(0, width - count)) + self
  }

  package func padded(toRight width: Int) -> String {
    self + String(repeating: " ", count: Swift.max(0, width - count))
  }
}

extension Substring {
  /// Lines of at most `width` characters, broken at spaces wherever a word fits.
  package func wrapped(toWidth width: Int) -> [String] {
    var (lines, rest) = ([String](), self)
    while rest.count > width {
      let space = rest.prefix(width + 1).dropFirst().lastIndex(of: " ")
      let line = space.map { rest[..<$0] } ?? rest.prefix(width)
      lines.append(String(line))
      rest = rest[line.endIndex...].drop { $0 == " " }
    }
    return rest.isEmpty ? lines : lines + [String(rest)]
  }
}
