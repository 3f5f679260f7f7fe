import PhaseloopCLanes
import PhaseloopTile

// A ribbon is a stroke that knows its own order. Each pixel follows the nearest segment of the part that is passing over
// it, and keeps in `areas` how far along that lies. When a much later part arrives, the earlier one is put under it.
// Here `distances` count from the ribbon's edge, and are negative inside.
extension VectorKernel {
  @inline(never) func measureRibbon(
    _ segments: UnsafePointer<Segment>, count: Int, brush: Brush, in tile: Tile
  ) {
    for index in 0..<count {
      var gauge = RibbonGauge(segments[index], reach: brush.reach, tile: tile)
      let reach = gauge.reach + max(0, gauge.growth)
      // Most segments are so nearly even that the lean would move their edge by under a fiftieth of a pixel.
      if gauge.growth * gauge.growth * segments[index].inverseSquaredLength * reach < 0.04 {
        gauge.leans = false
        visit(segments[index], reach: reach, in: tile, with: gauge)
      } else {
        visit(segments[index], reach: reach, in: tile, with: gauge)
      }
    }
  }

  @inline(never) func blendRibbon(_ brush: Brush, in tile: Tile) {
    Mixer.specialized(for: brush, StrokeLoop(reach: brush.reach, isRibbon: true, tile: tile))
  }
}

private struct RibbonGauge: Gauge {
  let segment: Segment
  let tile: Tile
  /// At its start, and what that gains by its end.
  let reach: Float
  let growth: Float
  /// Where it is a constant, the loop has no choice in it.
  var leans: Bool = true
  private let length: Float
  /// On a cone, the edge is nearest a little toward the wider end. This is how far, for each pixel to the side.
  private let lean: Float

  @inline(__always) init(_ segment: Segment, reach whole: Float, tile: Tile) {
    self.segment = segment
    self.tile = tile
    reach = Float(segment.girths.x) * (whole / 65535)
    growth = Float(segment.girths.y) * (whole / 65535) - reach
    let squaredLength = segment.delta.x * segment.delta.x + segment.delta.y * segment.delta.y
    length = squaredLength.squareRoot()
    lean = growth * segment.inverseSquaredLength / max(squaredLength - growth * growth, 1e-6).squareRoot()
  }

  @inline(__always) func measure(x: Floats, y: Floats, along: Floats, at index: Int) {
    let share = (leans ? along + lanes_abs(x * segment.delta.y - y * segment.delta.x) * lean : along)
      .clampedToUnit
    let distance = lanes_sqrt(segment.squaredDistance(x: x, y: y, from: share)) - (reach + share * growth)
    let position = segment.along + share * length
    var least = tile.distances[index]
    let isCrossing =
      lanes_less(lanes_max(distance, least), .zero) & lanes_less(tile.areas[index] + 2.5 * reach, position)
    if lanes_any(isCrossing) {
      tile.crossed[index] = tile.ribbonColor(at: index) & isCrossing | tile.crossed[index] & ~isCrossing
      least = lanes_choose(isCrossing, Floats(repeating: Tile.far), least)
    }
    tile.sources[index] = lanes_where_less(
      distance, least, Lanes(repeating: segment.color), tile.sources[index])
    tile.areas[index] = lanes_choose(lanes_less(distance, least), position, tile.areas[index])
    tile.distances[index] = lanes_min(distance, least)
  }
}

extension Tile {
  /// The latest part over the earlier ones. Together they are only as opaque as the stronger, so they blend once.
  @inline(__always) func ribbonColor(at index: Int) -> Lanes {
    let cover = (0 - distances[index]).clampedToUnit
    let later = Pixels(packed: sources[index]) * Pixels(level: lanes_truncate(cover * 65535))
    let earlier = Pixels(packed: crossed[index])
    let opacity = lanes_max(lanes_float(lanes_down(earlier.odd, 16)), Floats(repeating: 1))
    let left = (1 - lanes_float(lanes_down(later.odd, 16)) / opacity).clampedToUnit
    return (later + earlier * Pixels(level: lanes_truncate(left * 65535))).packed()
  }
}
