import PhaseloopBase
import PhaseloopTile

/// Chooses each picture's share in a long exposure, from its spots alone. It counts the swings of what was shown, and takes no
/// share that would make them too many. A share of 0 adds none, so there is always one to take.
///
/// `choose.frag` does the same on a GPU.
package struct FlashLimiter: Sendable {
  /// What one limiter tells the next: the tracks of its two counters and its exposure, after the picture at `time`.
  package typealias Handover = (
    shown: [FlashCounter.Past], drawn: [FlashCounter.Past], exposure: Seconds, time: Seconds
  )

  /// The exposure is never shorter than this.
  package var leastExposure: Seconds = 0
  /// How the picture would have flashed, when it last did.
  package private(set) var finding: FlashCounter.Finding?
  /// Whether the next picture may have to be mixed with the last.
  package private(set) var isWary: Bool = false
  /// Of the pictures as they were shown.
  package private(set) var counter: FlashCounter
  /// Counts the pictures as they were drawn, while those differ from the ones shown. The exposure lasts as long as they
  /// flash, or else three full flashes would break through every second.
  private var drawn: FlashCounter?
  /// The exposure at the spots. Empty while pictures are shown as they are.
  private var glimpses: [Glimpse] = []
  private var exposure: Seconds = 0
  private var last: (picture: Seconds, flash: Seconds, mix: Seconds)

  package init(grid: SpotGrid, isTransparent: Bool, at time: Seconds) {
    counter = FlashCounter(grid: grid, isTransparent: isTransparent, at: time)
    last = (time, time, time)
  }

  /// Takes over from another, whose last picture had these spots.
  init(after spots: Spots, _ other: Handover) {
    counter = FlashCounter(grid: spots.grid, pasts: other.shown, at: other.time)
    counter.add(spots.pixels, at: other.time)
    drawn = FlashCounter(grid: spots.grid, pasts: other.drawn, at: other.time)
    (exposure, last, isWary) = (other.exposure, (other.time, other.time, other.time), true)
  }

  package var isCalming: Bool { !glimpses.isEmpty }

  /// From 0 to 1. At 1, the picture is shown as it is.
  package mutating func share(of spots: Spots, at time: Seconds) -> Float {
    if spots.grid.cells != counter.grid.cells { move(to: spots.grid) }
    let step = max(0, time - last.picture)
    let length = counter.pixels.isEmpty ? 0 : max(exposure, leastExposure)
    let most = length > 0 ? Float(1 - exp(-step / length)) : 1
    var share = most
    if isWary || most < 1 {
      let before = counter
      share = showLargestSafeShare(of: spots.pixels, upTo: most, at: time)
      if share < 1 { (drawn, last.mix) = (drawn ?? before, time) }
    } else {
      show(spots.pixels, share: 1, at: time)
    }
    drawn?.add(spots.pixels, at: time)
    if let found = drawn?.finding(at: time) { (finding, last.flash) = (found, time) }
    adjustExposure(wasEnough: share == most, step: step, at: time)
    if time - last.mix > 1 { drawn = nil }
    isWary = exposure > 0 || leastExposure > 0 || counter.isAtRisk(at: time)
    last.picture = time
    return share
  }

  private mutating func showLargestSafeShare(of pixels: [UInt32], upTo most: Float, at time: Seconds) -> Float
  {
    for attempt in FlashRule.retreats.indices {
      var trial = self
      let share = most * FlashRule.retreats[attempt]
      trial.show(pixels, share: share, at: time)
      guard share == 0 || trial.counter.finding(at: time) == nil else { continue }
      self = trial
      return share
    }
    return 0
  }

  private mutating func show(_ pixels: [UInt32], share: Float, at time: Seconds) {
    guard share < 1 else {
      glimpses = []
      return counter.add(pixels, at: time)
    }
    var (mixed, shown) = (pixels, counter.pixels)
    let begins = glimpses.isEmpty
    if begins { glimpses = Array(repeating: Glimpse(), count: Glimpse.count(forRowOf: pixels.count)) }
    Glimpse.expose(&mixed, count: pixels.count, share: share, after: &shown, in: &glimpses, begins: begins)
    counter.add(mixed, isMixed: true, at: time)
  }

  private mutating func adjustExposure(wasEnough: Bool, step: Seconds, at time: Seconds) {
    if last.flash == time, !wasEnough {
      exposure = (exposure + FlashRule.growth * step).clamped(to: FlashRule.exposures)
    } else if time - last.flash > FlashRule.stay {
      exposure *= exp(-step / FlashRule.release)
      if exposure < FlashRule.briefest { exposure = 0 }
    }
  }

  private mutating func move(to grid: SpotGrid) {
    glimpses = []
    counter = counter.moved(to: grid, at: last.picture)
    drawn = drawn?.moved(to: grid, at: last.picture)
  }
}
