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
    @inline(__always) func add(_ pixel: UInt32, to glimpse: inout Glimpse, isOpaque: Bool = false) -> UInt32 {
      @inline(__always) func mixed(_ old: inout UInt16, at shift: UInt32) -> UInt32 {
        let new = UInt32(level(of: pixel, at: shift))
        let level = (UInt32(old) &* (65536 &- share) &+ new &* share &+ 32768) >> 16
        old = UInt16(truncatingIfNeeded: level)
        return UInt32(encoded[Int((level &+ 2) >> 2)]) &<< shift
      }
      return mixed(&glimpse.red, at: 0) | mixed(&glimpse.green, at: 8) | mixed(&glimpse.blue, at: 16)
        | (isOpaque ? 0xFF00_0000 : mixed(&glimpse.alpha, at: 24))
    }

    @inline(__always) func glimpse(of pixel: UInt32) -> Glimpse {
      Glimpse(
        red: level(of: pixel, at: 0), green: level(of: pixel, at: 8), blue: level(of: pixel, at: 16),
        alpha: level(of: pixel, at: 24))
    }

    @inline(__always) private func level(of pixel: UInt32, at shift: UInt32) -> UInt16 {
      levels[Int(pixel &>> shift & 255)]
    }
  }

  private var red, green, blue, alpha: UInt16

  static func mean(of first: UInt32, _ second: UInt32) -> UInt32 {
    let mixer = Mixer(share: 0.5)
    var glimpse = mixer.glimpse(of: first)
    return mixer.add(second, to: &glimpse)
  }
}
