import PhaseloopBase

/// The SplitMix64 generator: the same seed gives the same numbers on every machine.
package struct SeededRandom: RandomNumberGenerator, Sendable {
  var state: UInt64

  package init(seed: UInt64) { state = seed }

  /// A generator for one point of a lattice, unrelated to its neighbours'.
  package init(_ first: Int, _ second: Int, _ third: Int = 0) {
    state =
      UInt64(truncatingIfNeeded: first) &* 0xD1B5_4A32_D192_ED03
      &+ UInt64(truncatingIfNeeded: second) &* 0xABC9_8388_FB8F_AC03
      &+ UInt64(truncatingIfNeeded: third) &* 0x8CB9_2BA7_2F3D_8DD7
  }

  package mutating func next() -> UInt64 {
    state &+= 0x9E37_79B9_7F4A_7C15
    var bits: UInt64 = (state ^ (state >> 30)) &* 0xBF58_476D_1CE4_E5B9
    bits = (bits ^ (bits >> 27)) &* 0x94D0_49BB_1331_11EB
    return bits ^ (bits >> 31)
  }

  package mutating func next(in range: ClosedRange<Double>) -> Double {
    range.lowerBound + Double(Int64(truncatingIfNeeded: next() >> 11)) * 0x1p-53 * range.span
  }
}
