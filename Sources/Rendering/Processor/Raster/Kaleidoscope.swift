import PhaseloopBase
import PhaseloopPainting
import PhaseloopTile

/// Repeats one wedge of a picture eight times around the middle. Its mirrors lie along the rows, the columns and the
/// diagonals, so pixels are only copied, and lines stay sharp.
struct Kaleidoscope {
  /// The picture to fold is drawn here.
  let source: FrameBuffer

  init(size: PixelSize) { source = FrameBuffer(size: size) }

  func fill(_ tile: Tile, foldingAt fold: SIMD2<Float>) {
    let apex = source.size.apex(of: fold)
    let (width, height) = (source.size.width, source.size.height)
    // The wedge runs along the longer side, where there is room for it.
    let (along, across) = width >= height ? (1, width) : (width, 1)
    let wedge = source.start + (apex.y * width + apex.x)
    let pixels = UnsafeMutableRawPointer(tile.pixels).assumingMemoryBound(to: UInt32.self)
    for row in 0..<min(Tile.side, height - tile.y) {
      let down = abs(2 * (tile.y + row) + 1 - height) >> 1
      let (line, count) = (pixels + row * Tile.side, min(Tile.side, width - tile.x))
      @inline(__always) func right(_ column: Int) -> Int { abs(2 &* (tile.x &+ column) &+ 1 &- width) >> 1 }
      let (first, last) = (right(0), right(count - 1))
      // Most of a wide picture is a row of the wedge, as it is or backward.
      if along == 1, min(first, last) >= down, abs(last - first) == count - 1 {
        let source = wedge + down * width + first
        if last > first {
          line.update(from: source, count: count)
        } else {
          for column in 0..<count { line[column] = source[-column] }
        }
        continue
      }
      for column in 0..<count {
        line[column] = wedge[max(right(column), down) &* along &+ min(right(column), down) &* across]
      }
    }
  }
}
