import CLanes
import Tile

// A fill's cover is the signed area under its edges. Each edge notes how it changes the cover from one row
// to the next, and the sum then runs down the tile, eight columns at a time.
extension VectorKernel {
  package func measureAreas(under edges: UnsafePointer<Segment>, count: Int, in tile: Tile) {
    let side: Float = Float(Tile.side)
    for index in 0..<count where abs(edges[index].delta.x) > 1e-6 {
      let edge: Segment = edges[index]
      let start: SIMD2<Float> = edge.start - SIMD2(Float(tile.x), Float(tile.y))
      let slope: Float = edge.delta.y / edge.delta.x
      let right: Float = min(max(start.x, start.x + edge.delta.x), side)
      var x: Float = max(min(start.x, start.x + edge.delta.x), 0)
      let sign: Float = edge.delta.x > 0 ? 1 : -1
      var entry: Float = min(max(start.y + (x - start.x) * slope, 0), side)
      var column: Int = Int(x)
      while x < right {
        let next: Float = min(Float(column + 1), right)
        let exit: Float = min(max(start.y + (next - start.x) * slope, 0), side)
        addSliver(
          column: column, width: (next - x) * sign, top: min(entry, exit),
          bottom: max(entry, exit), in: tile)
        (x, entry, column) = (next, exit, column + 1)
      }
    }
  }

  /// Adds the part of an edge that lies within one column of pixels.
  @inline(__always) private func addSliver(
    column: Int, width: Float, top: Float, bottom: Float, in tile: Tile
  ) {
    let areas: UnsafeMutablePointer<Float> =
      UnsafeMutableRawPointer(tile.areas).assumingMemoryBound(to: Float.self) + column
    let (first, last): (Int, Int) = (Int(top), Int(bottom))
    tile.touchedRows[column >> 3] |=
      1 &<< UInt64(truncatingIfNeeded: min(first, 63)) | 1 &<< UInt64(truncatingIfNeeded: min(last + 1, 63))
    guard first < last else {
      let below: Float = width * ((top + bottom) / 2 - Float(first))
      areas[first * Tile.side] += width - below
      areas[(first + 1) * Tile.side] += below
      return
    }
    let widthPerRow: Float = width / (bottom - top)
    for row in first...last {
      let (from, to): (Float, Float) = (max(top, Float(row)), min(bottom, Float(row + 1)))
      let share: Float = (to - from) * widthPerRow
      let below: Float = share * ((from + to) / 2 - Float(row))
      areas[row * Tile.side] += share - below
      areas[(row + 1) * Tile.side] += below
    }
  }

  package func blendFill(_ brush: Brush, winding: Int, sources: Swatch, in tile: Tile) {
    let flat: Pixels = Pixels(packed: Lanes(repeating: brush.color))
    for column in 0..<Tile.columns {
      let touched: UInt64 = tile.touchedRows[column]
      tile.touchedRows[column] = 0
      var cover: Floats = Floats(repeating: Float(winding))
      for row in (winding == 0 ? touched.trailingZeroBitCount : 0)..<Tile.side {
        let index: Int = row * Tile.columns + column
        cover += tile.areas[index]
        tile.areas[index] = .zero
        let level: Lanes = lanes_truncate(lanes_abs(cover).clampedToUnit * (brush.alpha * 65535))
        if lanes_any(level & 0xFFC0) {
          let color: Pixels = brush.usesSources ? Pixels(packed: sources[row, column]) : flat
          let (under, strength): (Pixels, Pixels) = (Pixels(packed: tile.pixels[index]), Pixels(level: level))
          tile.pixels[index] =
            (brush.erases ? under - under * strength : under.blending(color * strength, brush.blend)).packed()
        } else if touched &>> UInt64(truncatingIfNeeded: row) <= 1 {
          break
        }
      }
    }
  }
}
