import PhaseloopBase

/// Words to show at their times, over all else.
package struct Captions: Sendable {
  /// A word or syllable that has a time of its own.
  package struct Word: Equatable, Sendable {
    /// From the start of its cue.
    let delay: Seconds
    let lettersBefore: Int

    package init(delay: Seconds, lettersBefore: Int) {
      (self.delay, self.lettersBefore) = (delay, lettersBefore)
    }
  }

  package struct Cue: Equatable, Sendable {
    package let times: Range<Seconds>
    package var text: String
    let words: [Word]

    package init(times: Range<Seconds>, text: String, words: [Word] = []) {
      (self.times, self.text, self.words) = (times, text, words)
    }
  }

  /// In bytes.
  package static let longestCue: Int = 4096
  /// Of cues that overlap, the latest.
  private static let mostShown: Int = 3
  private static let fontSize: Double = 43
  /// In ems, around the words.
  private static let padding: SIMD2<Double> = [0.5, 0.22]
  /// White on this has a contrast of over 9 to 1, even over white.
  private static let plate: Color = Color(hex: 0, alpha: 0.75)

  /// By their starts.
  package let cues: [Cue]
  /// For each cue, the latest end of it and of all before it.
  private let reaches: [Seconds]

  package init(_ cues: [Cue]) {
    self.cues = cues.sorted { $0.times.lowerBound < $1.times.lowerBound }
    reaches = self.cues.reduce(into: []) { $0.append(max($0.last ?? 0, $1.times.upperBound)) }
  }

  /// Cues that overlap stand one under another.
  package func text(at time: Seconds) -> String { shown(at: time).map(\.text).joined(separator: "\n") }

  /// The letters of that text whose time has not come.
  package func unsung(at time: Seconds) -> Range<Int> {
    var start = 0
    for cue in shown(at: time) {
      let end = start + cue.text.letterCount
      let next = cue.words.first { cue.times.lowerBound + $0.delay > time + 1e-6 }
      if let next, start + next.lettersBefore < end { return start + next.lettersBefore..<end }
      start = end
    }
    return 0..<0
  }

  private func shown(at time: Seconds) -> [Cue] {
    let time = time + 1e-6
    let started = cues.indices.prefix(cues.lastIndex(by: time) { $0.times.lowerBound } + 1)
    let shown = started.reversed().lazy.prefix { reaches[$0] > time }.map { cues[$0] }
    return Array(shown.filter { $0.times.contains(time) }.prefix(Self.mostShown)).reversed()
  }

  package static func draw(from sleeve: Sleeve, over list: inout DrawList) {
    guard !sleeve.caption.isEmpty, list.captionFrame != .zero else { return }
    let picture = list.size.sides
    let frame = list.captionFrame ?? Self.usualFrame(in: picture)
    let wanted = Self.fontSize * list.size.unit
    let room = frame.highHalf * picture - Self.padding * 2 * wanted
    let (paragraph, fitted) = sleeve.artwork.wrap(sleeve.caption, font: "", wanted: wanted, in: room)
    let size = fitted.rounded(.down)
    guard size >= 1 else { return }

    var foot = (frame.lowHalf + frame.highHalf * SIMD2(0.5, 1)) * picture
    let extent = (SIMD2(paragraph.width, paragraph.height) + Self.padding * 2) * size
    // By the frame's width, so that short and long captions stand at one height.
    let sides = SIMD2(frame.x, frame.x + frame.z) * picture.x
    foot.y -= list.cardRoom?.lift(of: SIMD4(sides.x, foot.y - extent.y, sides.y, foot.y)) ?? 0
    let corner = foot - extent * SIMD2(0.5, 1)
    let outline = list.addBox(from: corner, to: corner + extent, radius: 0.3 * size)
    list.add(.fill, vertices: outline, paint: Paint(stops: list.addStop(Self.plate), plane: .overlay))
    let ink = Paint(stops: list.addStop(.white), plane: .overlay)
    for (index, line) in paragraph.lines.enumerated() {
      let unsung = paragraph.share(of: sleeve.unsung, inLine: index)
      guard let lettering = sleeve.artwork.lettering(line, font: "", size: Int(size), unsung: unsung) else {
        continue
      }
      let middle = SIMD2(
        foot.x, corner.y + (Self.padding.y + (Double(index) + 0.5) * Paragraph.leading) * size)
      let origin = SIMD2<Float>((middle - lettering.letters.size.sides / 2).rounded(.toNearestOrEven))
      list.add(PlacedImage(lettering.letters, origin: origin, lettering: lettering), paint: ink)
    }
  }

  /// Phone apps cover the bottom quarter of a tall video, and its right edge, with their own words and buttons.
  private static func usualFrame(in picture: SIMD2<Double>) -> SIMD4<Double> {
    if picture.y > 1.4 * picture.x { return [0.14, 0.57, 0.72, 0.18] }
    // A line of more than about 50 letters is slow to read.
    let width = min(0.9, 1.2 * picture.y / picture.x)
    return [(1 - width) / 2, 0.68, width, 0.27]
  }
}
