/// A size in pixels.
public struct PixelSize: Hashable, Sendable, CustomStringConvertible {
  public static let longestSide: Int = 8192

  public var width: Int
  public var height: Int

  public init(width: Int, height: Int) {
    self.width = width
    self.height = height
  }

  public var area: Int { width * height }

  /// Pixels in one unit of length: 1/1080 of the shorter side.
  public var unit: Double { Double(min(width, height)) / 1080 }

  public var description: String { "\(width)x\(height)" }
}

/// A picture to draw from: rows of RGBA bytes with premultiplied alpha. Equal only to itself.
public final class Bitmap: Sendable, Equatable {
  public let size: PixelSize
  public let pixels: [UInt32]

  public init(size: PixelSize, pixels: [UInt32]) {
    self.size = size
    self.pixels = pixels
  }

  public static func == (first: Bitmap, second: Bitmap) -> Bool { first === second }
}

/// Supplies lettering and pictures, so that scenes need know nothing of fonts and image files.
public protocol ArtworkSource: AnyObject {
  /// One line in white, with a font size of `height` pixels.
  func text(_ text: String, height: Int) -> Bitmap?
  /// The picture, scaled to fit inside `size`, or to cover it and be cropped.
  func image(at path: String, size: PixelSize, covering: Bool) -> Bitmap?
}
