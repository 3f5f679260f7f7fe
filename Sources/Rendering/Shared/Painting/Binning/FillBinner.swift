import PhaseloopBase
import PhaseloopTile

/// Cuts a fill's edges at the rows of tiles, and works out the winding number along the top of each row,
/// so that every tile can be filled without looking at the tiles above it.
struct FillBinner {
  /// An edge that is a little off shows less than a thin line does.
  private static let tolerance: Float = 0.2

  /// An edge this near to the picture's left or bottom counts as outside. Most fills end there, and a tile with no
  /// edge in it can hide what is under it.
  private static let hair: Float = 1.0 / 256

  private let item: Int32
  private var firstRow: Int = .max
  private var lastRow: Int = -1

  init(item: Int32) { self.item = item }

  mutating func bin(_ vertices: UnsafeBufferPointer<Vertex>, into bins: inout Bins) {
    let simplifier = Simplifier(vertices: vertices, tolerance: Self.tolerance)
    var first: Int = 0
    var start: Int = 0
    while start < vertices.count, !bins.isFull {
      let end: Int = vertices[start].isGap ? start : simplifier.chordEnd(from: start)
      if !vertices[start].isGap {
        add(from: vertices[start], to: vertices[end == start ? first : end], into: &bins)
      }
      if end == start { first = end + 1 }
      start = max(end, start + 1)
    }
    for row in stride(from: firstRow, through: lastRow, by: 1) {
      var winding: Int32 = 0
      for tile in row * bins.grid.columns..<(row + 1) * bins.grid.columns {
        winding += bins.windingSteps[tile]
        bins.windingSteps[tile] = 0
        if winding != 0 { bins.addCover(toTile: tile, item: item, winding: winding) }
      }
    }
  }

  @inline(__always) private mutating func add(from: Vertex, to: Vertex, into bins: inout Bins) {
    // Most edges stay in one row.
    guard min(from.y, to.y) >= 0, case let row = Int(from.y) >> 6, row == Int(to.y) >> 6, row < bins.grid.rows
    else {
      return addAcrossRows(from: from, to: to, into: &bins)
    }
    file(from: SIMD2(from.x, from.y), to: SIMD2(to.x, to.y), row: row, into: &bins)
  }

  private mutating func addAcrossRows(from: Vertex, to: Vertex, into bins: inout Bins) {
    let isDownward: Bool = to.y > from.y
    let (upper, lower) = isDownward ? (from, to) : (to, from)
    guard lower.y >= 0 else { return }
    let slope = (Double(lower.x) - Double(upper.x)) / (Double(lower.y) - Double(upper.y))
    func point(atY y: Float) -> SIMD2<Float> {
      SIMD2(Float(Double(upper.x) + (Double(y) - Double(upper.y)) * slope), y)
    }
    for row in stride(
      from: Int(max(upper.y, 0)) >> 6, through: min(Int(lower.y) >> 6, bins.grid.rows - 1), by: 1)
    {
      let top = Float(row * Tile.side)
      let bottom = Float((row + 1) * Tile.side)
      let entry: SIMD2<Float> = upper.y < top ? point(atY: top) : SIMD2(upper.x, upper.y)
      let exit: SIMD2<Float> = lower.y > bottom ? point(atY: bottom) : SIMD2(lower.x, lower.y)
      file(from: isDownward ? entry : exit, to: isDownward ? exit : entry, row: row, into: &bins)
      if upper.y < top { cross(at: entry, row: row, step: isDownward ? -1 : 1, into: &bins) }
    }
  }

  /// Right of where an edge crosses the top of a row, the winding number changes by `step`. Within the tile
  /// of the crossing, a level edge says so.
  private mutating func cross(at point: SIMD2<Float>, row: Int, step: Int32, into bins: inout Bins) {
    let next: Int = point.x < Self.hair ? 0 : Int(point.x) >> 6 + 1
    firstRow = min(firstRow, row)
    lastRow = max(lastRow, row)
    if next < bins.grid.columns { bins.windingSteps[row * bins.grid.columns + next] += step }
    guard next > 0 else { return }
    let corner = SIMD2<Float>(Float(next * Tile.side), point.y)
    file(from: step > 0 ? point : corner, to: step > 0 ? corner : point, row: row, into: &bins)
  }

  @inline(__always) private func file(from: SIMD2<Float>, to: SIMD2<Float>, row: Int, into bins: inout Bins) {
    let left: Float = max(min(from.x, to.x), 0)
    let right: Float = min(max(from.x, to.x), Float(bins.grid.columns * Tile.side))
    bins.budget -= 8
    guard left < right, min(from.y, to.y) < Float(bins.grid.size.height) - Self.hair else { return }
    bins.segments.append(Segment(start: from, delta: to - from))
    bins.budget -= 2 * Int(right - left + abs(to.y - from.y))
    for column in Int(left) >> 6...Int(right.nextDown) >> 6 {
      bins.add(segment: bins.segments.count - 1, toTile: row * bins.grid.columns + column, item: item)
    }
  }
}
