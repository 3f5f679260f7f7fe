/// The rises and falls of one spot, in brightness or in red. `swings.glsl` keeps the same sixteen words on a GPU.
package struct Swings: Sendable, BitwiseCopyable {
  /// The moments of the last swings, newest first.
  private var moments: SIMD8<Int32>
  /// The last extremes: the level that rises and falls, and then a chromaticity.
  private var low: (level: Float, u: Float, v: Float) = (2, 0, 0)
  /// Above 0 after a rise, below after a fall, and 0 before either. It is 2 or -2 just after a leap, and else 1 or -1.
  private var direction: Int32 = 0
  private var high: (level: Float, u: Float, v: Float) = (-1, 0, 0)
  /// 1 while the newest swing has passed the margin but not the limit.
  private var isSlight: Int32 = 0

  /// With all its swings at one moment.
  init(at moment: Int32) { moments = SIMD8(repeating: moment) }

  var isLit: Bool { direction > 0 }
  /// 1 or -1 if the last picture went on in the direction of the last swing, by as much as a swing.
  var leap: Int32 { direction / 2 }

  /// The same for spots whose swings before the newest fell in the same frames. It is never 0.
  @inline(__always) var signature: UInt16 {
    let hash = (1...5).reduce(0) { (hash: UInt32, swing: Int) in
      (hash &+ UInt32(bitPattern: moments[swing])) &* 0x9E37_79B1
    }
    return UInt16(hash >> 16) | 1
  }

  /// For how many more milliseconds its swings reach the count.
  @inline(__always) func left(_ count: Track.Count, at now: Int32) -> Int32 {
    guard count == .flashing else { return left(of: 5, at: now) }
    return max(
      left(of: 7, at: now), left(of: 6, at: now) - isSlight * (FlashRule.second - FlashRule.shortSecond))
  }

  @inline(__always) private func left(of swing: Int, at now: Int32) -> Int32 {
    FlashRule.second - Int32(min(UInt32(bitPattern: now &- moments[swing]), UInt32(FlashRule.second)))
  }

  /// A line that passes leaves a spot fallen, so a fall of the ground may show only as a leap.
  mutating func follow(litShare: Float, leapShare: Float, at now: Int32) {
    let shade = (litShare, Float(0), Float(0))
    _ = follow(shade, at: now) { (low, high, _) in high.level - low.level >= FlashRule.blockSwing }
    guard abs(leapShare) >= FlashRule.blockSwing else { return }
    let rises = leapShare > 0
    if direction == 0 || isLit != rises { swing(to: shade, rises: rises, at: now) }
    (isSlight, moments[0]) = (0, now)
  }

  /// Returns whether its swings have changed.
  @inline(__always) mutating func follow(brightnessOf light: SIMD3<Float>, at now: Int32) -> Bool {
    follow((Self.luminance(of: light), 0, 0), at: now) { (low, high, threshold) in
      high.level - low.level >= threshold.contrast && low.level < threshold.ceiling
    }
  }

  /// Black has the hue of grey.
  @inline(__always) mutating func follow(rednessOf light: SIMD3<Float>, at now: Int32) -> Bool {
    let light = light + 1e-7
    let x = (light * SIMD3(0.4124, 0.3576, 0.1805)).sum()
    let y = Self.luminance(of: light)
    let scale = 1 / (x + 15 * y + 3 * (light * SIMD3(0.0193, 0.1192, 0.9505)).sum())
    return follow((light.x / light.sum(), 4 * x * scale, 9 * y * scale), at: now) { (low, high, threshold) in
      let (across, up) = (high.u - low.u, high.v - low.v)
      return high.level >= threshold.redness
        && across * across + up * up > threshold.distance * threshold.distance
    }
  }

  @inline(__always) private static func luminance(of light: SIMD3<Float>) -> Float {
    (light * SIMD3(0.2126, 0.7152, 0.0722)).sum()
  }

  private typealias Shade = (level: Float, u: Float, v: Float)

  @inline(__always) private mutating func follow(
    _ shade: Shade, at now: Int32, isSwing: (_ low: Shade, _ high: Shade, FlashRule.Threshold) -> Bool
  ) -> Bool {
    let leaps =
      direction > 0
      ? isSwing(high, shade, FlashRule.margin) : direction < 0 && isSwing(shade, low, FlashRule.margin)
    direction = direction.signum() * (leaps ? 2 : 1)
    if shade.level < low.level { low = shade }
    if shade.level > high.level { high = shade }
    let rises = direction <= 0 && isSwing(low, shade, FlashRule.margin)
    let swings = rises || direction >= 0 && isSwing(shade, high, FlashRule.margin)
    if swings { swing(to: shade, rises: rises, at: now) }
    // A swing is dated anew when it reaches the limit, so that the margin neither stretches nor shortens a second.
    guard isSlight == 1, isSwing(low, high, FlashRule.limit) else { return swings || leaps }
    (isSlight, moments[0]) = (0, now)
    return true
  }

  @inline(__always) private mutating func swing(to shade: Shade, rises: Bool, at now: Int32) {
    if rises { high = shade } else { low = shade }
    (direction, isSlight) = (rises ? 1 : -1, 1)
    moments = moments[SIMD8<Int32>(0, 0, 1, 2, 3, 4, 5, 6)]
    moments[0] = now
  }
}
