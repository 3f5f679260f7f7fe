import PhaseloopBase
import PhaseloopEngine

/// A caller's samples, brought to the engine's rate and heard a tick at a time.
struct CallerSound: Sendable {
  static let rates: ClosedRange<Double> = 1000...768_000

  /// In blocks. Of late sound, older than this is not worth hearing.
  private static let mostCaughtUp: Int = 2 * Tick.rate
  /// Where time stands still, older sound than this is dropped.
  private static let mostKept: Int = 600 * Tick.rate

  private var buffer: SoundBuffer<[Sample]> = SoundBuffer(limit: Tick.rate / 4, inHand: Tick.rate / 20)
  private var spare: [Sample] = []
  private var resampler: LinearResampler = LinearResampler()
  /// The blocks that the caller has queued for time to come. They are late only if more come after time has moved on.
  private var early: Int = 0
  private var hasTicked: Bool = false

  mutating func append(_ input: [Float], rate: Double) {
    let bounded = input.map { $0.isFinite ? $0.clamped(to: -1...1) : 0 }
    spare += resampler.convert(bounded, rate: rate).map { Sample(repeating: Int16($0 * 32767)) }
    let blocks = spare.takeBlocks()
    early = (hasTicked ? 0 : early) + blocks.count
    hasTicked = false
    buffer.append(blocks, most: Self.mostKept + blocks.count)
  }

  mutating func nextBlocks() -> [[Sample]] {
    hasTicked = true
    defer { early = max(0, early - 1) }
    return buffer.take(early: early)?.suffix(Self.mostCaughtUp) ?? [Audio.silentBlock]
  }
}
