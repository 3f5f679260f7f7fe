import PhaseloopBase

/// A name that a formula can read.
package enum Variable: Int, CaseIterable, Sendable {
  case t, phase, level, bass, mid, treble, beat, listening, i, n, aspect
  /// Where along a curve a sample lies. Formulas call it `x` or `u`.
  case sample

  package static let sound: [Variable] = [.level, .bass, .mid, .treble, .beat]

  var names: [String] { self == .sample ? ["x", "u"] : ["\(self)"] }
}

/// All that a formula's value depends on.
package struct Variables: Sendable {
  var values: SIMD16<Double> = .zero
  /// When a loop is being closed, its length in seconds: every period is then snapped to divide it.
  package var loopLength: Double?

  package init() {}

  package subscript(variable: Variable) -> Double {
    get { values[variable.rawValue] }
    set { values[variable.rawValue] = newValue }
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
