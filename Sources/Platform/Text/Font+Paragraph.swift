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
    var widest: Double { layout.lines.map(\.width).max() ?? 0 }
    let isWrapped = mostLines > layout.lineCount
    if isWrapped {
      var enough = widest
      layout.wrap(at: 1, breakingWords: false)
      var least = min(widest, Self.longestWord * em)
      while enough - least > em / 8 {
        let middle = (least + enough) / 2
        layout.wrap(at: middle, breakingWords: true)
        if layout.lineCount > mostLines { least = middle } else { enough = middle }
      }
      layout.wrap(at: enough, breakingWords: true)
    }
    let lines = layout.lines.map { line in
      let words = String(decoding: bytes[line.bytes], as: UTF8.self)
      // On its own, a line that starts with a foreign word would run the other way.
      return isWrapped ? (line.isRightToLeft ? "\u{200F}" : "\u{200E}") + words.trimmed : words
    }
    return Paragraph(lines: lines, width: widest / em)
  }
}

extension String {
  /// With one kind of line break, spaces for tabs, and no other control character.
  var printable: String {
    var result = ""
    // What is left of a Windows line's end after a shell has taken the rest.
    for character in last == "\r" ? dropLast() : self[...] {
      if character.isNewline {
        result += "\n"
      } else if character == "\t" {
        result += " "
      } else {
        result.unicodeScalars += character.unicodeScalars.filter { $0.properties.generalCategory != .control }
      }
    }
    return result
  }
}
