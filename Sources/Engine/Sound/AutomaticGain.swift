import PhaseloopBase

/// What counts as full. It remembers long enough for a breakdown to stay quiet, and forgets a click at once.
struct AutomaticGain: Sendable {
  /// Peaks are kept for each quarter second.
  static let slotLength: Int = Tick.rate / 4
  /// A passage counts as the loud part for 36 s.
  private static let slotCount: Int = 144
  /// Something loud that lasts no longer than this many slots is remembered only for as long again.
  private static let briefSlots: Int = 6
  /// The share of the way down, in decibels, that each tick goes.
  private static let fall: Float = 0.02
  private static let least: Float = 1e-6

  private(set) var reference: Float = least
  private var peaks: [Float] = Array(repeating: 0, count: slotCount)
  private var peak: Float = 0
  private var ticks: Int = 0
  private var remembered: Float = 0

  mutating func follow(_ value: Float) {
    peak = max(peak, value)
    let target = max(peak, remembered, Self.least)
    reference = target >= reference ? target : reference * pow(target / reference, Self.fall)
    ticks += 1
    guard ticks % Self.slotLength == 0 else { return }
    peaks.push(peak)
    let recent = peaks.suffix(Self.briefSlots).reduce(0, max)
    remembered = max(recent, peaks.sorted(by: >)[Self.briefSlots])
    peak = 0
  }
}
