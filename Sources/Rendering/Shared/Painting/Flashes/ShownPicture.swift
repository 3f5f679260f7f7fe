import PhaseloopBase

/// A finished picture, wherever it lies in memory.
package struct ShownPicture {
  package enum Layout: Sendable {
    case rgba, bgra
    /// As in a transparent export.
    case straightRGBA
    case premultipliedRGBA
    /// As in a transparent window.
    case premultipliedBGRA

    /// To premultiplied RGBA.
    @inline(__always) func read(_ pixel: UInt32) -> UInt32 {
      switch self {
      case .rgba: pixel | 0xFF00_0000
      case .bgra: Self.swapped(pixel) | 0xFF00_0000
      case .straightRGBA: Self.recolored(pixel) { ($0 * (pixel >> 24) + 127) / 255 }
      case .premultipliedRGBA: pixel
      case .premultipliedBGRA: Self.swapped(pixel)
      }
    }

    @inline(__always) func written(_ pixel: UInt32) -> UInt32 {
      switch self {
      case .rgba, .premultipliedRGBA: pixel
      case .bgra, .premultipliedBGRA: Self.swapped(pixel)
      case .straightRGBA: Self.recolored(pixel) { min(255, ($0 * 255 + pixel >> 25) / max(1, pixel >> 24)) }
      }
    }

    @inline(__always) private static func swapped(_ pixel: UInt32) -> UInt32 {
      pixel & 0xFF00_FF00 | pixel >> 16 & 0xFF | (pixel & 0xFF) << 16
    }

    @inline(__always) private static func recolored(_ pixel: UInt32, _ change: (UInt32) -> UInt32) -> UInt32 {
      change(pixel & 255) | change(pixel >> 8 & 255) << 8 | change(pixel >> 16 & 255) << 16 | pixel
        & 0xFF00_0000
    }
  }

  let canvas: Canvas
  let size: PixelSize
  let layout: Layout

  package init(_ canvas: Canvas, size: PixelSize, layout: Layout) {
    (self.canvas, self.size, self.layout) = (canvas, size, layout)
  }

  package init(_ frame: FrameBuffer, isTransparent: Bool) {
    self.init(frame.canvas, size: frame.size, layout: isTransparent ? .straightRGBA : .rgba)
  }

  @inline(__always) func row(_ y: Int) -> UnsafeMutablePointer<UInt32> {
    (canvas.start + y * canvas.bytesPerRow).assumingMemoryBound(to: UInt32.self)
  }

  /// Becomes like another picture in one row, whatever the other's size and layout. They may be the same memory.
  func take(row y: Int, of other: ShownPicture) {
    let (own, source) = (row(y), other.row(y * other.size.height / size.height))
    if other.size != size || other.layout != layout {
      for x in 0..<size.width {
        own[x] = layout.written(other.layout.read(source[x * other.size.width / size.width]))
      }
    } else if own != source {
      own.update(from: source, count: size.width)
    }
  }
}
