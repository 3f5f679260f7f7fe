import PhaseloopBase
import PhaseloopTile

extension PlacedImage {
  /// Puts the image's pixels in the tile's sources, and says which rows it set.
  func sample(into tile: Tile, pictureSize: PixelSize) -> Range<Int> {
    let box: SIMD4<Int> = box(in: pictureSize)
    let rows: Range<Int> = (box.y - tile.y..<box.w - tile.y).clamped(to: 0..<Tile.side)
    let isAligned: Bool = xAxis == SIMD2(1, 0) && yAxis == SIMD2(0, 1) && origin == origin.rounded(.down)
    let target: UnsafeMutablePointer<UInt32> = UnsafeMutableRawPointer(tile.sources).assumingMemoryBound(
      to: UInt32.self)
    bitmap.pixels.withUnsafeBufferPointer { (pixels: UnsafeBufferPointer<UInt32>) in
      guard let source = pixels.baseAddress else { return }
      for row in rows {
        let line: UnsafeMutablePointer<UInt32> = target + row * Tile.side
        line.update(repeating: 0, count: Tile.side)
        if isAligned {
          copyRow(source, x: tile.x - Int(origin.x), y: tile.y + row - Int(origin.y), into: line)
        } else {
          resampleRow(
            source, from: SIMD2(Float(tile.x) + 0.5, Float(tile.y + row) + 0.5) - origin, into: line)
        }
      }
    }
    return rows
  }

  private func copyRow(
    _ source: UnsafePointer<UInt32>, x: Int, y: Int, into line: UnsafeMutablePointer<UInt32>
  ) {
    let columns: Range<Int> = (x..<x + Tile.side).clamped(to: 0..<bitmap.size.width)
    guard y >= 0, y < bitmap.size.height, !columns.isEmpty else { return }
    (line + columns.lowerBound - x).update(
      from: source + y * bitmap.size.width + columns.lowerBound, count: columns.count)
  }

  private func resampleRow(
    _ source: UnsafePointer<UInt32>, from start: SIMD2<Float>, into line: UnsafeMutablePointer<UInt32>
  ) {
    let determinant: Float = xAxis.x * yAxis.y - xAxis.y * yAxis.x
    let width: Int = bitmap.size.width
    let height: Int = bitmap.size.height
    let step = SIMD2<Float>(yAxis.y, -xAxis.y) / determinant
    let first: SIMD2<Float> = step * start.x + SIMD2(-yAxis.x, xAxis.x) / determinant * start.y + 0.5
    @inline(__always) func pixel(_ x: Int, _ y: Int) -> UInt32 {
      x >= 0 && y >= 0 && x < width && y < height ? source[y * width + x] : 0
    }
    @inline(__always) func between(_ a: UInt32, _ b: UInt32, _ weight: UInt32) -> UInt32 {
      let even: UInt32 = (a & 0xFF_00FF) * (256 - weight) + (b & 0xFF_00FF) * weight
      let odd: UInt32 = (a >> 8 & 0xFF_00FF) * (256 - weight) + (b >> 8 & 0xFF_00FF) * weight
      return even >> 8 & 0xFF_00FF | odd & 0xFF00_FF00
    }
    for column in 0..<Tile.side {
      let point: SIMD2<Float> = first + step * Float(column)
      guard point.x >= 0, point.y >= 0, point.x < Float(width + 1), point.y < Float(height + 1) else {
        continue
      }
      let x = Int(point.x)
      let y = Int(point.y)
      let across = UInt32((point.x - Float(x)) * 256)
      line[column] = between(
        between(pixel(x - 1, y - 1), pixel(x, y - 1), across), between(pixel(x - 1, y), pixel(x, y), across),
        UInt32((point.y - Float(y)) * 256))
    }
  }
}
