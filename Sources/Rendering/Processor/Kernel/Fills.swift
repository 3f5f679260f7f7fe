import PhaseloopCLanes
import PhaseloopTile

// A fill's cover is the signed area under its edges. Each edge notes how it changes the cover from one row
// to the next, and the sum then runs down the tile. Both go eight columns at a time.
extension VectorKernel {
  /// A level edge is given this height, so that it can be shared among rows like any other.
  @inline(__always) private static var leastHeight: Float { 1 / 512 }

  package func measureAreas(under edges: UnsafePointer<Segment>, count: Int, in tile: Tile) {
    let side = Float(Tile.side)
    for index in 0..<count where abs(edges[index].delta.x) > 1e-6 {
      let edge: Segment = edges[index]
      let start: SIMD2<Float> = edge.start - SIMD2(Float(tile.x), Float(tile.y))
      let slope: Float = edge.delta.y / edge.delta.x
      let sign: Float = edge.delta.x > 0 ? 1 : -1
      let left: Float = max(min(start.x, start.x + edge.delta.x), 0)
      let right: Float = min(max(start.x, start.x + edge.delta.x), side)
      guard left < right else { continue }
      @inline(__always) func onEdge(_ x: Floats) -> (x: Floats, y: Floats) {
        let x: Floats = lanes_min(lanes_max(x, Floats(repeating: left)), Floats(repeating: right))
        return (x, lanes_min(lanes_max(start.y + (x - start.x) * slope, .zero), Floats(repeating: side)))
      }
      for column in Int(left) >> 3..<(Int(right.nextDown) >> 3) + 1 {
        let pixels: Floats = lanes_counting_from(Float(column * 8))
        let entry: (x: Floats, y: Floats) = onEdge(pixels)
        let exit: (x: Floats, y: Floats) = onEdge(pixels + 1)
        addSlivers(column: column, widths: (exit.x - entry.x) * sign, entry: entry.y, exit: exit.y, in: tile)
      }
    }
  }

  /// Adds the parts of an edge that lie within eight columns of pixels, given the heights at their two sides.
  @inline(__always) private func addSlivers(
    column: Int, widths: Floats, entry: Floats, exit: Floats, in tile: Tile
  ) {
    let top: Floats = lanes_min(entry, exit)
    let bottom: Floats = lanes_max(lanes_max(entry, exit), top + Self.leastHeight)
    let first = Int(min(top[0], top[7]))
    let last = Int(max(bottom[0], bottom[7]))
    let above = UInt64(truncatingIfNeeded: min(first, 63))
    let below = UInt64(truncatingIfNeeded: 63 - min(last + 1, 63))
    tile.touchedRows[column] |=
      (UInt64.max &<< above) & (UInt64.max &>> below) | 1 &<< UInt64(truncatingIfNeeded: min(last + 1, 63))
    let widthPerRow: Floats = widths / (bottom - top)
    var fromAbove: Floats = .zero
    for row in first..<last + 1 {
      let from: Floats = (top - Float(row)).clampedToUnit
      let to: Floats = (bottom - Float(row)).clampedToUnit
      let share: Floats = (to - from) * widthPerRow
      let below: Floats = share * (from + to) * 0.5
      tile.areas[row * Tile.columns + column] += share - below + fromAbove
      fromAbove = below
    }
    tile.areas[(last + 1) * Tile.columns + column] += fromAbove
  }

  package func blendFill(_ brush: Brush, winding: Int, sources: Swatch, in tile: Tile) {
    let loop = FillLoop(
      winding: winding, sources: sources, color: brush.color, isOpaque: brush.transparency == 0, tile: tile)
    Mixer.specialized(for: brush, loop)
  }
}

private struct FillLoop: MixingLoop {
  let winding: Int
  let sources: Swatch
  let color: UInt32
  let isOpaque: Bool
  let tile: Tile

  @inline(__always) func run(_ mixer: Mixer) {
    for column in 0..<Tile.columns {
      let touched = tile.touchedRows[column]
      guard touched != 0 || winding != 0 else { continue }
      tile.touchedRows[column] = 0
      var cover = Floats(repeating: Float(winding))
      var row = 0
      // The cover stays the same from the last of some rows that an edge has touched to the next such row.
      while row < Tile.side {
        let end = row + (~(touched >> UInt64(row))).trailingZeroBitCount
        while row < min(end, Tile.side) {
          let index = row * Tile.columns + column
          cover += tile.areas[index]
          tile.areas[index] = .zero
          // Less than a thousandth is only what rounding left of the edges above.
          let share = (lanes_abs(cover) * 1.002 - 0.001).clampedToUnit
          mixer.mix(sources[row, column], strength: mixer.strength(of: share), at: index, in: tile)
          row += 1
        }
        let next = min(row + (touched >> UInt64(row)).trailingZeroBitCount, Tile.side)
        blend(rows: row..<next, column: column, share: lanes_abs(cover).clampedToUnit, with: mixer)
        row = next
      }
    }
  }

  @inline(__always) private func blend(rows: Range<Int>, column: Int, share: Floats, with mixer: Mixer) {
    guard lanes_any(lanes_truncate(share * 1024)) else { return }
    if isOpaque, !lanes_any(lanes_truncate((1 - share) * 1024)) {
      for row in rows {
        tile.pixels[row * Tile.columns + column] =
          mixer.usesSources ? sources[row, column] : Lanes(repeating: color)
      }
      return
    }
    let strength = mixer.strength(of: share)
    for row in rows {
      mixer.mix(sources[row, column], strength: strength, at: row * Tile.columns + column, in: tile)
    }
  }
}
