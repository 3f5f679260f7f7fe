import PhaseloopBase

/// What formulas read of a `MeterPast`: a row of numbers for each tick. It is kept in short runs, so that copies share nearly
/// all of it, and within a run each meter's numbers lie together.
struct MeterRecord: Equatable, Sendable {
  private static var runLength: Int { 32 }
  private static var width: Int { Meter.Values.scalarCount }

  /// The ticks from the newest row to now. Nothing is stored while nothing changes, and a past that was wound back is ahead.
  var gap: Int = 0
  /// The newest rows that have the same kind of source: sound, silence or none.
  var rowsOfSource: Int = 0
  private(set) var count: Int = 0
  private var runs: [[Float]] = []

  var isEmpty: Bool { count == 0 }

  /// Quicker than `==`, since it compares no numbers. It may miss two that are only equal.
  func isCopy(of other: MeterRecord) -> Bool {
    func address(_ runs: [[Float]]) -> Int {
      runs.withUnsafeBufferPointer { Int(bitPattern: $0.baseAddress) }
    }
    return gap == other.gap && address(runs) == address(other.runs)
  }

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

  /// Replaces each moment with the meter's value then. Neighbours mostly lie between the same two ticks.
  func read(_ meter: Meter, isSoft: Bool, ticksAgo: UnsafeMutablePointer<Double>, count: Int) {
    guard !isEmpty else { return ticksAgo.update(repeating: Double(meter.rest), count: count) }
    let column = meter.rawValue + (isSoft ? Self.width : 0)
    var (whole, later, rise) = (Double.nan, 0.0, 0.0)
    for k in 0..<count {
      if !(ticksAgo[k] >= whole && ticksAgo[k] < whole + 1) {
        let tick = Int(ticksAgo[k])
        later = Double(value(at: column, ticksAgo: tick))
        rise = meter.isNote ? 0 : Double(value(at: column, ticksAgo: tick + 1)) - later
        whole = Double(tick)
      }
      ticksAgo[k] = later + rise * (ticksAgo[k] - whole)
    }
  }

  /// `soft` is the same smoothed. About `most` rows are kept.
  mutating func append(_ meters: Meter.Values, soft: Meter.Values, most: Int) {
    let row = count % Self.runLength
    if row == 0 { runs.append(Array(repeating: 0, count: 2 * Self.width * Self.runLength)) }
    for column in 0..<Self.width {
      runs[runs.count - 1][column * Self.runLength + row] = meters[column]
      runs[runs.count - 1][(Self.width + column) * Self.runLength + row] = soft[column]
    }
    count += 1
    guard count > most + Self.runLength else { return }
    runs.removeFirst()
    count -= Self.runLength
  }

  @inline(__always) private func value(at column: Int, ticksAgo: Int) -> Float {
    let row = max(0, count &- 1 &+ min(0, gap &- ticksAgo))
    return runs[row / Self.runLength][column &* Self.runLength &+ row % Self.runLength]
  }
}
