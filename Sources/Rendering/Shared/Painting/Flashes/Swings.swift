/// The rises and falls of one spot of a picture, as WCAG 2.2 counts them. Two in opposite directions are a flash.
struct Swings: Sendable {
  /// Black has no hue. This much white light gives it that of grey, as the room's light on a screen does.
  private static let flare: Float = 0.001

  /// The extremes since the last swing: the level that rises and falls, and then a chromaticity.
  private var low: SIMD3<Float> = SIMD3(.infinity, 0, 0)
  private var high: SIMD3<Float> = SIMD3(-.infinity, 0, 0)
  private var isRising: Bool?
  /// The frames of the last swings, newest first.
  private var frames: SIMD8<Int32> = SIMD8(repeating: .min)

  /// When the last swing was or, further `back`, one before it.
  func frame(back: Int) -> Int { Int(frames[back]) }

  /// A general swing is a tenth of full luminance, and its darker side is below 0.8.
  @inline(__always) mutating func follow(luminanceOf light: SIMD3<Float>, at frame: Int) {
    follow(SIMD3((light * SIMD3(0.2126, 0.7152, 0.0722)).sum(), 0, 0), at: frame) {
      $1.x - $0.x >= 0.1 && $0.x < 0.8
    }
  }

  /// A red one crosses more than 0.2 of the CIE 1976 diagram, to or from a colour that is at least 80% red.
  @inline(__always) mutating func follow(rednessOf light: SIMD3<Float>, at frame: Int) {
    let light = light + Self.flare
    let x = (light * SIMD3(0.4124, 0.3576, 0.1805)).sum()
    let y = (light * SIMD3(0.2126, 0.7152, 0.0722)).sum()
    let z = (light * SIMD3(0.0193, 0.1192, 0.9505)).sum()
    let place = SIMD2(4 * x, 9 * y) / (x + 15 * y + 3 * z)
    follow(SIMD3(light.x / light.sum(), place.x, place.y), at: frame) {
      (low: SIMD3<Float>, high: SIMD3<Float>) in
      let way = SIMD2(high.y - low.y, high.z - low.z)
      return high.x >= 0.8 && (way * way).sum() > 0.2 * 0.2
    }
  }

  @inline(__always) private mutating func follow(
    _ value: SIMD3<Float>, at frame: Int, isSwing: (_ low: SIMD3<Float>, _ high: SIMD3<Float>) -> Bool
  ) {
    if value.x < low.x { low = value }
    if value.x > high.x { high = value }
    let rises = isRising != true && isSwing(low, value)
    guard rises || (isRising != false && isSwing(value, high)) else { return }
    isRising = rises
    (low, high) = (value, value)
    frames = frames[SIMD8<Int32>(0, 0, 1, 2, 3, 4, 5, 6)]
    frames[0] = Int32(frame)
  }
}
