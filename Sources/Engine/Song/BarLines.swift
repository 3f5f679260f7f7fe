import PhaseloopBase

/// What speaks for a bar line at each of some beats: a new chord, bass note or sound, a kick, and no snare.
struct BarLines {
  /// What a bar that is not four beats long costs.
  private static let irregularity: Float = 25

  /// For each beat. A bar line has about 3, and the mean is 0.
  var scores: [Float]

  init(at beats: [Seconds], in features: SongFeatures) {
    let spans = zip(beats, beats.dropFirst() + [(beats.last ?? 0) + 0.5])
    let lines = spans.map(features.band.lines)
    let timbres = spans.map(features.timbre)
    /// The share of each beat that each of the twelve notes has, or none.
    func shares(of note: (Lines) -> Int) -> [SIMD16<Float>] {
      lines.map { (own: ArraySlice<Lines>) in
        own.reduce(into: .zero) { $0[note($1) & 15] += 1 / Float(own.count) }
      }
    }
    func strokes(of player: Player) -> [Float] {
      beats.map {
        features.band.strokes(from: $0 - 0.05, to: $0 + 0.05).first { $0.stroke.player == player }?.stroke
          .height ?? 0
      }
    }
    let chords = shares { Int($0.chord) }
    let basses = shares { $0.bass > 0 ? Int($0.bass % 12) : -1 }
    // The weights were fitted to the tunes of Freedoom and Planet Blupi.
    let cues: [(weight: Float, values: [Float])] = [
      (2.8, strokes(of: .kick)), (-1.6, strokes(of: .snare)), (3.1, Self.changes(in: chords, over: 1)),
      (1.2, Self.changes(in: chords, over: 2)), (3.2, Self.changes(in: basses, over: 1)),
      (0.9, zip(chords, basses).map { ($0 * $1).sum() }),
      (1, Self.peaks(of: Self.changes(in: timbres, over: 8).standardized).standardized),
    ]
    let sums = beats.indices.map { (beat: Int) in cues.reduce(0) { $0 + $1.weight * $1.values[beat] } }
    scores = sums.standardized.map { 3 * $0 }
  }

  /// How much the beats after each differ from those before it.
  private static func changes(in values: [SIMD16<Float>], over reach: Int) -> [Float] {
    values.indices.map { (beat: Int) in
      guard beat >= reach, beat + reach <= values.count else { return 0 }
      let change = values[beat..<beat + reach].reduce(.zero, +) - values[beat - reach..<beat].reduce(.zero, +)
      return change.squaredLength.squareRoot() / Float(reach)
    }
  }

  /// The beats that begin a bar, along the best path through the four places that a bar line can have.
  var firstBeats: [Int] {
    var path = BestPath(price: Self.irregularity, totals: [0, 0, 0, 0])
    for (beat, score) in scores.enumerated() { path.addMoment { Self.votes(of: score, atBeat: beat)[$0] } }
    return zip(scores.indices, path.choices.dropFirst()).filter { $0 % 4 == $1 }.map(\.0)
  }

  /// The middle of a bar is a little like its start.
  static func votes(of score: Float, atBeat beat: Int) -> SIMD4<Float> {
    var votes = SIMD4<Float>.zero
    votes[beat & 3] = score
    votes[(beat + 2) & 3] = 0.3 * score
    return votes
  }

  /// A change of section shows for many beats around it, but belongs to one.
  private static func peaks(of values: [Float]) -> [Float] {
    values.indices.map { (index: Int) in
      let lead = values[index] - max(values[max(0, index - 1)], values[min(values.count - 1, index + 1)])
      return max(0, lead).squareRoot() * max(0, values[index] + 1)
    }
  }
}

extension [Float] {
  var mean: Float { reduce(0, +) / Float(Swift.max(1, count)) }

  /// With a mean of 0, and a standard deviation of 1.
  fileprivate var standardized: [Float] {
    let mean = mean
    let deviation = map { ($0 - mean) * ($0 - mean) }.mean.squareRoot()
    return map { ($0 - mean) / (deviation + 1e-3) }
  }
}
