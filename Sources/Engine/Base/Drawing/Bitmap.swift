/// A size in pixels.
package struct PixelSize: Hashable, Sendable, CustomStringConvertible {
  package static let longestSide: Int = 8192

  package var width: Int
  package var height: Int

  package init(width: Int, height: Int) {
    self.width = width
    self.height = height
  }

  package var area: Int { width * height }

  /// Pixels in one unit of length: 1/1080 of the shorter side.
  package var unit: Double { Double(min(width, height)) / 1080 }

  package var description: String { "\(width)x\(height)" }
}

/// A picture to draw from: rows of RGBA bytes with premultiplied alpha. Equal only to itself.
package final class Bitmap: Sendable, Equatable {
  package let size: PixelSize
  package let pixels: [UInt32]

  package init(size: PixelSize, pixels: [UInt32]) {
    self.size = size
    self.pixels = pixels
  }

  /// Of a pixel with straight alpha.
  package static func premultiplied(_ pixel: UInt32) -> UInt32 {
    let alpha = pixel >> 24
    func channel(_ shift: UInt32) -> UInt32 { (((pixel >> shift & 255) * alpha + 127) / 255) << shift }
    return alpha == 255 ? pixel : channel(0) | channel(8) | channel(16) | alpha << 24
  }

  package static func == (first: Bitmap, second: Bitmap) -> Bool { first === second }
}
