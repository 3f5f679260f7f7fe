import PhaseloopBase

/// Tells when a kick, a snare, a hat or a note is struck, and how hard.
///
/// Loudness cannot: a bass note is as low and as sudden as a kick. What differs is how the sound moves among its pitches in its
/// first moments, which a network has learnt.
struct StrokeDetector: Sendable {
  /// One player's strokes.
  private struct Picker: Sendable {
    private static let leastGap: Int = 6
    /// The score that a stroke needs, if that player has just been heard clearly, and if not. So a doubtful stroke counts
    /// in a groove, and a consonant or a piano's thump does not.
    private var familiar: Float { player.isHeavy ? 0.5 : -0.3 }
    private static let strange: Float = 1.6
    /// Unless it keeps step with the last two, it also needs this share of the clearest score lately.
    private static let shareOfClearest: Float = 0.25

    let player: Player
    /// Where its sound lies.
    let bands: Range<Int>
    private var amplitudes: [Float] = Array(repeating: 0, count: 16)
    private var hardest: Float = 0
    private var familiarity: Float = 0
    private var ticksSinceStroke: Int = leastGap
    private var lastGap: Int = 0
    private var clearest: Float = 0
    private var wasOver: Bool = false

    init(_ player: Player, from low: Int, to high: Int) {
      self.player = player
      bands = DrumBands.bands(from: low, to: high)
    }

    /// `score` is the logarithm of the odds of a stroke `delay` ticks ago.
    mutating func stroke(scoring score: Float, delay: Int, fresh: SIMD64<Float>) -> Stroke? {
      amplitudes.push(bands.reduce(0) { $0 + fresh[$1] }.squareRoot())
      hardest *= 0.999
      familiarity = score > Self.strange ? 2 : max(0, familiarity - 0.5 / Float(Tick.rate))
      ticksSinceStroke += 1
      clearest = max(score, clearest * 0.998)
      let isOver = score > threshold
      defer { wasOver = isOver }
      guard isOver, !wasOver, ticksSinceStroke >= Self.leastGap else { return nil }
      (lastGap, ticksSinceStroke) = (ticksSinceStroke, 0)
      let amplitude = amplitudes.suffix(delay + 1).prefix(6).reduce(1e-9, max)
      hardest = max(hardest, amplitude)
      return Stroke(player, height: 0.25 + 0.75 * pow(amplitude / (0.88 * hardest), 1.3))
    }

    private var threshold: Float {
      let usual = Self.strange + (familiar - Self.strange) * min(1, familiarity)
      // A bass can hide a kick, or seem to bring it early, so a slow, steady one is trusted most. A quick one is not trusted,
      // or one bass note that passed between two kicks would vouch for all the rest.
      let (leeway, trust): (Int, Float) = player == .kick ? (lastGap / 6, 3) : (2, 1.5)
      let mayBeTrusted = familiarity > 0 && (player != .kick || lastGap > Tick.count(in: 0.35))
      let isInStep = mayBeTrusted && abs(ticksSinceStroke - lastGap) <= leeway
      return isInStep ? usual - trust : max(usual, Self.shareOfClearest * clearest)
    }
  }

  private static let weights: Network.Weights = Network.Weights(
    Network.Weights.strokes, inputs: 3 * DrumBands.count, places: 1, width: 96,
    gaps: [1, 2, 1, 4, 8, 16, 32, 64])

  private let timing: Ear.Timing
  private var network: Network = Network(weights)
  private var pickers: [Picker] = [
    Picker(.kick, from: 30, to: 150), Picker(.snare, from: 170, to: 6000),
    Picker(.hat, from: 6000, to: 11000),
    Picker(.note, from: 100, to: 4000),
  ]

  init(_ timing: Ear.Timing) { self.timing = timing }

  /// In ticks. A score passes its threshold a tick before the moment that it was trained for.
  var delay: Int { timing == .live ? 3 : 11 }

  mutating func hear(_ bands: DrumBands) -> [Stroke] {
    let answer = network.answer(bands.inputs)[0]
    let scores = timing == .live ? answer.lowHalf : answer.highHalf
    return pickers.indices.compactMap { [delay] in
      pickers[$0].stroke(scoring: scores[$0], delay: delay, fresh: bands.fresh)
    }
  }
}
