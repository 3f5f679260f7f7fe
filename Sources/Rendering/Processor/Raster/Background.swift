import PhaseloopBase
import PhaseloopPainting
import PhaseloopTile

/// The gradient behind everything, as one vector for each row of the picture.
struct Background {
  let dither: Dither = Dither()
  private let rows: Buffer<Lanes>
  private let height: Int
  private var gradient: Gradient?

  init(grid: TileGrid) {
    rows = Buffer(count: grid.rows * Tile.side)
    height = grid.size.height
  }

  func swatch(for tile: Tile) -> Swatch { Swatch(rows: rows.start + tile.y) }

  mutating func update(to gradient: Gradient, format: PixelFormat) {
    guard gradient != self.gradient, format != .transparent else { return }
    self.gradient = gradient
    for y in 0..<rows.count {
      let color: Color = gradient.top.mixed(with: gradient.bottom, min(1, (Float(y) + 0.5) / Float(height)))
      rows[y] = dither.pixels(of: color, in: format, y: y) | 0xFF00_0000
    }
  }
}
