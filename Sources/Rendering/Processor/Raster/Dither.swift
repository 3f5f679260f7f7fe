import PhaseloopBase
import PhaseloopCLanes
import PhaseloopPainting
import PhaseloopTile

/// An 8×8 ordered dither. Gradients and halos go down to 8 bits through it, so that they show no bands.
struct Dither {
  /// One vector for each row of a tile: thresholds of 2...254, in both halves of each lane.
  let thresholds: Buffer<Lanes> = Buffer(count: Tile.side)

  init() {
    for y in 0..<Tile.side {
      for x in 0..<8 {
        let rank: Int = (0..<3).reduce(0) { (rank: Int, bit: Int) in
          rank << 2 | ((x ^ y) >> bit & 1) << 1 | y >> bit & 1
        }
        thresholds[y][x] = UInt32(rank * 4 + 2) * 0x1_0001
      }
    }
  }

  /// Eight pixels of row `y`, from the halves that `PixelFormat.levels` gives.
  @inline(__always) func pixels(even: Lanes, odd: Lanes, y: Int) -> Lanes {
    let threshold: Lanes = thresholds[y & 7]
    return halves_down8(halves_add_clamped(even, threshold)) | halves_add_clamped(odd, threshold)
      & 0xFF00_FF00
  }

  /// Eight pixels of row `y`, all of one colour.
  @inline(__always) func pixels(of color: Color, in format: PixelFormat, y: Int) -> Lanes {
    let (even, odd) = format.levels(of: color)
    return pixels(even: Lanes(repeating: even), odd: Lanes(repeating: odd), y: y)
  }
}
