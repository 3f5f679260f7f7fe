import PhaseloopBase
import PhaseloopTile

/// The byte order and meaning of the pixels to draw.
package enum PixelFormat: Sendable {
  case rgba
  /// What most window systems take without conversion.
  case bgra
  /// RGBA without the background, with straight alpha.
  case transparent

  /// `color` as one premultiplied pixel.
  @inline(__always) package func pack(_ color: Color) -> UInt32 {
    let scale: Float = color.alpha * 255
    @inline(__always) func byte(_ value: Float) -> UInt32 { UInt32(value * scale + 0.5) }
    let (first, third) = self == .bgra ? (color.rgba.z, color.rgba.x) : (color.rgba.x, color.rgba.z)
    return byte(first) | byte(color.rgba.y) << 8 | byte(third) << 16 | byte(1) << 24
  }

  /// The same with 16 bits a channel: the first and third channels, then the second and alpha.
  @inline(__always) package func levels(of color: Color) -> (even: UInt32, odd: UInt32) {
    let scale: Float = color.alpha * 0xFF00
    @inline(__always) func level(_ value: Float) -> UInt32 { UInt32(value * scale + 0.5) }
    let red: UInt32 = level(color.rgba.x)
    let blue: UInt32 = level(color.rgba.z)
    return (self == .bgra ? blue | red << 16 : red | blue << 16, level(color.rgba.y) | level(1) << 16)
  }
}

/// Memory to draw a picture in: a window's texture, or a frame on its way to an encoder.
package struct Canvas {
  package let start: UnsafeMutableRawPointer
  package let bytesPerRow: Int
  /// Where the memory is a frame's.
  package let frame: FrameBuffer?

  package init(start: UnsafeMutableRawPointer, bytesPerRow: Int, frame: FrameBuffer? = nil) {
    self.start = start
    self.bytesPerRow = bytesPerRow
    self.frame = frame
  }

  /// The part under `count` tiles side by side, of which `tile` is the last.
  package func window(for tile: Tile, count: Int = 1, in size: PixelSize) -> TileWindow {
    let left: Int = tile.x - (count - 1) * Tile.side
    return TileWindow(
      start: start + tile.y * bytesPerRow + left * 4, bytesPerRow: bytesPerRow,
      width: min(count * Tile.side, size.width - left), height: min(Tile.side, size.height - tile.y))
  }
}

extension TileWindow {
  package var isWholeTile: Bool { width == Tile.side && height == Tile.side }

  package init(tile: UnsafeMutablePointer<Lanes>) {
    self.init(start: tile, bytesPerRow: Tile.side * 4, width: Tile.side, height: Tile.side)
  }
}

extension PixelSize {
  /// The pixel at the point of a kaleidoscope's wedge.
  package func apex(of fold: SIMD2<Float>) -> SIMD2<Int> {
    func start(_ share: Float, of side: Int) -> Int { Int(Float(side / 2) * (1 - share.clamped(to: 0...1))) }
    return SIMD2(
      start(width >= height ? fold.x : fold.y, of: width),
      start(width >= height ? fold.y : fold.x, of: height))
  }
}

/// How a picture divides into tiles.
package struct TileGrid {
  package let size: PixelSize
  package let columns: Int
  package let rows: Int

  package init(size: PixelSize) {
    self.size = size
    columns = (size.width + Tile.side - 1) / Tile.side
    rows = (size.height + Tile.side - 1) / Tile.side
  }

  package var count: Int { columns * rows }
}
