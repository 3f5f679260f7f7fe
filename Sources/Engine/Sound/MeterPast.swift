import PhaseloopBase

/// The meters' last minute, for formulas to look back on. It is kept in short runs, so that copies share nearly all of it.
package struct MeterPast: Equatable, Sendable {
  /// How far a formula can look back, from its own moment or an echo's.
  package static let reach: Seconds = 8
  /// What has not changed for this many ticks is no longer being smoothed either.
  private static let settling: Int = Tick.rate
  /// In ticks.
  package static let capacity: Int = Tick.count(in: reach + Layer.longestEcho) + settling
  private static var runLength: Int { 32 }
  private static var width: Int { Meter.Values.scalarCount }
  /// The share of the way that each of two smoothing stages goes in a tick.
  private static let smoothing: Float = 0.2
  /// A stroke that is smoothed is made as high again as it was.
  private static let gains: Meter.Values = [Meter.kick: 2.6, .snare: 2.6, .hat: 2.6, .hit: 1.7, .lead: 1.2]
    .reduce(into: .one) { $0[$1.key.rawValue] = $1.value }
  private static let ceilings: Meter.Values = Meter.allCases.reduce(into: .zero) {
    $0[$1.rawValue] = $1.range.upperBound
  }

  /// A row is a tick's meters, and then the same smoothed, so that a stroke swells and has no edge.
  private var runs: [[Float]] = []
  private var count: Int = 0
  /// The ticks from the newest row to now. Nothing is stored while nothing changes, and a past that was wound back is ahead.
  private var gap: Int = 0
  private var steadyTicks: Int = settling
  private var last: Meter.Values = .atRest
  private var halfSmoothed: Meter.Values = .atRest
  private var smoothed: Meter.Values = .atRest
  /// The newest rows that have the same kind of source: sound, silence or none.
  private var rowsOfSource: Int = 0

  init() {}

  /// Oldest first. The first has always been so.
  package init(_ rows: some Sequence<Meter.Values>) {
    for meters in rows { add(meters) }
  }

  var isEmpty: Bool { count == 0 }

  /// As it is now, and for `seconds` before. Nil if nothing has changed in that time.
  package func rows(for seconds: Seconds) -> [Meter.Values]? {
    let ticks = Tick.count(in: seconds) + Self.settling
    return count < 2 || gap >= ticks ? nil : (0...ticks).reversed().map(meters)
  }

  /// The last `ticks`, as if they had always been repeating.
  func repeating(last ticks: Int) -> MeterPast {
    MeterPast((0...Self.capacity).reversed().lazy.map { meters(ticksAgo: $0 % max(1, ticks)) })
  }

  mutating func add(_ meters: Meter.Values) {
    guard !isEmpty else {
      (halfSmoothed, smoothed) = (meters, meters)
      return append(meters)
    }
    gap += 1
    guard gap > 0 else { return }
    steadyTicks = meters == last ? steadyTicks + 1 : 0
    guard steadyTicks < Self.settling else { return }
    for _ in 1..<min(gap, Self.capacity) { append(last) }
    append(meters)
    gap = 0
  }

  /// The next ticks then play what was heard again.
  mutating func rewind(by ticks: Int) { gap -= ticks }

  /// Whether the kind of source has been the same for so many ticks.
  func hasOneSource(for ticks: Double) -> Bool {
    rowsOfSource >= count || Double(rowsOfSource + gap - 2) > ticks
  }

  func meters(ticksAgo: Int) -> Meter.Values {
    isEmpty ? .atRest : Meter.Values((0..<Self.width).map { value(at: $0, ticksAgo: ticksAgo) })
  }

  /// Between two ticks, a note is the later one's.
  @inline(__always) func value(of meter: Meter, ticksAgo: Double, isSoft: Bool) -> Double {
    guard !isEmpty else { return Double(meter.rest) }
    let (whole, column) = (Int(ticksAgo), meter.rawValue + (isSoft ? Self.width : 0))
    let later = Double(value(at: column, ticksAgo: whole))
    return meter.isNote
      ? later : mix(later, Double(value(at: column, ticksAgo: whole + 1)), ticksAgo - Double(whole))
  }

  @inline(__always) private func value(at column: Int, ticksAgo: Int) -> Float {
    let row = max(0, count - 1 + min(0, gap - ticksAgo))
    return runs[row / Self.runLength][row % Self.runLength * 2 * Self.width + column]
  }

  private mutating func append(_ meters: Meter.Values) {
    rowsOfSource = meters.hushed == last.hushed ? rowsOfSource + 1 : 1
    last = meters
    halfSmoothed = meters.moved(toward: halfSmoothed, 1 - Self.smoothing) + 1e-20
    smoothed = halfSmoothed.moved(toward: smoothed, 1 - Self.smoothing)
    if count % Self.runLength == 0 { runs.append([]) }
    for half in [meters, pointwiseMin(smoothed * Self.gains, Self.ceilings)] {
      withUnsafeBytes(of: half) { runs[runs.count - 1] += $0.assumingMemoryBound(to: Float.self) }
    }
    count += 1
    guard count > Self.capacity + Self.runLength else { return }
    runs.removeFirst()
    count -= Self.runLength
  }
}
