import PhaseloopBase

/// Tells a kick drum from a bass note, a snare or a voice, some 30 ms after it is struck.
///
/// Loudness cannot: a bass note is as low and as sudden. What differs is how the sound moves among its pitches
/// in those first moments, so a small network reads the last few ticks of a bank of resonators.
struct KickDetector: Sendable {
  private static let centres: [SIMD4<Double>] = [
    [40, 52, 66, 83], [104, 130, 165, 210], [270, 350, 480, 700], [1100, 1800, 3000, 5000],
  ]
  /// The resonators hear the mean of this many samples at a time.
  private static let thinning: Int = 4
  /// Sixteen bands for each of eight ticks.
  private static let inputCount: Int = 128
  /// The 32 hidden units, four at a time.
  private static let rowLength: Int = 8
  private static let leastGap: Int = Tick.rate / 11
  private static let weights: [SIMD4<Float>] = {
    let numbers =
      KickWeights.table.split(whereSeparator: \.isWhitespace).map { (Float($0) ?? 0) / 100 } + [0, 0, 0]
    return stride(from: 0, to: numbers.count, by: 4).map { SIMD4(numbers[$0..<$0 + 4]) }
  }()

  private var resonators: [Resonators] = centres.map { Resonators(centres: $0, rate: Audio.rate / thinning) }
  private var thinned: [Float] = Array(repeating: 0, count: Audio.blockLength / thinning)
  /// The logarithm of each band's power.
  private var patch: History = History(count: inputCount, initial: -14)
  private var ticksSinceKick: Int = leastGap
  /// The score of the clearest recent kick. Beside it, a doubtful one is more likely something else.
  private var clearest: Float = 0

  /// Where a kick `isExpected`,  a doubtful one counts.
  mutating func isKick(in block: [Float], isExpected: Bool) -> Bool {
    for index in thinned.indices {
      // The tiny constant keeps silence from decaying into denormal numbers, which are slow.
      thinned[index] =
        (0..<Self.thinning).reduce(1e-9) { $0 + block[index * Self.thinning + $1] } / Float(Self.thinning)
    }
    for index in resonators.indices {
      let power = resonators[index].meanPower(of: thinned)
      for band in power.indices { patch.push(log10(power[band] + 1e-14)) }
    }
    let score = score()
    ticksSinceKick += 1
    clearest = max(score, clearest * 0.998)
    guard score > 0, isExpected || score > 0.45 * clearest, ticksSinceKick >= Self.leastGap else {
      return false
    }
    ticksSinceKick = 0
    return true
  }

  /// Above 0 where a kick is more likely than not. Only the patch's shape counts, not its loudness.
  private func score() -> Float {
    let weights = Self.weights
    let loudest = patch.values.reduce(-.infinity, max)
    let inputs = patch.values.map { max($0 - loudest, -4) / 2 + 1 }
    var score = weights[(Self.inputCount + 2) * Self.rowLength].x
    for units in 0..<Self.rowLength {
      var hidden = weights[Self.inputCount * Self.rowLength + units]
      for input in 0..<Self.inputCount { hidden += weights[input * Self.rowLength + units] * inputs[input] }
      score += (pointwiseMax(hidden, .zero) * weights[(Self.inputCount + 1) * Self.rowLength + units]).sum()
    }
    return score
  }
}

/// Four narrow filters side by side, each two complex poles in a row.
private struct Resonators: Sendable {
  private typealias Complex = (real: SIMD4<Float>, imaginary: SIMD4<Float>)

  private var pole: Complex = (.zero, .zero)
  private var gain: SIMD4<Float> = .zero
  private var first: Complex = (.zero, .zero)
  private var second: Complex = (.zero, .zero)

  init(centres: SIMD4<Double>, rate: Int) {
    for band in centres.indices {
      let keep = exp(-tau * max(18, centres[band] / 6) / Double(rate))
      pole.real[band] = Float(keep * cos(tau * centres[band] / Double(rate)))
      pole.imaginary[band] = Float(keep * sin(tau * centres[band] / Double(rate)))
      gain[band] = Float((1 - keep) * (1 - keep))
    }
  }

  mutating func meanPower(of samples: [Float]) -> SIMD4<Float> {
    var power = SIMD4<Float>.zero
    for sample in samples {
      first = ring(first, adding: (gain * sample, .zero))
      second = ring(second, adding: first)
      power += second.real * second.real + second.imaginary * second.imaginary
    }
    return power / Float(samples.count)
  }

  @inline(__always) private func ring(_ state: Complex, adding input: Complex) -> Complex {
    (
      state.real * pole.real - state.imaginary * pole.imaginary + input.real,
      state.real * pole.imaginary + state.imaginary * pole.real + input.imaginary
    )
  }
}
