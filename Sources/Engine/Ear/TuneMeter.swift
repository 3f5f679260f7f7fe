import PhaseloopBase

/// The melody's height within its recent range, from 0 to 1.
struct TuneMeter: Sendable {
  /// The range is that of the last twelve seconds of notes, and at least this many semitones.
  private static let leastSpan: Float = 10
  private static let ticksPerEntry: Int = Tick.rate / 10
  private static let entryCount: Int = 120
  /// A melody that stays in another octave for this many ticks has really gone there.
  private static let patience: Int = Tick.count(in: 1.2)

  private var recent: [Float] = []
  private var wanted: ClosedRange<Float> = 0...0
  private var range: (low: Float, high: Float) = (0, 0)
  private var heard: UInt8 = 0
  private var note: Float = 0
  private var ticks: Int = 0
  private var ticksFolded: Int = 0
  /// It stays where it is through a rest.
  private(set) var height: Float = 0.5

  mutating func hear(_ melody: UInt8) {
    guard melody > 0 else { return }
    if recent.isEmpty { (note, range) = (Float(melody), (Float(melody), Float(melody))) }
    if melody != heard || ticksFolded == Self.patience { note = likeliestOctave(of: Float(melody)) }
    heard = melody
    ticksFolded = note == Float(melody) ? 0 : ticksFolded + 1
    if ticks % Self.ticksPerEntry == 0 {
      recent = recent.suffix(Self.entryCount - 1) + [note]
      let sorted = recent.sorted()
      wanted = sorted[sorted.count / 20]...sorted[sorted.count - 1 - sorted.count / 20]
    }
    ticks += 1
    range.low.approach(wanted.lowerBound, within: 0.7)
    range.high.approach(wanted.upperBound, within: 0.7)
    let place = (note - (range.low + range.high) / 2) / max(Self.leastSpan, range.high - range.low)
    height = 0.5 + 0.5 * tanh(2.2 * place)
  }

  /// The ear's octave, unless that is a wild leap and another is not.
  private func likeliestOctave(of heard: Float) -> Float {
    guard ticksFolded < Self.patience, abs(heard - note) >= 10 else { return heard }
    func cost(_ other: Float) -> Float {
      let outside = max(0, range.low - other, other - range.high)
      return max(0, abs(other - note) - 7) + 0.5 * outside + 0.3 * abs(other - heard)
    }
    return [0, -12, 12, -24, 24].map { heard + $0 }.min { cost($0) < cost($1) } ?? heard
  }
}
