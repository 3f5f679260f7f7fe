import PhaseloopBase

/// A fourth-order Butterworth filter over both channels.
struct Filter: Sendable {
  enum Pass { case low, high }

  private struct Section: Sendable {
    let outer: Double
    let middle: Double
    let first: Double
    let second: Double
    var state: (SIMD2<Double>, SIMD2<Double>) = (.zero, .zero)

    init(_ pass: Pass, hertz: Double, quality: Double) {
      let angle: Double = tau * hertz / Double(Audio.rate)
      let damping: Double = sin(angle) / (2 * quality)
      outer = (pass == .low ? 1 - cos(angle) : 1 + cos(angle)) / 2 / (1 + damping)
      middle = (pass == .low ? 2 : -2) * outer
      first = -2 * cos(angle) / (1 + damping)
      second = (1 - damping) / (1 + damping)
    }

    mutating func filter(_ input: SIMD2<Double>) -> SIMD2<Double> {
      let output: SIMD2<Double> = input * outer + state.0
      // The tiny constant keeps silence from decaying into denormal numbers, which are slow.
      state = (input * middle - output * first + state.1, input * outer - output * second + 1e-20)
      return output
    }
  }

  private var sections: (Section, Section)

  init(_ pass: Pass, hertz: Double) {
    sections = (Section(pass, hertz: hertz, quality: 0.5412), Section(pass, hertz: hertz, quality: 1.3066))
  }

  mutating func filter(_ input: SIMD2<Double>) -> SIMD2<Double> {
    sections.1.filter(sections.0.filter(input))
  }
}
