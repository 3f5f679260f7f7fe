import PhaseloopBase
import PhaseloopEngine

/// A caller's samples, on their way to the analysis a tick at a time.
struct SoundQueue: Sendable {
  static let rates: ClosedRange<Double> = 1000...768_000

  /// Sound that is still waiting after time has moved on is late once there is this much of it, in ticks.
  private static let longestWait: Int = Tick.rate / 4
  /// Of late sound, this much is left to ride out bursts, and up to this much is heard at once. The rest is dropped.
  private static let inHand: Int = Tick.rate / 20
  private static let mostCaughtUp: Int = 2 * Tick.rate
  /// Where time stands still, older sound than this is dropped.
  private static let mostKept: Int = 600 * Audio.rate

  private var samples: ArraySlice<Sample> = []
  private var last: Float = 0
  /// How far past the last input sample the next output lies. Straight lines are close enough for measuring.
  private var phase: Double = 1
  private var ticksWithoutBlocks: Int = 0
  private var hasTicked: Bool = false
  private var lateBlocks: Int = 0

  mutating func append(_ input: [Float], rate: Double) {
    let waiting = samples.count / Audio.blockLength
    if hasTicked, waiting > Self.longestWait {
      lateBlocks = min(waiting - Self.inHand, Self.mostCaughtUp)
      samples.removeFirst((waiting - Self.inHand - lateBlocks) * Audio.blockLength)
    }
    hasTicked = false
    samples = samples.suffix(Self.mostKept)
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
    hasTicked = true
    guard samples.count >= Audio.blockLength else {
      ticksWithoutBlocks += 1
      // A short wait is only the sound arriving in bursts.
      return ticksWithoutBlocks > Tick.rate / 4 ? [Audio.silentBlock] : []
    }
    ticksWithoutBlocks = 0
    defer { lateBlocks = 0 }
    return (0...lateBlocks).map { _ in
      defer { samples.removeFirst(Audio.blockLength) }
      return Array(samples.prefix(Audio.blockLength))
    }
  }
}
