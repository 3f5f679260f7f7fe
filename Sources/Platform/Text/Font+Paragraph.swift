import PhaseloopBase

extension Font {
  /// The font size at which text is measured.
  private static let em: Int = 100
  /// In ems. Only a longer word, such as an address, is ever broken.
  private static let longestWord: Double = 14

  /// The text in the narrowest block of no more than `mostLines`, which makes the lines even. It always breaks
  /// where the text does.
  package func paragraph(_ text: String, mostLines: Int) -> Paragraph {
    let em = Double(Self.em)
    let bytes = Array(text.printable.utf8)
    let layout = layout(String(decoding: bytes, as: UTF8.self), size: Self.em)
    let typed = layout.lines
    var enough = typed.map(\.width).max() ?? 0
    guard mostLines > typed.count else {
      return Paragraph(
        lines: typed.map { String(decoding: bytes[$0.bytes], as: UTF8.self) }, width: enough / em)
    }
    var rest = layout.letters[...]
    let breakers = typed.map { line in
      rest = rest.drop { $0.start < line.bytes.lowerBound }
      return LineBreaker(
        letters: rest.prefix { $0.start < line.bytes.upperBound }, end: line.bytes.upperBound)
    }
    func widths(within limit: Double, breakingWords: Bool = true) -> [Double] {
      breakers.flatMap { $0.lines(within: limit, breakingWords: breakingWords).map(\.width) }
    }
    var least = min(widths(within: 1, breakingWords: false).max() ?? 0, Self.longestWord * em)
    while enough - least > em / 8 {
      let middle = (least + enough) / 2
      if widths(within: middle).count > mostLines { least = middle } else { enough = middle }
    }
    let lines = zip(typed, breakers).flatMap { line, breaker in
      // On its own, a line that starts with a foreign word would run the other way.
      breaker.lines(within: enough, breakingWords: true).map {
        (line.isRightToLeft ? "\u{200F}" : "\u{200E}")
          + String(decoding: bytes[$0.bytes], as: UTF8.self).trimmed
      }
    }
    return Paragraph(lines: lines, width: (widths(within: enough).max() ?? 0) / em)
  }
}

extension String {
  /// With one kind of line break, spaces for tabs, and no other control character.
  var printable: String {
    // What is left of a Windows line's end after a shell has taken the rest.
    let whole = last == "\r" ? dropLast() : self[...]
    let spaced = whole.map { (character: Character) in
      character.isNewline ? "\n" : character == "\t" ? " " : character
    }
    let scalars = spaced.flatMap(\.unicodeScalars).filter {
      $0 == "\n" || $0.properties.generalCategory != .control
    }
    return String(UnicodeScalarView(scalars.map(\.legible)))
  }
}
