import PhaseloopBase

/// Changes the rate of one track of an album, so that it still runs into the next with no tick. A filter that met silence
/// beyond the ends would ring, so it is given what the sound would most likely have been there.
package final class TrackResampler {
  private typealias Frame = SIMD2<Float>

  /// The frames that a prediction goes by, and those over which the end is eased onto a whole sample.
  private static let memory: Int = 2048
  private static let sincReach: Int = 16

  private let resampler: Resampler
  private let from: Int
  private let to: Int
  private var recent: [Frame] = []
  private var held: [Frame] = []
  private var inputCount: Int = 0
  private var outputCount: Int = 0
  /// Of the output, what comes from before the start.
  private var toDrop: Int = 0

  package init(from: Int, to: Int) throws {
    resampler = try Resampler(from: from, to: to)
    (self.from, self.to) = (from, to)
  }

  /// How far the filter looks to either side, in frames of the input.
  private var reach: Int { 128 * (1 + from / to) }

  /// The output lags, until an empty `input` marks the end.
  package func convert(_ input: [SIMD2<Float>]) -> [SIMD2<Float>] {
    guard !input.isEmpty else { return finish() }
    if inputCount == 0 {
      let lead = (reach...).first { $0 * to % from == 0 } ?? from
      toDrop = lead * to / from
      let before = Array(input.prefix(Self.memory).reversed()).continuation(count: reach).reversed()
      hold(Array(repeating: .zero, count: lead - reach) + before)
    }
    inputCount += input.count
    recent = (recent + input).suffix(Self.memory)
    hold(input)
    let given = Array(held.dropLast(Self.memory))
    held.removeFirst(given.count)
    outputCount += given.count
    return given
  }

  private func hold(_ input: [Frame]) {
    let output = resampler.convert(input)
    held += output.dropFirst(toDrop)
    toDrop = max(0, toDrop - output.count)
  }

  /// A track rarely ends on a sample of the output. Its last moments are slowed by that fraction of a sample.
  private func finish() -> [Frame] {
    guard inputCount > 0 else { return [] }
    hold(recent.continuation(count: reach))
    hold([])
    let total = (inputCount * to + from - 1) / from
    let slip = Double(total * from - inputCount * to) / Double(from)
    let count = total - outputCount
    return (0..<count).map { (index: Int) in
      let share = Double(max(0, index - Self.sincReach)) / Double(max(1, count - Self.sincReach))
      return frame(at: index, lateBy: slip * ease(share))
    }
  }

  private func frame(at index: Int, lateBy delay: Double) -> Frame {
    guard delay > 1e-9 else { return held.indices.contains(index) ? held[index] : .zero }
    return (-Self.sincReach..<Self.sincReach).reduce(.zero) { (sum: Frame, step: Int) in
      guard held.indices.contains(index + step) else { return sum }
      let angle = .pi * (Double(step) + delay)
      let window = pow(cos(angle / Double(2 * Self.sincReach)), 4)
      return sum + held[index + step] * Float(window * sin(angle) / angle)
    }
  }
}
