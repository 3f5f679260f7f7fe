/// An oscilloscope's view of the sound, triggered so that a steady tone stands still.
package struct Scope: Sendable {
  /// The trace covers 25 ms, a point for every two samples.
  package static let pointCount: Int = 600
  private static let window: Int = 2 * pointCount + 2
  /// How far back a trigger is looked for: one period of 40 Hz.
  private static let search: Int = 1200

  private var samples: [SIMD2<Float>] = Array(repeating: .zero, count: window + search)

  private var offset: OffsetRemover = OffsetRemover()

  package init() {}

  /// Takes in a frame's samples, and gives it its trace.
  package mutating func trace(_ frame: inout SoundFrame) {
    samples.push(contentsOf: offset.clean(frame.samples).lazy.map { SIMD2(Float($0.x), Float($0.y)) / 32768 })
    guard frame.gain > 0 else {
      frame.trace = []
      return
    }
    let (start, fraction) = trigger(rightWeight: 0.5 * samples.polarity)
    frame.trace = (0..<Self.pointCount).map { [gain = frame.gain] (point: Int) in
      let index: Int = start + 2 * point
      return (samples[index] * (1 - fraction) + samples[index + 1] + samples[index + 2] * fraction)
        * (gain / 2)
    }
  }

  /// Of the rising zero crossings, the one before the largest lobe, which is the same one in every period.
  /// Among equals the newest wins. With none, the trace is simply the newest sound.
  private func trigger(rightWeight: Float) -> (index: Int, fraction: Float) {
    // Unequal weights keep the channels from cancelling.
    func signal(_ index: Int) -> Float { samples[index].x + rightWeight * samples[index].y }
    var best: (index: Int, fraction: Float, area: Float) = (Self.search, 0, 0)
    var area: Float = 0
    for index in (0..<samples.count - 1).reversed() {
      let before: Float = signal(index)
      let after: Float = signal(index + 1)
      area = after > 0 ? area + after : 0
      if index <= Self.search, before <= 0, after > 0, area > best.area * 1.03 {
        best = (index, before / (before - after), area)
      }
    }
    return (best.index, best.fraction)
  }
}

extension [SIMD2<Float>] {
  /// What to multiply the right channel by before it is added to the left: -1 where they would mostly cancel.
  var polarity: Float {
    let powers = reduce(SIMD2<Float>.zero) { (sum: SIMD2<Float>, sample: SIMD2<Float>) in
      let parts = SIMD2(sample.x + sample.y, sample.x - sample.y)
      return sum + parts * parts
    }
    return powers.y > 2 * powers.x ? -1 : 1
  }
}
