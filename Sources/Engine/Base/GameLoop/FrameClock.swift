/// Turns readings of a real clock into positions on the tick line, and says when the next frame is due.
package struct FrameClock: Sendable {
  /// After a stall or a suspend, the picture moves on by no more than this.
  package static let longestStep: Seconds = 0.25

  /// In ticks since the start.
  package private(set) var position: Double = 0
  /// When to start the next frame, for displays where presenting does not wait.
  package private(set) var deadline: Seconds
  /// Frames a second on the display.
  package var refreshRate: Double
  /// One frame is drawn for this many of the display's.
  package var divisor: Int = 1
  /// The most frames a second that are wanted.
  private let cap: Double
  private var lastReading: Seconds
  /// Time that has passed and has not been shown yet, in frames.
  private var owed: Double = 0

  package init(now: Seconds, refreshRate: Double, cap: Double? = nil) {
    self.cap = cap ?? .infinity
    lastReading = now
    deadline = now
    self.refreshRate = refreshRate
  }

  /// Notes that the display has done the waiting for this frame.
  package mutating func skipWait(at now: Seconds) {
    if cap >= refreshRate, divisor == 1 { deadline = min(deadline, now) }
  }

  /// Frames a second. 59.94 Hz counts as 60: frames then fall on the grid that trails are stamped on, and cost one pass.
  package var rate: Double {
    let rate = fullRate / Double(divisor)
    return abs(rate - 60) < 1.5 && cap >= 60 ? 60 : rate
  }

  /// Before the `divisor`.
  package var fullRate: Double { min(cap, refreshRate) }

  /// Moves on by a whole number of display frames, so that jitter in waking up never shows as judder.
  package mutating func advance(to now: Seconds) {
    owed += min(max(now - lastReading, 0), max(Self.longestStep, 1.5 / rate)) * rate
    lastReading = now
    let frames: Double = abs(owed - 1) < 0.75 ? 1 : max(0, owed.rounded())
    owed -= frames
    position += frames * Double(Tick.rate) / rate
    deadline = max(deadline + 1 / rate, now)
  }
}
