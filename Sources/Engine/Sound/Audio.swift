import PhaseloopBase

/// A left and a right sample. All sound is brought to 48 kHz, 16-bit stereo before it is used.
package typealias Sample = SIMD2<Int16>

package enum Audio {
  package static let rate: Int = 48_000
  /// The samples in one tick.
  package static let blockLength: Int = rate / Tick.rate
  package static let silentBlock: [Sample] = Array(repeating: .zero, count: blockLength)

  package static func bytes(of samples: [Sample]) -> [UInt8] { samples.withUnsafeBytes(Array.init) }
}
