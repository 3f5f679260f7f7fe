/// Lowers the window's resolution while frames keep running late, and raises it again when there is time to spare.
package struct ResolutionGovernor: Sendable {
  private struct Sums {
    var frames: Double = 0
    var seconds: Seconds = 0
    var work: Seconds = 0
    var drawing: Seconds = 0
    var overrun: Seconds = 0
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

  package private(set) var lowest: Double = 1
  package private(set) var changes: Int = 0
  package private(set) var reducedSeconds: Seconds = 0
  private var level: Int = 0
  private var lastLevel: Int = scales.count - 1
  private var sums: Sums = Sums()
  private var wasLate: Bool = false
  private var calmSeconds: Seconds = 0
  private var patience: Seconds = patiences.lowerBound
  /// Since it last went up, until that has proved itself.
  private var trialSeconds: Seconds?

  package init() {}

  package var scale: Double { Self.scales[level] }

  package mutating func fit(to window: PixelSize) {
    let side = Double(min(window.width, window.height))
    lastLevel = Self.scales.lastIndex { $0 * side >= Self.leastSide } ?? 0
    if level > lastLevel { move(to: lastLevel) }
  }

  /// `work` is the time that a frame took, with any wait for the processor, and `budget` the time that it had.
  /// `drawing` is the part of it that was spent on pixels.
  package mutating func note(work: Seconds, drawing: Seconds, budget: Seconds) {
    let seconds = max(work, budget)
    sums.frames += 1
    sums.seconds += seconds
    sums.work += work
    sums.drawing += drawing
    sums.overrun += seconds - budget
    if level > 0 { reducedSeconds += seconds }
    guard sums.seconds >= Self.stretch, sums.frames >= 2 else { return }
    defer { sums = Sums() }
    let load = sums.work / sums.frames / budget
    let isLate = sums.overrun > Self.lateShare * sums.seconds
    trialSeconds = trialSeconds.map { $0 + sums.seconds }
    if isLate, wasLate, sums.drawing > Self.leastDrawing * sums.work { return lower(load: load) }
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
    load * pow(Self.scales[other] / scale, 2)
  }

  private mutating func lower(load: Double) {
    if trialSeconds.take() != nil { patience = (4 * patience).clamped(to: Self.patiences) }
    let lower = min(level + 1, lastLevel)..<lastLevel
    move(to: lower.first { predicted(load, at: $0) < Self.comfortable } ?? lastLevel)
  }

  private mutating func move(to next: Int) {
    if next != level { changes += 1 }
    level = next
    lowest = min(lowest, scale)
    wasLate = false
    calmSeconds = 0
  }
}
