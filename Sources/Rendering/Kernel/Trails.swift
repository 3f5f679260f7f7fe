import PhaseloopCLanes
import PhaseloopTile

extension VectorKernel {
  package func gatherLight(in tile: Tile, over base: Swatch, trail: TileTrail?, into lit: LitTile) -> Bool {
    let fade = Pixels(level: Lanes(repeating: trail?.fade ?? 0))
    var remains: Lanes = .zero
    for row in 0..<Tile.side {
      for column in 0..<Tile.columns {
        let index: Int = row * Tile.columns + column
        var packed: Lanes = tile.pixels[index]
        var light = Pixels(packed: packed) - Pixels(packed: base[row, column])
        if let trail {
          let faded = Pixels(even: trail.levels[2 * index], odd: trail.levels[2 * index + 1]) - fade
          packed = (Pixels(packed: packed) + (faded - light)).packed()
          light = light.lighter(faded)
          if trail.isStamp {
            trail.levels[2 * index] = light.even
            trail.levels[2 * index + 1] = light.odd
          }
          remains |= light.even | light.odd
        }
        lit.pixels[index] = packed
        lit.heat[index] = lanes_narrow(lanes_down(light.brightest, 8))
        tile.sources[index] = halves_down8(light.even) | light.odd & 0xFF00_FF00
      }
    }
    return lanes_any(remains)
  }
}
