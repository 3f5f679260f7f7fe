/// The loudness of the last 25 ms, which holds a whole period of the lowest tones: overall, and in three ranges.
struct LoudnessMeter: Sendable {
  /// The meters that the four lanes stand for.
  static let meters: [Meter] = [.level, .bass, .mid, .treble]

  private(set) var loudness: SIMD4<Float> = .zero
  /// Of the last block.
  private(set) var peak: Float = 0
  private(set) var mono: [Float] = Array(repeating: 0, count: Audio.blockLength)
  /// Half the sum of the channels, and half their difference. Between them they hold all of the sound.
  private(set) var middle: [Float] = Array(repeating: 0, count: Audio.blockLength)
  private(set) var side: [Float] = Array(repeating: 0, count: Audio.blockLength)
  private var powers: [SIMD4<Float>] = Array(repeating: .zero, count: 3)
  private var offset: SIMD2<Double> = .zero
  private var bass: Filter = Filter(.low, hertz: 150)
  private var aboveBass: Filter = Filter(.high, hertz: 200)
  private var belowTreble: Filter = Filter(.low, hertz: 2000)
  private var treble: Filter = Filter(.high, hertz: 3000)

  subscript(meter: Meter) -> Float { loudness[meter.rawValue] }

  mutating func hear(_ block: [Sample]) {
    var power = SIMD4<Double>.zero
    var greatest = 0.0
    for (index, sample) in block.enumerated() {
      // A microphone's constant offset is not sound.
      let whole = SIMD2(Double(sample.x), Double(sample.y)) / 32768 - offset
      offset += whole * 0.002 + 1e-20
      let low = bass.filter(whole)
      let middle = belowTreble.filter(aboveBass.filter(whole))
      let high = treble.filter(whole)
      power += SIMD4((whole * whole).sum(), (low * low).sum(), (middle * middle).sum(), (high * high).sum())
      greatest = max(greatest, abs(whole.x), abs(whole.y))
      mono[index] = Float(whole.x * 0.55 + whole.y * 0.45)
      self.middle[index] = Float(whole.x + whole.y) / 2
      side[index] = Float(whole.x - whole.y) / 2
    }
    peak = Float(greatest)
    powers.push(SIMD4<Float>(power) / Float(2 * Audio.blockLength))
    loudness = (powers.reduce(.zero, +) / Float(powers.count)).squareRoot()
  }
}
