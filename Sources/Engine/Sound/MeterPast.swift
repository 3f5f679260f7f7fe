import PhaseloopBase

/// The meters' last minute, for formulas to look back on.
package struct MeterPast: Equatable, Sendable {
  /// How far a formula can look back, from its own moment or an echo's.
  package static var reach: Seconds { 8 }
  /// What has not changed for this many ticks is no longer being smoothed either.
  private static let settling: Int = Tick.rate
  /// In ticks.
  package static let capacity: Int = Tick.count(in: reach + Layer.longestEcho) + settling
  /// The share of the way that each of two smoothing stages goes in a tick.
  private static let smoothing: Float = 0.2
  /// A stroke that is smoothed is made as high again as it was.
  private static let gains: Meter.Values = [Meter.kick: 2.6, .snare: 2.6, .hat: 2.6, .hit: 1.7, .lead: 1.2]
    .reduce(into: .one) { $0[$1.key.rawValue] = $1.value }
  private static let ceilings: Meter.Values = Meter.allCases.reduce(into: .zero) {
    $0[$1.rawValue] = $1.range.upperBound
  }

  /// Each tick's meters, and the same smoothed, so that a stroke swells and has no edge.
  private(set) var record: MeterRecord = MeterRecord()
  private var steadyTicks: Int = settling
  private var last: Meter.Values = .atRest
  private var halfSmoothed: Meter.Values = .atRest
  private var smoothed: Meter.Values = .atRest
  init() {}

  /// Oldest first. The first has always been so.
  package init(_ rows: some Sequence<Meter.Values>) {
    for meters in rows { add(meters) }
  }

  /// As it is now, and for `seconds` before. Nil if nothing has changed in that time.
  package func rows(for seconds: Seconds) -> [Meter.Values]? {
    let ticks = Tick.count(in: seconds) + Self.settling
    return record.count < 2 || record.gap >= ticks ? nil : (0...ticks).reversed().map(record.meters)
  }

  /// The last `ticks`, as if they had always been repeating.
  func repeating(last ticks: Int) -> MeterPast {
    MeterPast((0...Self.capacity).reversed().lazy.map { record.meters(ticksAgo: $0 % max(1, ticks)) })
  }

  mutating func add(_ meters: Meter.Values) {
    guard !record.isEmpty else {
      (halfSmoothed, smoothed) = (meters, meters)
      return append(meters)
    }
    record.gap += 1
    guard record.gap > 0 else { return }
    steadyTicks = meters == last ? steadyTicks + 1 : 0
    guard steadyTicks < Self.settling else { return }
    for _ in 1..<min(record.gap, Self.capacity) { append(last) }
    append(meters)
    record.gap = 0
  }

  /// The next ticks then play what was heard again.
  mutating func rewind(by ticks: Int) { record.gap -= ticks }

  private mutating func append(_ meters: Meter.Values) {
    record.rowsOfSource = meters.hushed == last.hushed ? record.rowsOfSource + 1 : 1
    last = meters
    halfSmoothed = meters.moved(toward: halfSmoothed, 1 - Self.smoothing) + 1e-20
    smoothed = halfSmoothed.moved(toward: smoothed, 1 - Self.smoothing)
    record.append(meters, soft: pointwiseMin(smoothed * Self.gains, Self.ceilings), most: Self.capacity)
  }
}
