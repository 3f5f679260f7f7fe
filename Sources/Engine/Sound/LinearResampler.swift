/// Brings mono sound to the engine's rate. Straight lines are close enough for measuring.
package struct LinearResampler: Sendable {
  private var last: Float = 0
  /// How far past the last input sample the next output lies.
  private var phase: Double = 1

  package init() {}

  package mutating func convert(_ input: [Float], rate: Double) -> [Float] {
    let step = rate / Double(Audio.rate)
    var output: [Float] = []
    output.reserveCapacity(Int(Double(input.count) / step) + 2)
    for next in input {
      while phase <= 1 {
        output.append(last + (next - last) * Float(phase))
        phase += step
      }
      phase -= 1
      last = next
    }
    return output
  }
}
