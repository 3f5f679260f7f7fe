import PhaseloopBase

/// Recent onsets, folded by their phase at each of many tempos. At the music's own tempo they pile up in one place.
struct TempoFolds: Sendable {
  /// A tempo and a phase that the beat may have.
  struct Guess: Sendable {
    var tempo: Int = 0
    var bin: Int = 0
    var score: Float = -.infinity
  }

  private static let tempoCount: Int = 160
  private static let binCount: Int = 48
  /// Onsets fade with this time constant.
  static let memory: Seconds = 4
  /// An onset is spread over its neighbours, by a bell this many bins wide.
  private static let spread: Float = 1.4

  private static let favour: Float = 1.6

  /// In beats a tick, from 70 to 185 a minute.
  private static let paces: [Double] = (0..<tempoCount).map {
    70 * pow(185 / 70, Double($0) / Double(tempoCount - 1)) / Beat.ticksPerMinute
  }
  /// Of a tempo and its double, people tap the one nearer to 125.
  private static let leanings: [Float] = paces.map {
    Float(exp(-pow(log2($0 * Beat.ticksPerMinute / 125) / 0.9, 2) / 2))
  }
  /// For each eighth of a bin that an onset may lie in, its share in the eight bins around it.
  private static let bells: [SIMD8<Float>] = (0..<8).map { (eighth: Int) in
    SIMD8((0..<8).map { exp(-pow((Float($0 - 3) - (Float(eighth) + 0.5) / 8) / spread, 2) / 2) })
  }

  private var piles: [Float] = Array(repeating: 0, count: tempoCount * binCount)
  /// The pace of a steady kick, which counts for more than any other.
  var favouredPace: Double?
  private var squares: Float = 0
  private var tick: Double = 0

  static func covers(pace: Double) -> Bool { (paces[0]...paces[tempoCount - 1]).contains(pace) }

  mutating func add(_ onset: Float) {
    tick += 1
    squares += onset * onset
    let paces = Self.paces
    let bells = Self.bells
    for tempo in paces.indices {
      let eighths = Int(tick * paces[tempo] * Double(8 * Self.binCount))
      let shares = bells[eighths % 8] * onset
      for near in 0..<8 {
        piles[tempo * Self.binCount + (eighths / 8 + near + Self.binCount - 3) % Self.binCount] +=
          shares[near]
      }
    }
  }

  mutating func fade(ticks: Int) {
    let keep = Float(exp(-Tick.seconds(in: ticks) / Self.memory))
    for index in piles.indices { piles[index] = piles[index] * keep + 1e-20 }
    squares = squares * keep * keep + 1e-20
  }

  func best() -> Guess { best(among: 0..<Self.tempoCount) { _ in 0..<Self.binCount } }

  /// The best that is about at `tempo`, and about at `phase` now.
  func best(near tempo: Int, phase: Double) -> Guess {
    best(among: max(0, tempo - 3)..<min(Self.tempoCount, tempo + 4)) { (tempo: Int) in
      let bin =
        Int(flooredRemainder(tick * Self.paces[tempo] - phase, 1) * Double(Self.binCount)) + Self.binCount
      return bin - 4..<bin + 6
    }
  }

  func height(of guess: Guess) -> Float { pile(guess.tempo, guess.bin) }

  /// How far the pile stands above what onsets at random times would give. Speech reaches about 2.
  func clarity(of guess: Guess) -> Float { height(of: guess) / (squares + 1e-3).squareRoot() }

  /// In beats a tick.
  func pace(of guess: Guess) -> Double { Self.paces[guess.tempo] }

  /// How far past the beat the music is now, 0...1. The top of the pile is found between its bins.
  func phase(of guess: Guess) -> Double {
    let before = pile(guess.tempo, guess.bin + Self.binCount - 1)
    let after = pile(guess.tempo, guess.bin + 1)
    let shift = ((after - before) / (2 * (2 * height(of: guess) - before - after) + 1e-9)).clamped(
      to: -0.5...0.5)
    return flooredRemainder(
      tick * pace(of: guess) - (Double(guess.bin) + Double(shift)) / Double(Self.binCount), 1)
  }

  private func best(among tempos: Range<Int>, bins: (_ tempo: Int) -> Range<Int>) -> Guess {
    var best = Guess()
    let quarter = Self.binCount / 4
    for tempo in tempos {
      let isFavoured = favouredPace.map { abs(Self.paces[tempo] / $0 - 1) < 0.04 } ?? false
      let leaning = Self.leanings[tempo] * (isFavoured ? Self.favour : 1)
      for bin in bins(tempo) where pile(tempo, bin) > 0 {
        // Eighths and sixteenths between the beats speak for it too, and so does a swung eighth before the next.
        let eighth = pile(tempo, bin + 2 * quarter)
        let sixteenths = pile(tempo, bin + quarter) + pile(tempo, bin + 3 * quarter)
        let swung = pile(tempo, bin + 2 * Self.binCount / 3)
        let score = (pile(tempo, bin) + max(0.3 * eighth + 0.15 * sixteenths, 0.42 * swung)) * leaning
        if score > best.score { best = Guess(tempo: tempo, bin: bin % Self.binCount, score: score) }
      }
    }
    return best
  }

  private func pile(_ tempo: Int, _ bin: Int) -> Float { piles[tempo * Self.binCount + bin % Self.binCount] }
}
