import PhaseloopBase

/// A name that a formula can read.
package enum Variable: Int, CaseIterable, Sendable {
  case t, phase, level, bass, mid, treble, beat, energy, listening, beats, bpm, i, n, aspect, age
  /// Where along a curve a sample lies. Formulas call it `x` or `u`.
  case sample

  package static let sound: [Variable] = [.level, .bass, .mid, .treble, .beat, .energy]
  package static let rhythm: [Variable] = [.beats, .bpm]

  var names: [String] { self == .sample ? ["x", "u"] : ["\(self)"] }
}

/// All that a formula's value depends on.
package struct Variables: Sendable {
  var values: SIMD16<Double> = .zero
  /// When a loop is being closed, its length in seconds: every period is then snapped to divide it.
  package var loopLength: Double?

  /// The beats in that loop.
  var loopBeats: Double?
  var dials: SIMD16<Double> = .zero
  var bands: SIMD64<Float> = .zero

  package init() {}

  package subscript(variable: Variable) -> Double {
    get { values[variable.rawValue] }
    set { values[variable.rawValue] = newValue }
  }

  /// The spectrum, from 50 Hz at 0 to 10 kHz at 1.
  func band(at position: Double) -> Double {
    guard !position.isNaN else { return .nan }
    let last = SoundFrame.bandCount - 1
    let place = (position * Double(SoundFrame.bandCount) - 0.5).clamped(to: 0...Double(last))
    let index = Int(place)
    return mix(Double(bands[index]), Double(bands[min(index + 1, last)]), place - Double(index))
  }

  /// 1 at every `period`th beat, falling to 0 by the next.
  func pulse(every period: Double) -> Double {
    let rest = 1 - flooredRemainder(self[.beats] / closing(beats: abs(period)) + 1e-9, 1)
    return rest * rest * rest
  }

  /// A period that divides the loop. One of whole beats stays whole, so that it stays on the beat.
  private func closing(beats period: Double) -> Double {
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
