import Synchronization

/// One line of text, ready to draw. Its bitmaps have the middle of the line at their centre.
package final class Lettering: Sendable, Equatable {
  /// One command of a path, by the letter that SVG has for it.
  package typealias Step = (command: String, points: [SIMD2<Float>])

  package let text: String
  package let fontSize: Int
  /// In white, to be tinted.
  package let letters: Bitmap
  /// The same as curves, in the bitmap's pixels.
  package let outline: [Step]
  /// In their own colours.
  package let emoji: Bitmap?
  /// False if no font has one of its characters.
  package let isComplete: Bool
  /// The last two, since a frame's trails may be traced on both sides of a word's time.
  private let madeFainter: Mutex<[(columns: Range<Int>, lettering: Lettering)]> = Mutex([])

  package init(
    text: String, fontSize: Int, letters: Bitmap, outline: [Step], emoji: Bitmap?, isComplete: Bool
  ) {
    self.text = text
    self.fontSize = fontSize
    self.letters = letters
    self.outline = outline
    self.emoji = emoji
    self.isComplete = isComplete
  }

  package var shadow: Bitmap.Shadow {
    letters.shadow(zoom: max(1, Double(fontSize) / 16), radius: max(1, min(3, fontSize / 5)))
  }

  /// The same, with some columns of its letters at half their strength.
  func fainter(in columns: Range<Int>) -> Lettering {
    madeFainter.withLock { (made: inout [(columns: Range<Int>, lettering: Lettering)]) in
      if let known = made.first(where: { $0.columns == columns }) { return known.lettering }
      let pixels = letters.pixels.enumerated().map { (index: Int, pixel: UInt32) in
        columns.contains(index % letters.size.width) ? pixel >> 1 & 0x7F7F_7F7F : pixel
      }
      let lettering = Lettering(
        text: text, fontSize: fontSize, letters: Bitmap(size: letters.size, pixels: pixels), outline: outline,
        emoji: emoji, isComplete: isComplete)
      made = made.suffix(1) + [(columns, lettering)]
      return lettering
    }
  }

  package static func == (first: Lettering, second: Lettering) -> Bool { first === second }
}

/// A text, broken into lines.
package final class Paragraph: Sendable {
  /// From one line to the next, in ems.
  package static let leading: Double = 1.25

  package let lines: [String]
  /// Of the longest, in ems.
  package let width: Double

  package init(lines: [String], width: Double) {
    self.lines = lines
    self.width = width
  }

  package var height: Double { Double(lines.count) * Self.leading }
}
