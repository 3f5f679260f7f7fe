import PhaseloopCLanes
import PhaseloopTile

// A stroke is every pixel within reach of a segment. Keeping the least distance gives round caps and joins
// for nothing, and blends a line only once where it crosses itself.
extension VectorKernel {
  package func measureDistances(to segments: UnsafePointer<Segment>, count: Int, brush: Brush, in tile: Tile)
  {
    guard !brush.isRibbon else { return measureRibbon(segments, count: count, brush: brush, in: tile) }
    for index in 0..<count {
      if brush.usesSources {
        visit(
          segments[index], reach: brush.reach, in: tile,
          with: Nearest(segment: segments[index], keepsColor: true, tile: tile))
      } else {
        visit(
          segments[index], reach: brush.reach, in: tile,
          with: Nearest(segment: segments[index], keepsColor: false, tile: tile))
      }
    }
  }

  /// Shows a gauge the pixels that can be nearest to a segment.
  @inline(__always) func visit(_ segment: Segment, reach: Float, in tile: Tile, with gauge: some Gauge) {
    let left: Int = max(Int(segment.box.x) - tile.x, 0)
    let right: Int = min(Int(segment.box.z) - tile.x, Tile.side)
    let top: Int = max(Int(segment.box.y) - tile.y, 0)
    let bottom: Int = min(Int(segment.box.w) - tile.y, Tile.side)
    // The centre of the tile's first pixel, seen from the segment's start.
    let corner = SIMD2<Float>(Float(tile.x) + 0.5, Float(tile.y) + 0.5) - segment.start
    var tops: Lanes = .zero
    var bottoms: Lanes = .zero
    let isLarge: Bool = right - left > 8 && bottom - top > 8
    if isLarge { (tops, bottoms) = rowsNear(segment, reach: reach, corner: corner) }

    let stepAlong: Float = segment.delta.y * segment.inverseSquaredLength
    for column in left >> 3..<(right + 7) >> 3 {
      let first: Int = isLarge ? max(top, Int(tops[column])) : top
      let end: Int = isLarge ? min(bottom, Int(bottoms[column])) : bottom
      guard first < end else { continue }
      tile.touchedRows[column] |=
        (UInt64.max &>> UInt64(truncatingIfNeeded: 64 - end + first)) &<< UInt64(truncatingIfNeeded: first)
      let x: Floats = lanes_counting_from(corner.x + Float(column * 8))
      let alongX: Floats = x * (segment.delta.x * segment.inverseSquaredLength)
      var y = Floats(repeating: corner.y + Float(first))
      var alongLine: Floats = alongX + y * stepAlong
      for row in first..<end {
        gauge.measure(x: x, y: y, along: alongLine, at: row * Tile.columns + column)
        y += 1
        alongLine += stepAlong
      }
    }
  }

  /// For each column of vectors, the rows that meet the slanted rectangle around a segment.
  /// It keeps a long diagonal or a very wide line from costing its whole bounding box.
  @inline(__always) private func rowsNear(_ segment: Segment, reach: Float, corner: SIMD2<Float>) -> (
    Lanes, Lanes
  ) {
    let middles: Floats = lanes_counting_from((corner.x + 3.5) / 8) * 8
    var top: Floats = .zero
    var bottom = Floats(repeating: Float(Tile.side))
    /// Keeps the rows where `axis` · (x, y) can lie within `half` of `centre`.
    @inline(__always) func keep(_ axis: SIMD2<Float>, centre: Float, half: Float) {
      guard abs(axis.y) > 1e-3 else { return }
      let inverse: Float = 1 / axis.y
      let row: Floats = (centre - middles * axis.x) * inverse - corner.y
      let spread: Float = (half + 3.5 * abs(axis.x)) * abs(inverse) + 0.01
      top = lanes_max(top, row - spread + 1)
      bottom = lanes_min(bottom, row + spread + 1)
    }
    let direction: SIMD2<Float> = segment.delta * segment.inverseSquaredLength.squareRoot()
    let end: Float = direction.x * segment.delta.x + direction.y * segment.delta.y + segment.overhang.y
    keep(SIMD2(-direction.y, direction.x), centre: 0, half: reach)
    keep(direction, centre: (end - segment.overhang.x) / 2, half: (end + segment.overhang.x) / 2)
    return (lanes_truncate(lanes_min(top, Floats(repeating: 64))), lanes_truncate(lanes_max(bottom, .zero)))
  }

  package func blendStroke(_ brush: Brush, in tile: Tile) {
    guard !brush.isRibbon else { return blendRibbon(brush, in: tile) }
    Mixer.specialized(for: brush, StrokeLoop(reach: brush.reach, isRibbon: false, tile: tile))
  }
}

/// What notes how eight pixels lie to a segment. A closure could not be made to inline.
protocol Gauge {
  /// `x` and `y` count from the segment's start, and `along` runs from 0 there to 1 at its end.
  func measure(x: Floats, y: Floats, along: Floats, at index: Int)
}

private struct Nearest: Gauge {
  let segment: Segment
  let keepsColor: Bool
  let tile: Tile

  @inline(__always) func measure(x: Floats, y: Floats, along: Floats, at index: Int) {
    let distance = segment.squaredDistance(x: x, y: y, from: along.clampedToUnit)
    if keepsColor {
      tile.sources[index] = lanes_where_less(
        distance, tile.distances[index], Lanes(repeating: segment.color), tile.sources[index])
    }
    tile.distances[index] = lanes_min(distance, tile.distances[index])
  }
}

extension Segment {
  @inline(__always) func squaredDistance(x: Floats, y: Floats, from along: Floats) -> Floats {
    let awayX = x - along * delta.x
    let awayY = y - along * delta.y
    return awayX * awayX + awayY * awayY
  }
}

struct StrokeLoop: MixingLoop {
  let reach: Float
  let isRibbon: Bool
  let tile: Tile

  @inline(__always) func run(_ mixer: Mixer) {
    let whole = mixer.strength(of: Floats(repeating: 1))
    for column in 0..<Tile.columns {
      var rows = tile.touchedRows[column]
      tile.touchedRows[column] = 0
      while rows != 0 {
        let index = rows.trailingZeroBitCount * Tile.columns + column
        rows &= rows - 1
        if isRibbon, lanes_any(tile.crossed[index]) {
          mixer.mix(tile.ribbonColor(at: index), strength: whole, at: index, in: tile)
          tile.crossed[index] = .zero
        } else {
          let cover = isRibbon ? 0 - tile.distances[index] : reach - lanes_sqrt(tile.distances[index])
          mixer.mix(
            tile.sources[index], strength: mixer.strength(of: cover.clampedToUnit), at: index, in: tile)
        }
        tile.distances[index] = Floats(repeating: Tile.far)
        if isRibbon { tile.areas[index] = .zero }
      }
    }
  }
}
