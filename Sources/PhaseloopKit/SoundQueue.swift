import PhaseloopBase
import PhaseloopEngine

/// A caller's samples, on their way to the analysis a tick at a time.
struct SoundQueue: Sendable {
  static let rates: ClosedRange<Double> = 1000...768_000

  private var samples: ArraySlice<Sample> = []
  private var last: Float = 0
  /// How far past the last input sample the next output lies. Straight lines are close enough for measuring.
  private var phase: Double = 1
  private var ticksWithoutBlocks: Int = 0

  mutating func append(_ input: [Float], rate: Double) {
    if samples.startIndex > samples.count { samples = Array(samples)[...] }
    for value in input {
      let next = value.isFinite ? value.clamped(to: -1...1) : 0
      while phase <= 1 {
        samples.append(Sample(repeating: Int16(mix(Double(last), Double(next), phase) * 32767)))
        phase += rate / Double(Audio.rate)
      }
      phase -= 1
      last = next
    }
  }

  mutating func nextBlocks() -> [[Sample]] {
    guard samples.count >= Audio.blockLength else {
      ticksWithoutBlocks += 1
      // A short wait is only the sound arriving in bursts.
      return ticksWithoutBlocks > Tick.rate / 4 ? [Audio.silentBlock] : []
    }
    ticksWithoutBlocks = 0
    defer { samples.removeFirst(Audio.blockLength) }
    return [Array(samples.prefix(Audio.blockLength))]
  }
}
