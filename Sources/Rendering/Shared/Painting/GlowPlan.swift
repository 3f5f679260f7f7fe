import PhaseloopBase
import PhaseloopTile

/// The grids and blurs of the glow at one size of picture, for either renderer.
package struct GlowPlan {
  /// Fine cells along the side of a coarse one.
  package static let coarseness: Int = 4
  package static let widestBlur: Int = 21

  /// Pixels along the side of a fine cell.
  package let cellSize: Int
  /// In fine cells. It covers whole tiles.
  package let cells: PixelSize
  package let tightWeights: [Float]
  package let wideWeights: [Float]

  package init(for size: PixelSize) {
    let grid = TileGrid(size: size)
    cellSize = [16, 8, 4].first { Double($0) <= size.unit * 5.4 } ?? 2
    cells = PixelSize(width: grid.columns * Tile.side / cellSize, height: grid.rows * Tile.side / cellSize)
    tightWeights = Self.bell(sigma: 5 * size.unit / Double(cellSize))
    wideWeights = Self.bell(sigma: 36 * size.unit / Double(cellSize * Self.coarseness))
  }

  /// A Gaussian that ends at exactly zero, less the blur that shrinking and stretching add by themselves.
  private static func bell(sigma: Double) -> [Float] {
    let variance: Double = max(sigma * sigma - 0.25, 0.05)
    let radius: Int = min(Int(3 * variance.squareRoot()), widestBlur)
    func height(_ x: Int) -> Double { exp(-Double(x * x) / (2 * variance)) }
    let weights: [Double] = (-radius...radius).map { height($0) - height(radius + 1) }
    let total: Double = weights.reduce(0, +)
    return weights.map { Float($0 / total) }
  }
}
