import PhaseloopBase

/// A place in the music, and its tempo.
package struct Beat: Equatable, Sendable {
  package static let perBar: Double = 4
  package static let usualTempo: Double = 120
  package static let tempos: ClosedRange<Double> = 1...1000
  package static let ticksPerMinute: Double = Double(60 * Tick.rate)

  /// Whole on each beat, and a multiple of four on each bar line.
  package var count: Double
  package var bpm: Double

  package init(count: Double = 0, bpm: Double = usualTempo) {
    self.count = count
    self.bpm = bpm
  }

  /// In beats a tick.
  var pace: Double { bpm / Self.ticksPerMinute }
}

/// The `beats` that formulas read. The music, a tap or a take sets its target, which may jump; the count
/// never does, and never runs backward. It hurries or dawdles until it is at the target's place in the bar.
package struct BeatClock: Sendable {
  /// How a loop stretches the count, so that it gains a whole number of bars or beats.
  struct Trim: Sendable {
    let origin: Double
    let stretch: Double
    /// The loop's length, and its mean tempo.
    let beats: Double
    let bpm: Double
  }

  /// The share of the way to the target that a tick makes up.
  private static let pull: Double = 1.0 / 20
  /// How much slower and faster than its tempo the count may run.
  private static let dawdle: Double = 0.65
  private static let hurry: Double = 0.75

  package var target: Beat
  package private(set) var count: Double
  private var previous: Double
  var trim: Trim?

  package init(target: Beat = Beat(), count: Double? = nil) {
    self.target = target
    self.count = count ?? target.count
    previous = self.count
  }

  package var bpm: Double { trim?.bpm ?? target.bpm }

  /// Rounded a little, so that a beat that falls on a frame is not missed by the sum's last digit.
  package func beats(at fraction: Double = 1) -> Double {
    let plain = mix(previous, count, fraction)
    let trimmed = trim.map { $0.origin + (plain - $0.origin) * $0.stretch } ?? plain
    return (trimmed * 1e7).rounded() / 1e7
  }

  func beat(at fraction: Double) -> Beat { Beat(count: beats(at: fraction), bpm: bpm) }

  /// `brake` slows the count with the rest of the scene. It finds its place again afterwards.
  mutating func tick(brake: Double) {
    let pace = target.pace
    // The way round that takes less time.
    let longestWait = Beat.perBar * Self.dawdle / (Self.dawdle + Self.hurry)
    let behind =
      target.count == count
      ? 0 : flooredRemainder(target.count - count + longestWait, Beat.perBar) - longestWait
    let correction = (behind * Self.pull).clamped(to: -Self.dawdle * pace...Self.hurry * pace)
    previous = count
    count += brake > 0 ? pace * (1 - brake) : pace + correction
    target.count += pace
  }

  /// The clock as it was `beats` ago.
  func earlier(by beats: Double) -> BeatClock {
    var clock = self
    let plain = beats / (trim?.stretch ?? 1)
    clock.target.count -= plain
    clock.count -= plain
    clock.previous -= plain
    return clock
  }
}
