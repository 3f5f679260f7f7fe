import PhaseloopBase

/// A left and a right sample. All sound is brought to 48 kHz, 16-bit stereo before it is used.
package typealias Sample = SIMD2<Int16>

package enum Audio {
  package static let rate: Int = 48_000
  /// The samples in one tick.
  package static let blockLength: Int = rate / Tick.rate
  package static let silentBlock: [Sample] = Array(repeating: .zero, count: blockLength)
}

extension Array {
  /// Takes the whole blocks out of some samples, and leaves the rest.
  package mutating func takeBlocks() -> [[Element]] {
    let end = count - count % Audio.blockLength
    defer { removeFirst(end) }
    return stride(from: 0, to: end, by: Audio.blockLength).map { Array(self[$0..<$0 + Audio.blockLength]) }
  }
}
