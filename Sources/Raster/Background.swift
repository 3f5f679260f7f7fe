import Drawing
import Tile

/// The gradient behind everything, dithered, as one vector for each row of the picture.
struct Background {
  /// An 8×8 ordered dither: thresholds of 2...254, in both halves of each lane.
  let dither: Buffer<Lanes> = Buffer(count: 8)
  private let rows: Buffer<Lanes>
  private let height: Int
  private var gradient: Gradient?

  init(grid: TileGrid) {
    rows = Buffer(count: grid.rows * Tile.side)
    height = grid.size.height
    for y in 0..<8 {
      for x in 0..<8 {
        let rank: Int = (0..<3).reduce(0) { (rank: Int, bit: Int) in
          rank << 2 | ((x ^ y) >> bit & 1) << 1 | y >> bit & 1
        }
        dither[y][x] = UInt32(rank * 4 + 2) * 0x1_0001
      }
    }
  }

  func swatch(for tile: Tile) -> Swatch { Swatch(rows: rows.start + tile.y) }

  mutating func update(to gradient: Gradient, format: PixelFormat) {
    guard gradient != self.gradient, format != .transparent else { return }
    self.gradient = gradient
    for y in 0..<rows.count {
      let color: Color = gradient.top.mixed(with: gradient.bottom, min(1, (Float(y) + 0.5) / Float(height)))
      var row: Lanes = Lanes(repeating: 0xFF00_0000)
      for channel in 0..<3 {
        let level: UInt32 = UInt32(color.rgba[channel] * color.alpha * 0xFF00 + 0.5)
        row |=
          (((dither[y & 7] & 0xFFFF) &+ level) &>> 8)
          &<< UInt32(8 * (format == .bgra ? 2 - channel : channel))
      }
      rows[y] = row
    }
  }
}
