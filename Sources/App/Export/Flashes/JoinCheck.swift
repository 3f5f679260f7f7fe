import PhaseloopBase
import PhaseloopPainting

/// Keeps the spots of a loop's first second, for its end to run into.
struct JoinCheck {
  private let rate: Double
  private var opening: [[UInt32]] = []

  init(rate: FrameRate) { self.rate = rate.perSecond }

  mutating func add(_ pixels: [UInt32]) {
    if Double(opening.count) <= rate { opening.append(pixels) }
  }

  /// The `counter` has seen the loop to its end, which is at `time`.
  func finding(after counter: FlashCounter, at time: Seconds) -> FlashCounter.Finding? {
    var counter = counter
    for frame in 0...Int(rate) where !opening.isEmpty {
      counter.add(opening[frame % opening.count], at: time + Double(frame) / rate)
      if let finding = counter.finding(at: time + Double(frame) / rate) { return finding }
    }
    return nil
  }
}
