import Foundation
import PhaseloopBase
import PhaseloopEngine

/// A patch of a picture that goes to and fro between two colours.
struct Strobe {
  var hertz: Double = 5
  /// The share of each turn for which it is on. Nil makes it a sine wave.
  var duty: Double? = 0.5
  /// Left, top, width and height, in shares of the picture.
  var box: SIMD4<Double> = [0, 0, 1, 1]
  /// As straight RGBA. What is outside the patch is `off`.
  var on: SIMD4<Double> = [255, 255, 255, 255]
  var off: SIMD4<Double> = [0, 0, 0, 255]
  /// The stripes in a pixel's way across and down. Every other one stays off or, if they `reverse`, is on in between.
  var stripes: SIMD2<Double> = .zero
  var reverses: Bool = false

  init() {}

  /// Many lie near a limit, of rate, area, contrast or red.
  init(random: inout SeededRandom, isTransparent: Bool) {
    func color() -> SIMD4<Double> {
      let grey = random.next(in: 0...255)
      let colors: [SIMD3<Double>] = [
        [0, 0, 0], [255, 255, 255], [grey, grey, grey], [random.next(in: 60...255), grey / 4, grey / 5],
        [grey, random.next(in: 0...255), random.next(in: 0...255)],
      ]
      return SIMD4(
        colors[Int(random.next() % 5)], isTransparent ? random.next(in: -80...340).clamped(to: 0...255) : 255)
    }
    hertz = 3.1 * pow(5, pow(random.next(in: 0...1), 2))
    duty = random.next() % 4 == 0 ? nil : random.next(in: 0.15...0.85)
    let sides = SIMD2(0.11 * pow(9, random.next(in: 0...1)), 0.2 * pow(5, random.next(in: 0...1)))
    box = SIMD4(lowHalf: (1 - sides) * SIMD2(random.next(in: 0...1), random.next(in: 0...1)), highHalf: sides)
    (on, off) = (color(), color())
    if random.next() % 4 == 0 {
      on = (off + [30, 30, 30, 0]).clamped(lowerBound: .zero, upperBound: .one * 255)
    }
    let ways: [SIMD2<Double>] = [[0, 0], [0, 0], [1, 0], [0, 1], [0.7, 0.7], [0.9, 0.3]]
    stripes = ways[Int(random.next() % 6)] / pow(20, random.next(in: 0...1))
    reverses = random.next() % 2 == 0
  }

  /// Premultiplied.
  func bitmap(at time: Seconds, size: PixelSize) -> Bitmap {
    let turn = (time * hertz + 0.01).truncatingRemainder(dividingBy: 1)
    let level = duty.map { turn < $0 ? 1 : 0 } ?? 0.5 - 0.5 * cos(2 * .pi * turn)
    func pixel(_ level: Double) -> UInt32 {
      let color = off + (on - off) * level
      let codes = SIMD4<UInt32>(color * SIMD4(SIMD3(repeating: color.w / 255), 1), rounding: .toNearestOrEven)
      return codes.x | codes.y << 8 | codes.z << 16 | codes.w << 24
    }
    let (outside, even, odd) = (pixel(0), pixel(level), pixel(reverses ? 1 - level : 0))
    let pixels = (0..<size.area).map { (index: Int) in
      let place = SIMD2(Double(index % size.width), Double(index / size.width))
      let inside = place / SIMD2(Double(size.width), Double(size.height)) - box.lowHalf
      guard all(inside .>= 0), all(inside .< box.highHalf) else { return outside }
      return Int((place * stripes).sum()) % 2 == 0 ? even : odd
    }
    return Bitmap(size: size, pixels: pixels)
  }
}
