import PhaseloopCLanes
import PhaseloopTile

extension VectorKernel {
  package func addTrail(_ trail: TileTrail, to tile: Tile, over base: Swatch) -> Bool {
    let fade = Pixels(level: Lanes(repeating: trail.fade))
    var remains: Lanes = .zero
    for row in 0..<Tile.side {
      for column in 0..<Tile.columns {
        let index = row * Tile.columns + column
        let fresh = Pixels(packed: bytes_subtract_clamped(tile.pixels[index], base[row, column]))
        let faded = Pixels(even: trail.levels[2 * index], odd: trail.levels[2 * index + 1]) - fade
        tile.pixels[index] = bytes_add_clamped(tile.pixels[index], (faded - fresh).packed())
        let light = fresh.lighter(faded)
        if trail.isStamp {
          trail.levels[2 * index] = light.even
          trail.levels[2 * index + 1] = light.odd
        }
        remains |= light.even | light.odd
      }
    }
    return lanes_any(remains)
  }
}
