import PhaseloopBase

/// Tables between sRGB's bytes and linear light. Nothing changes them once they are made.
package final class Gamma: @unchecked Sendable {
  package static let tables: Gamma = Gamma()
  /// The steps of light that `encoded` has, from none to full.
  package static let steps: Int = 1 << 14

  package let linear: Buffer<Float> = Buffer(count: 256)
  package let encoded: Buffer<UInt8> = Buffer(count: steps + 1)

  private init() {
    for code in 0..<256 { linear[code] = Color.linear(Float(code) / 255) }
    for step in 0...Self.steps {
      encoded[step] = UInt8(Color.encoded(Float(step) / Float(Self.steps)) * 255 + 0.5)
    }
  }
}
