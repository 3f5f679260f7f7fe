import PhaseloopBase

/// A song's tempo, for every two seconds of it. Each stretch scores every tempo by how its onsets repeat, and the best path
/// through those scores may drift cheaply, or jump at a price.
struct TempoCurve {
  static let framesPerStep: Int = 200
  /// In frames, from 178 to 70 beats a minute.
  private static let periods: [Double] = (0..<160).map {
    60 * SongFeatures.frameRate / 178 * pow(178 / 70, Double($0) / 159)
  }
  private static let longestLag: Int = 8 * 86 + 1
  private static let driftCost: Float = 0.15
  private static let jumpCost: Float = 4
  /// Of a tempo and its double, people tap the one nearer to 120.
  private static let leanings: [Float] = periods.map { Float(exp(-pow(log2(50 / $0) / 1.4, 2) / 2)) }

  /// For each step, the frames in a beat.
  let periods: [Double]
  /// For each step, how well the onsets repeat. Most music is over 1, and speech about 0.2.
  private(set) var clarities: [Float] = []

  init(_ onsets: Onsets) {
    let count = (onsets.count + Self.framesPerStep - 1) / Self.framesPerStep
    var path = BestPath(price: Self.jumpCost, driftPrice: Self.driftCost, totals: Self.periods.map { _ in 0 })
    var recent: [[Float]] = []
    for step in 0..<count {
      recent = recent.suffix(2) + [Self.likeness(of: onsets, from: step * Self.framesPerStep)]
      let likeness = (0...Self.longestLag).map { lag in
        recent.reduce(0) { $0 + $1[lag] } / Float(recent.count)
      }
      let repeats = Self.periods.map { Self.repetition(in: likeness, every: $0) }
      let swings = Self.swings(of: onsets, around: step * Self.framesPerStep + Self.framesPerStep / 2)
      // Through a passage with no pulse, the tempo stays.
      let say: Float = onsets.isStruck(inStep: step) ? 1 : 0
      path.addMoment { say * (repeats[$0] + 2 * swings[$0]) * Self.leanings[$0] }
      clarities.append(repeats.reduce(0, max))
    }
    periods = path.choices.dropFirst().map { Self.periods[$0] }
  }

  /// How much one step's onsets resemble those at each lag after them, part by part.
  private static func likeness(of onsets: Onsets, from start: Int) -> [Float] {
    let parts = (start..<start + framesPerStep + longestLag).map(onsets.parts)
    return (0...longestLag).map { (lag: Int) in
      var sum = SIMD8<Float>.zero
      for frame in 0..<framesPerStep { sum += parts[frame] * parts[frame &+ lag] }
      return sum.sum() / Float(4 * framesPerStep)
    }
  }

  /// Beats come in twos, fours and eights, and are divided in two or in three.
  private static func repetition(in likeness: [Float], every period: Double) -> Float {
    func at(_ beats: Double) -> Float {
      let lag = Int(period * beats)
      return likeness[lag] + (likeness[lag + 1] - likeness[lag]) * Float(period * beats - Double(lag))
    }
    let parts = max(at(1 / 2) + at(1 / 4) / 2, 0.7 * (at(1 / 3) + at(2 / 3)))
    return (at(1) + at(2) + at(4) + at(8) + 0.3 * parts) / (likeness[0] + 0.3)
  }

  /// For each tempo, how strongly eight seconds of onsets swing at it and at its double. Lags alone cannot tell a tempo
  /// from two thirds of it.
  private static func swings(of onsets: Onsets, around middle: Int) -> [Float] {
    let half = 2 * framesPerStep
    let windowed = (-half..<half).map {
      onsets[middle + $0] * Float(1 + fastCosine(.pi * Double($0) / Double(half)))
    }
    return periods.map { (period: Double) in
      // Goertzel's recurrence, for both rates at once.
      let factor = SIMD2(Float(2 * cos(tau / period)), Float(2 * cos(2 * tau / period)))
      var (last, before) = (SIMD2<Float>.zero, SIMD2<Float>.zero)
      for value in windowed { (last, before) = (value - before + factor * last, last) }
      return pointwiseMax(last * last + before * before - factor * last * before, .zero).squareRoot().sum()
        / Float(2 * half)
    }
  }
}

extension Collection where Element: Comparable {
  /// The first, if several are as great. It must not be empty.
  var indexOfGreatest: Index { indices.max { self[$0] < self[$1] } ?? startIndex }
  var indexOfLeast: Index { indices.min { self[$0] < self[$1] } ?? startIndex }
}
