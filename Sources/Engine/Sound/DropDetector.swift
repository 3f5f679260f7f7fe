import PhaseloopBase

/// Notices a drop as it lands: the bass is suddenly back, after some seconds of sound that had little of it.
struct DropDetector: Sendable {
  /// The loudest bass of each eighth of a second is kept for four seconds.
  private static let slotLength: Int = Tick.rate / 8
  private static let slotCount: Int = 32
  /// The bass must be this many times as loud as in most of those.
  private static let leap: Float = 2.4

  private var peaks: [Float] = Array(repeating: 0, count: slotCount)
  private var peak: Float = 0
  private var ticks: Int = 0
  private var silentSlots: [Float] = Array(repeating: 1, count: slotCount)
  private var quiet: Float = .infinity
  private var ticksSinceDrop: Int = 60 * Tick.rate

  var secondsSinceDrop: Seconds { Tick.seconds(in: ticksSinceDrop) }

  /// `full` is the loudness of the loud part.
  mutating func hear(bass: Float, whole: Float, full: Float, isSound: Bool) {
    ticksSinceDrop += 1
    let isHeavy = bass > 0.35 * full && bass > 0.45 * whole
    if isHeavy, bass > Self.leap * quiet, silentSlots.mean < 0.4, secondsSinceDrop > 6 { ticksSinceDrop = 0 }
    peak = max(peak, bass)
    ticks += 1
    guard ticks % Self.slotLength == 0 else { return }
    peaks.push(peak)
    silentSlots.push(isSound ? 0 : 1)
    // A fill may have a note or two of bass.
    quiet = peaks.sorted(by: >)[2]
    peak = 0
  }
}
