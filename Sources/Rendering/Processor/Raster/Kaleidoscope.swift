import PhaseloopBase
import PhaseloopPainting
import PhaseloopTile

/// Repeats one wedge of a picture eight times around the middle. Its mirrors lie along the rows, the columns and the
/// diagonals, so pixels are only copied, and lines stay sharp.
final class Kaleidoscope {
  /// The picture to fold is drawn here.
  let source: FrameBuffer
  /// The wedge's point.
  private var apex: SIMD2<Int> = .zero

  init(size: PixelSize) { source = FrameBuffer(size: size) }

  func place(at fold: SIMD2<Float>) { apex = source.size.apex(of: fold) }

  func fill(_ tile: Tile) {
    let (width, height) = (source.size.width, source.size.height)
    // The wedge runs along the longer side, where there is room for it.
    let (along, across) = width >= height ? (1, width) : (width, 1)
    let wedge = source.start + (apex.y * width + apex.x)
    let pixels = UnsafeMutableRawPointer(tile.pixels).assumingMemoryBound(to: UInt32.self)
    for row in 0..<min(Tile.side, height - tile.y) {
      let down = abs(2 * (tile.y + row) + 1 - height) >> 1
      for column in 0..<min(Tile.side, width - tile.x) {
        let right = abs(2 &* (tile.x &+ column) &+ 1 &- width) >> 1
        pixels[row &* Tile.side &+ column] = wedge[max(right, down) &* along &+ min(right, down) &* across]
      }
    }
  }
}
