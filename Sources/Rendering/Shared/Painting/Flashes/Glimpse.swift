/// One pixel of a long exposure, in linear light. Alpha is treated as a colour is, so that no colour can come to exceed it.
struct Glimpse: Sendable {
  /// Takes the tables' addresses once, for a loop over many pixels.
  struct Mixer {
    private let levels: UnsafePointer<UInt16> = UnsafePointer(Gamma.tables.levels.start)
    private let encoded: UnsafePointer<UInt8> = UnsafePointer(Gamma.tables.encoded.start)
    private let share: UInt32

    /// `share` is the new pixel's.
    init(share: Float) { self.share = UInt32(share * 65536) }

    /// Returns what is then shown.
    @inline(__always) func add(_ pixel: UInt32, to glimpse: inout Glimpse) -> UInt32 {
      var shown: UInt32 = 0
      for channel in 0..<4 {
        let new = UInt32(levels[Int(pixel >> (8 * channel) & 255)])
        let level = (UInt32(glimpse.levels[channel]) &* (65536 &- share) &+ new &* share &+ 32768) >> 16
        glimpse.levels[channel] = UInt16(truncatingIfNeeded: level)
        shown |= UInt32(encoded[Int((level &+ 2) >> 2)]) << (8 * channel)
      }
      return shown
    }

    @inline(__always) func glimpse(of pixel: UInt32) -> Glimpse {
      func level(_ channel: Int) -> UInt16 { levels[Int(pixel >> (8 * channel) & 255)] }
      return Glimpse(levels: SIMD4(level(0), level(1), level(2), level(3)))
    }
  }

  private var levels: SIMD4<UInt16>

  static func mean(of first: UInt32, _ second: UInt32) -> UInt32 {
    let mixer = Mixer(share: 0.5)
    var glimpse = mixer.glimpse(of: first)
    return mixer.add(second, to: &glimpse)
  }
}
