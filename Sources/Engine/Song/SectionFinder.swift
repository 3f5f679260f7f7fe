import PhaseloopBase

/// Divides a song's bars into sections, each of which sounds much the same throughout.
struct SectionFinder {
  /// What a new section costs, and what more if the last was not whole phrases, or only one bar.
  private static let price: Float = 2.5
  private static let oddPrice: Float = 1.5
  private static let shortPrice: Float = 6
  private static let mostBars: Int = 64
  /// A drop is at least this strong, and this much stronger than the bars before it.
  private static let leastDrop: Float = 0.7
  static let leastLeap: Float = 0.27
  /// Two sections whose sounds are closer than this are the same music.
  private static let likeness: Float = 0.45

  /// Where each bar starts, and where the last one ends.
  private let lines: [Seconds]
  private let strength: Strength
  private let strengths: [Float]
  private let sounds: [SIMD16<Float>]

  init(lines: [Seconds], features: SongFeatures, strength: Strength) {
    self.lines = lines
    self.strength = strength
    strengths = zip(lines, lines.dropFirst()).map { strength(from: $0, to: $1) }
    sounds = strengths.indices.map { [strengths] (bar: Int) in
      var sound = features.timbre(from: lines[bar], to: lines[bar + 1]) / 16
      // The top band is empty in many files, so its place goes to the strength.
      sound[15] = 4 * strengths[bar]
      return sound
    }
  }

  func sections(mayDrop: (Seconds) -> Bool) -> [SongMap.Section] {
    let drops = drops.filter { mayDrop(lines[$0]) }
    let parts = Set([0, strengths.count] + drops).sorted()
    let starts = zip(parts, parts.dropFirst()).flatMap { self.starts(within: $0..<$1) }
    var means: [SIMD16<Float>] = []
    var sections: [SongMap.Section] = []
    for (start, end) in zip(starts, starts.dropFirst() + [strengths.count]) {
      let mean = sounds[start..<end].reduce(.zero, +) / Float(end - start)
      let twin = means.indices.suffix(24).dropLast().first {
        (means[$0] - mean).squaredLength.squareRoot() < Self.likeness
      }
      let isDrop = drops.contains(start)
      sections.append(
        SongMap.Section(
          start: isDrop ? landing(atBar: start) : lines[start], strengths: Array(strengths[start..<end]),
          isDrop: isDrop, theme: twin.map { sections[$0].theme } ?? sections.count))
      means.append(mean)
    }
    return sections
  }

  /// The bars at which the music comes back, or comes in, with all its weight.
  private var drops: [Int] {
    func leap(_ bar: Int) -> Float {
      guard bar >= 2, bar + 2 <= strengths.count else { return 0 }
      let before = max(0, bar - 4)..<bar
      let after = min(strengths[bar], strengths[bar + 1])
      // One bar's rest is no breakdown, and a song's start is no drop.
      let heard = before.count { !strength.isSilent(from: lines[$0], to: lines[$0 + 1]) }
      guard after >= Self.leastDrop, heard >= 2 else { return 0 }
      return after - strengths[before].sorted()[1]
    }
    func suddenness(_ bar: Int) -> Float {
      leap(bar) < Self.leastLeap ? -.infinity : strengths[bar] - strengths[bar - 1]
    }
    return strengths.indices.reduce(into: []) { (drops: inout [Int], bar: Int) in
      guard suddenness(bar) > 0.1, bar >= (drops.last ?? -4) + 4,
        (1...2).allSatisfy({ suddenness(bar + $0) <= suddenness(bar) })
      else { return }
      drops.append(bar)
    }
  }

  /// The bar line, unless the music plainly comes back at another moment near it.
  private func landing(atBar bar: Int) -> Seconds {
    let span = (lines[bar + 1] - lines[bar]) / 2
    // Taken piece by piece, or a stretch would count as strong for its last moment alone.
    func leap(_ time: Seconds) -> Float {
      let pieces = (0..<24).map { (piece: Int) in
        let reach = span * Double(piece) / 24
        return strength(from: time + reach, to: time + reach + span / 24)
          - strength(from: time - reach - span / 24, to: time - reach)
      }
      return pieces.mean + Array(pieces.prefix(3)).mean
    }
    let best =
      stride(from: lines[bar] - 2 * span, to: lines[bar] + span, by: 0.01).max { leap($0) < leap($1) }
      ?? lines[bar]
    return abs(best - lines[bar]) > 0.035 && leap(best) > leap(lines[bar]) + 0.08
      ? best + span / 96 : lines[bar]
  }

  /// By dynamic programming: a section costs its price, and the squared distances of its bars from their mean.
  private func starts(within bars: Range<Int>) -> [Int] {
    var best: [(cost: Float, length: Int)] = [(0, 0)]
    for count in 1...bars.count {
      var (sum, squares) = (SIMD16<Float>.zero, Float(0))
      var choice = (cost: Float.infinity, length: 1)
      for length in 1...min(count, Self.mostBars) {
        let sound = sounds[bars.lowerBound + count - length] - sounds[bars.lowerBound + count - 1]
        sum += sound
        squares += sound.squaredLength
        let price = Self.price + (length % 4 == 0 ? 0 : length == 1 ? Self.shortPrice : Self.oddPrice)
        let cost = best[count - length].cost + price + squares - sum.squaredLength / Float(length)
        if cost < choice.cost { choice = (cost, length) }
      }
      best.append(choice)
    }
    return sequence(first: bars.count) { $0 > 0 ? $0 - best[$0].length : nil }.dropFirst().reversed().map {
      bars.lowerBound + $0
    }
  }
}
