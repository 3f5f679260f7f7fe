import PhaseloopBase

/// All that a formula's value depends on.
package struct Variables: Sendable {
  typealias Plain = SIMD16<Double>

  /// What changes from moment to moment.
  struct Readings: Sendable {
    var plain: Plain = .zero
    var meters: SIMD32<Double> = .zero
    var dials: SIMD16<Double> = .zero
    var bands: SIMD64<Float> = .zero
    /// How long this moment is before the end of the `past`.
    var ticksAgo: Double = 0

    @inline(__always) subscript(variable: Variable) -> Double {
      get {
        if case .meter(let meter) = variable { return meters[meter.rawValue] }
        return plain[variable.slot ?? 0]
      }
      set {
        if case .meter(let meter) = variable { meters[meter.rawValue] = newValue }
        if let slot = variable.slot { plain[slot] = newValue }
      }
    }
  }

  var readings: Readings = Readings()
  /// An echo's own readings are those of its birth, and it has the present ones too.
  package var isEcho: Bool = false
  var present: Readings = Readings()
  var past: MeterRecord = MeterRecord()
  /// When a loop is being closed, its length in seconds: every period is then snapped to divide it.
  package var loopLength: Double?
  /// The beats in that loop.
  var loopBeats: Double?

  package init() {}

  /// As `now(…)` reads them. What is being drawn is still the same sample of the same echo.
  var atPresent: Variables {
    guard isEcho else { return self }
    var moved = self
    moved.readings = present
    moved[.i] = self[.i]
    moved[.n] = self[.n]
    moved[.age] = self[.age]
    moved[.sample] = self[.sample]
    moved[.near] = self[.near]
    return moved
  }

  package subscript(variable: Variable) -> Double {
    @inline(__always) get { readings[variable] }
    @inline(__always) set { readings[variable] = newValue }
  }

  /// The spectrum, from 50 Hz at 0 to 10 kHz at 1.
  func band(at position: Double) -> Double {
    guard !position.isNaN else { return .nan }
    let last = SoundFrame.bandCount - 1
    let place = (position * Double(SoundFrame.bandCount) - 0.5).clamped(to: 0...Double(last))
    let index = Int(place)
    let next = min(index + 1, last)
    return mix(Double(readings.bands[index]), Double(readings.bands[next]), place - Double(index))
  }

  /// Only the `standIns` are played where there is nothing to hear.
  mutating func setMeters(to heard: Meter.Values, standIns: [Meter]) {
    readings.meters = SIMD32(heard)
    let source = MeterReader.Source { Double(heard[$0.rawValue]) }
    for meter in standIns {
      self[.meter(meter)] = MeterReader(meter, isSoft: false, self)
        .value(from: source, beatsAgo: 0) { Double(heard[$0.rawValue]) }
    }
  }

  /// 1 at every `period`th beat, falling to 0 by the next.
  func pulse(every period: Double, shift: Double) -> Double {
    Self.pulse(at: flooredRemainder(self[.beats] / closing(beats: abs(period)) + shift + 1e-9, 1))
  }

  /// `place` runs from 0 on the beat to 1 at the next.
  @inline(__always) static func pulse(at place: Double) -> Double { (1 - place) * (1 - place) * (1 - place) }

  /// A period that divides the loop. One of whole beats stays whole, so that it stays on the beat.
  func closing(beats period: Double) -> Double {
    guard let loopBeats, period.isFinite, period > 0 else { return period }
    guard period == period.rounded() else { return loopBeats / Self.repeats(of: period, inLoop: loopBeats) }
    var divisor = min(period, loopBeats)
    while loopBeats.truncatingRemainder(dividingBy: divisor) != 0 { divisor -= 1 }
    return divisor
  }

  /// How many times `period` goes into a loop: at least once, so that nothing stops moving.
  package static func repeats(of period: Double, inLoop length: Double) -> Double {
    max(1, (length / abs(period)).rounded())
  }

  /// How many periods have passed. In a loop the count wraps to 0 after `wrap` of them.
  package func cycles(of period: Double) -> (count: Double, wrap: Double) {
    guard let loopLength else { return (self[.t] / period, 0x1p40) }
    let repeats: Double = Self.repeats(of: period, inLoop: loopLength)
    // The nudge puts the end of a loop on the same side of a wrap as its start.
    return (
      flooredRemainder(self[.t] / loopLength * (period < 0 ? -repeats : repeats) + 1e-9, repeats), repeats
    )
  }
}
