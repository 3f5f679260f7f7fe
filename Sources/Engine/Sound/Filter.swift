import PhaseloopBase

/// An eighth-order Butterworth filter over both channels: steep enough that a range with nothing in it reads 0.
struct Filter: Sendable {
  enum Pass { case low, high }

  /// The four sections run side by side, each a sample behind the one before it. Lanes are pairs of channels.
  private var outer: SIMD8<Double> = .zero
  private var middle: SIMD8<Double> = .zero
  private var first: SIMD8<Double> = .zero
  private var second: SIMD8<Double> = .zero
  private var outputs: SIMD8<Double> = .zero
  private var near: SIMD8<Double> = .zero
  private var far: SIMD8<Double> = .zero

  init(_ pass: Pass, hertz: Double) {
    let angle = tau * hertz / Double(Audio.rate)
    for lane in outer.indices {
      let damping = sin(angle) * cos(Double(lane / 2 * 2 + 1) * .pi / 16)
      outer[lane] = (pass == .low ? 1 - cos(angle) : 1 + cos(angle)) / 2 / (1 + damping)
      middle[lane] = (pass == .low ? 2 : -2) * outer[lane]
      first[lane] = -2 * cos(angle) / (1 + damping)
      second[lane] = (1 - damping) / (1 + damping)
    }
  }

  @inline(__always) mutating func filter(_ input: SIMD2<Double>) -> SIMD2<Double> {
    let inputs = SIMD8(
      lowHalf: SIMD4(lowHalf: input, highHalf: outputs.lowHalf.lowHalf),
      highHalf: SIMD4(lowHalf: outputs.lowHalf.highHalf, highHalf: outputs.highHalf.lowHalf))
    outputs = inputs * outer + near
    near = inputs * middle - outputs * first + far
    // The tiny constant keeps silence from decaying into denormal numbers, which are slow.
    far = inputs * outer - outputs * second + 1e-20
    return outputs.highHalf.highHalf
  }
}
