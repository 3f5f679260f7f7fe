/// Keeps the window's time, and gives up quality while frames keep running late. A GPU is doubted first. A fast display then
/// drops to a whole fraction of its rate, down to 60, and only then are fewer pixels drawn. With time to spare, it goes back.
package struct Pacer: Sendable {
  private struct Sums {
    var frames: Double = 0
    var seconds: Seconds = 0
    var work: Seconds = 0
    var drawing: Seconds = 0
    var overrun: Seconds = 0
    var lateFrames: Double = 0
  }

  /// Shares of the window's width and height. Each has about two thirds of the pixels of the one before.
  private static let scales: [Double] = [1, 0.8, 2.0 / 3, 0.5, 0.4, 1.0 / 3, 0.25]
  /// With a shorter side than this, text cannot be read, and little more is saved.
  private static let leastSide: Double = 270
  /// Frames are judged this long at a time. One late stretch may be only a file opening, so it takes two.
  private static let stretch: Seconds = 0.4
  /// A stretch is late if frames ran over by this share of it.
  private static let lateShare: Double = 0.06
  /// The share of a frame's time that it aims to use.
  private static let comfortable: Double = 0.7
  /// Where drawing is already less than this share of the work, fewer pixels would not help.
  private static let leastDrawing: Double = 0.15
  /// How long to stay before going up. Each try that fails makes it four times as long.
  private static let patiences: ClosedRange<Seconds> = 2...256

  /// A race between the renderers costs a few frames, so a GPU is doubted no more often than this.
  private static let doubtPause: Seconds = 60
  /// In frames of the display. Wayland keeps a window that is out of sight waiting for three or more.
  package static let longestWait: Double = 2.5

  package var clock: FrameClock
  package private(set) var lowest: Double = 1
  package private(set) var changes: Int = 0
  package private(set) var reducedSeconds: Seconds = 0
  /// The first levels after 0 divide the rate, and the rest are the scales.
  private var level: Int = 0
  private var rateLevels: Int = 0
  private var lastLevel: Int
  private var sums: Sums = Sums()
  private var wasLate: Bool = false
  private var calmSeconds: Seconds = 0
  private var patience: Seconds = patiences.lowerBound
  /// Since it last went up, until that has proved itself.
  private var trialSeconds: Seconds?

  private var sinceDoubt: Seconds = .infinity
  private var doubtsGPU: Bool = false
  private let keepsQuality: Bool

  package init(clock: FrameClock = FrameClock(now: 0, refreshRate: 60), keepsQuality: Bool = false) {
    self.clock = clock
    self.keepsQuality = keepsQuality
    lastLevel = keepsQuality ? 0 : Self.scales.count - 1
  }

  package var scale: Double { scale(at: level) }
  package var divisor: Int { divisor(at: level) }

  /// `rate` is the display's.
  package mutating func fit(to window: PixelSize, rate: Double = 60) {
    guard !keepsQuality else { return }
    if case let levels = max(0, Int(rate / 59) - 1), levels != rateLevels {
      (rateLevels, level) = (levels, 0)
    }
    let side = Double(min(window.width, window.height))
    lastLevel = rateLevels + (Self.scales.lastIndex { $0 * side >= Self.leastSide } ?? 0)
    if level > lastLevel { move(to: lastLevel) }
  }

  /// For another renderer, of which nothing is known.
  package mutating func startAfresh() {
    move(to: 0)
    (patience, trialSeconds) = (Self.patiences.lowerBound, nil)
  }

  /// Whether it is time to see if the processor is faster.
  package mutating func takeDoubtOfGPU() -> Bool { exchange(&doubtsGPU, with: false) }

  /// Of the time that has `elapsed` since a frame was due, it `waited` so long for the display, and spent `drawing` on pixels.
  package mutating func note(elapsed: Seconds, waited: Seconds, drawing: Seconds, isOnGPU: Bool) {
    let budget = 1 / clock.rate
    // A GPU that cannot keep up shows only as a long wait for the display. A still longer one says nothing.
    let isTelling = elapsed > 1.5 * budget && waited < Self.longestWait / clock.refreshRate
    let drawingWait = isOnGPU && isTelling ? waited : 0
    note(
      work: elapsed - waited + drawingWait, drawing: drawing + drawingWait, budget: budget, isOnGPU: isOnGPU)
    clock.divisor = divisor
  }

  /// `work` is the time that a frame took, with any wait for the processor, and `budget` the time that it had.
  package mutating func note(work: Seconds, drawing: Seconds, budget: Seconds, isOnGPU: Bool = false) {
    let seconds = max(work, budget)
    sums.frames += 1
    sums.seconds += seconds
    sums.work += work
    sums.drawing += drawing
    sums.overrun += seconds - budget
    sums.lateFrames += work > 1.2 * budget ? 1 : 0
    sinceDoubt += seconds
    if scale < 1 { reducedSeconds += seconds }
    guard sums.seconds >= Self.stretch, sums.frames >= 2 else { return }
    defer { sums = Sums() }
    if isOnGPU, sums.lateFrames > 0.6 * sums.frames, sinceDoubt > Self.doubtPause {
      (doubtsGPU, sinceDoubt) = (true, 0)
    }
    let load = sums.work / sums.frames / budget
    let isLate = sums.overrun > Self.lateShare * sums.seconds
    trialSeconds = trialSeconds.map { $0 + sums.seconds }
    if isLate, wasLate, level < rateLevels || sums.drawing > Self.leastDrawing * sums.work {
      return lower(load: load)
    }
    wasLate = isLate
    if trialSeconds ?? 0 > 10 {
      trialSeconds = nil
      patience = Self.patiences.lowerBound
    }
    let hasRoom = level > 0 && !isLate && predicted(load, at: level - 1) < Self.comfortable
    calmSeconds = hasRoom ? calmSeconds + sums.seconds : 0
    guard calmSeconds >= patience else { return }
    trialSeconds = 0
    move(to: (0..<level).first { predicted(load, at: $0) < Self.comfortable } ?? level)
  }

  /// Part of the work does not grow with the pixels, so this errs toward staying.
  private func predicted(_ load: Double, at other: Int) -> Double {
    load * pow(scale(at: other) / scale, 2) * Double(divisor) / Double(divisor(at: other))
  }

  private func scale(at level: Int) -> Double { Self.scales[max(0, level - rateLevels)] }
  private func divisor(at level: Int) -> Int { min(level, rateLevels) + 1 }

  private mutating func lower(load: Double) {
    if trialSeconds.take() != nil { patience = (4 * patience).clamped(to: Self.patiences) }
    let limit = level < rateLevels ? rateLevels : lastLevel
    move(to: (min(level + 1, limit)..<limit).first { predicted(load, at: $0) < Self.comfortable } ?? limit)
  }

  private mutating func move(to next: Int) {
    if next != level { changes += 1 }
    level = next
    lowest = min(lowest, scale)
    wasLate = false
    calmSeconds = 0
  }
}
