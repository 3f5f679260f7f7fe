extension Character {
  /// A paragraph's lines begin with a mark of their direction, which takes no room.
  var isDirectionMark: Bool { self == "\u{200E}" || self == "\u{200F}" }
  fileprivate var isInked: Bool { !isWhitespace && !isDirectionMark }
}

extension StringProtocol {
  /// How many characters are not spaces. Places in a text are counted so, since that holds however it is broken into lines.
  package var letterCount: Int { count(where: \.isInked) }
}

extension Paragraph {
  /// One line's own letters, among some of the whole text's.
  package func share(of letters: Range<Int>, inLine index: Int) -> Range<Int> {
    guard !letters.isEmpty else { return 0..<0 }
    let start = lines[..<index].reduce(0) { $0 + $1.letterCount }
    return (letters.lowerBound - start..<letters.upperBound - start).clamped(to: 0..<lines[index].letterCount)
  }
}

extension ArtworkSource {
  /// One line, in which the letters that are `unsung` are faint.
  package func lettering(_ line: String, font: String, size: Int, unsung: Range<Int>) -> Lettering? {
    guard let whole = lettering(line, font: font, size: size) else { return nil }
    guard !unsung.isEmpty else { return whole }
    func pixels(in part: Substring) -> Double { width(of: part.trimmed, font: font) * Double(size) }
    let (columns, letters) = (whole.letters.size.width, line.indices.filter { line[$0].isInked })
    // Hebrew and Arabic are sung from the right.
    let isMirrored = line.unicodeScalars.first(where: \.properties.isAlphabetic).map {
      (0x590..<0x900).contains($0.value)
    }
    let edges = [unsung.lowerBound, unsung.upperBound].map { (count: Int) -> Int in
      guard count > 0, count < letters.count else { return count > 0 ? columns : 0 }
      // Midway through any space between the two words.
      let middle =
        (pixels(in: line[..<letters[count]]) - pixels(in: line[letters[count]...]) + Double(columns)) / 2
      return Int(middle.rounded()).clamped(to: 0...columns)
    }.map { isMirrored == true ? columns - $0 : $0 }
    return whole.fainter(in: min(edges[0], edges[1])..<max(edges[0], edges[1]))
  }
}
