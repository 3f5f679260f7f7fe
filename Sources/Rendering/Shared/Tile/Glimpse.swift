import PhaseloopCLanes

/// Eight pixels of a long exposure, in linear light. Alpha is treated as a colour is, so that no colour can come to exceed it.
///
/// A table cannot be read eight times at once, so two cubics stand in for sRGB's curve. A byte comes back from them as it
/// was, and a mix is within three steps of sRGB's own.
public struct Glimpse: Sendable {
  /// Sixteen bits a channel: the first and third, and the second and alpha.
  @usableFromInline var even: Lanes = .zero
  @usableFromInline var odd: Lanes = .zero

  @inlinable public init() {}

  /// Gives a row of premultiplied pixels its `share` in an exposure, and replaces them with what is then shown. `shown` is
  /// the row that was shown last, and is brought up to date. The exposure `begins` with it.
  @inlinable @inline(__always) public static func expose(
    _ pixels: UnsafeMutablePointer<UInt32>, count: Int, share: Float,
    after shown: UnsafeMutablePointer<UInt32>, in glimpses: UnsafeMutablePointer<Glimpse>, begins: Bool
  ) {
    for index in 0..<count / 8 {
      let (own, last) = (
        UnsafeMutableRawPointer(pixels + 8 * index), UnsafeMutableRawPointer(shown + 8 * index)
      )
      let (new, old) = (own.loadUnaligned(as: Lanes.self), last.loadUnaligned(as: Lanes.self))
      if begins { _ = glimpses[index].add(old, share: 1) }
      guard lanes_any(new ^ old) else { continue }
      let mixed = glimpses[index].add(new, share: share, isOpaque: !lanes_any(lanes_down(~(new & old), 24)))
      own.storeBytes(of: mixed, as: Lanes.self)
      last.storeBytes(of: mixed, as: Lanes.self)
    }
    // What is left over takes a glimpse for each pixel.
    for x in count & ~7..<count {
      let glimpse = glimpses + count / 8 + x & 7
      if begins { _ = glimpse.pointee.add(Lanes(repeating: shown[x]), share: 1) }
      pixels[x] = glimpse.pointee.add(Lanes(repeating: pixels[x]), share: share)[0]
      shown[x] = pixels[x]
    }
  }

  /// How many a row of pixels needs.
  public static func count(forRowOf pixels: Int) -> Int { pixels / 8 + pixels % 8 }

  /// Returns what is then shown.
  @inlinable @inline(__always) public mutating func add(_ pixels: Lanes, share: Float, isOpaque: Bool = false)
    -> Lanes
  {
    @inline(__always) func level(_ old: Lanes, shift: UInt32) -> Lanes {
      let code = lanes_float(lanes_down(pixels, shift) & 255)
      let light = code * ((code * 0.00139374 + 0.617441) * code + 8.92265)
      return lanes_truncate(lanes_float(old) * (1 - share) + 0.5 + light * share)
    }
    @inline(__always) func code(_ level: Lanes, shift: UInt32) -> Lanes {
      let root = lanes_sqrt(lanes_float(level) + 27.0307)
      return lanes_up(
        lanes_truncate((root * root) * (root * 1.35647e-6 - 0.00130101) + (root * 1.26601 - 6.13776)), shift)
    }
    let (first, third) = (level(even & 0xFFFF, shift: 0), level(lanes_down(even, 16), shift: 16))
    let second = level(odd & 0xFFFF, shift: 8)
    let alpha = isOpaque ? lanes_down(odd, 16) : level(lanes_down(odd, 16), shift: 24)
    (even, odd) = (first | lanes_up(third, 16), second | lanes_up(alpha, 16))
    return code(first, shift: 0) | code(second, shift: 8) | code(third, shift: 16)
      | (isOpaque ? Lanes(repeating: 0xFF00_0000) : code(alpha, shift: 24))
  }
}
