/// Breaks a line of text that has been shaped once. Pango's own wrapping shapes the rest of a long run again for every
/// line that it takes off, and so takes time by the square of the length.
struct LineBreaker {
  struct Letter {
    /// Among the text's bytes.
    let start: Int
    let width: Double
    let isBlank: Bool
    /// Whether a line may begin with it: as a word does, or at least as a whole character does.
    let beginsWord: Bool
    let beginsCharacter: Bool
  }

  let letters: ArraySlice<Letter>
  /// Among the text's bytes.
  let end: Int

  /// Each line takes as much as fits. Its width leaves out the blanks at which it is broken.
  func lines(within limit: Double, breakingWords: Bool) -> [(bytes: Range<Int>, width: Double)] {
    var lines: [(bytes: Range<Int>, width: Double)] = []
    var first = letters.startIndex
    while first < letters.endIndex {
      let (next, width) = lineEnd(from: first, within: limit, breakingWords: breakingWords)
      lines.append((letters[first].start..<(next < letters.endIndex ? letters[next].start : end), width))
      first = next
    }
    return lines.isEmpty ? [(end..<end, 0)] : lines
  }

  private func lineEnd(from first: Int, within limit: Double, breakingWords: Bool) -> (
    next: Int, width: Double
  ) {
    var (advance, inked) = (0.0, 0.0)
    var word: (next: Int, width: Double)?
    var character: (next: Int, width: Double)?
    for index in first..<letters.endIndex {
      let letter = letters[index]
      if index > first, letter.beginsWord { word = (index, inked) }
      if index > first, letter.beginsCharacter, breakingWords { character = (index, inked) }
      advance += letter.width
      if !letter.isBlank { inked = advance }
      if inked > limit, let found = word ?? character { return found }
    }
    return (letters.endIndex, advance)
  }
}
