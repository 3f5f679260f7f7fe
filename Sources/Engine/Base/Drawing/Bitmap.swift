import Synchronization

/// A size in pixels.
package struct PixelSize: Hashable, Sendable, CustomStringConvertible {
  package static let longestSide: Int = 8192

  package var width: Int
  package var height: Int

  package init(width: Int, height: Int) {
    self.width = width
    self.height = height
  }

  /// With at least one pixel each way.
  package init(nearest sides: SIMD2<Double>) {
    self.init(width: max(1, Int(sides.x.rounded())), height: max(1, Int(sides.y.rounded())))
  }

  package var area: Int { width * height }
  package var sides: SIMD2<Double> { SIMD2(Double(width), Double(height)) }

  /// Pixels in one unit of length: 1/1080 of the shorter side.
  package var unit: Double { Double(min(width, height)) / 1080 }

  package var description: String { "\(width)x\(height)" }
}

/// A picture to draw from: rows of RGBA bytes with premultiplied alpha. Equal only to itself.
package final class Bitmap: Sendable, Hashable {
  /// A soft edge with the same middle. It is made small, to be drawn `zoom` times as large, in a colour that the picture
  /// shows against.
  package typealias Shadow = (bitmap: Bitmap, zoom: Double, color: Color)

  package let size: PixelSize
  package let pixels: [UInt32]
  private let madeShadow: Mutex<Shadow?> = Mutex(nil)

  package init(size: PixelSize, pixels: [UInt32]) {
    self.size = size
    self.pixels = pixels
  }

  /// Of a picture.
  package var shadow: Shadow { shadow(zoom: max(1, Double(size.area).squareRoot() / 100), radius: 2) }

  /// A bitmap has only one, which is made when it is first asked for.
  func shadow(zoom: Double, radius: Int) -> Shadow {
    if let made = madeShadow.withLock({ $0 }) { return made }
    let sum = pixels.reduce(SIMD4<Double>.zero) { $0 + SIMD4(Self.channels(of: $1)) }
    let mean = Color(rgba: SIMD4<Float>(sum / max(1, sum.w)))
    let made = (halo(shrunkBy: zoom, radius: radius), zoom, mean.contrast)
    madeShadow.withLock { $0 = made }
    return made
  }

  package static func channels(of pixel: UInt32) -> SIMD4<Float> {
    SIMD4(Float(pixel & 255), Float(pixel >> 8 & 255), Float(pixel >> 16 & 255), Float(pixel >> 24))
  }

  /// Of a pixel with straight alpha.
  package static func premultiplied(_ pixel: UInt32) -> UInt32 {
    let alpha = pixel >> 24
    func channel(_ shift: UInt32) -> UInt32 { (((pixel >> shift & 255) * alpha + 127) / 255) << shift }
    return alpha == 255 ? pixel : channel(0) | channel(8) | channel(16) | alpha << 24
  }

  package static func == (first: Bitmap, second: Bitmap) -> Bool { first === second }
  package func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}
