import PhaseloopCLanes
import PhaseloopTile

extension VectorKernel {
  package func blendDots(_ dots: UnsafePointer<Segment>, count: Int, brush: Brush, in tile: Tile) {
    Mixer.specialized(for: brush, DotLoop(dots: dots, count: count, tile: tile))
  }
}

/// Each dot is blended as soon as it is measured, so those that overlap blend with each other.
private struct DotLoop: MixingLoop {
  let dots: UnsafePointer<Segment>
  let count: Int
  let tile: Tile

  @inline(__always) func run(_ mixer: Mixer) {
    for index in 0..<count {
      let dot = dots[index]
      let corner = SIMD2(Float(tile.x) + 0.5, Float(tile.y) + 0.5) - dot.start
      let top = max(Int(dot.box.y) - tile.y, 0)
      let bottom = min(Int(dot.box.w) - tile.y, Tile.side)
      for column in max(Int(dot.box.x) - tile.x, 0) >> 3..<(min(Int(dot.box.z) - tile.x, Tile.side) + 7) >> 3
      {
        let x = lanes_counting_from(corner.x + Float(column * 8))
        for row in top..<bottom {
          let y = corner.y + Float(row)
          let cover = (dot.delta.x - lanes_sqrt(x * x + y * y)).clampedToUnit * dot.delta.y
          mixer.mix(
            Lanes(repeating: dot.color), strength: mixer.strength(of: cover), at: row * Tile.columns + column,
            in: tile)
        }
      }
    }
  }
}
