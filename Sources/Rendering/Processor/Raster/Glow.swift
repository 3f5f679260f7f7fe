import PhaseloopBase
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopTile

/// The halo around the light in a picture: a tight blur on a grid of cells about 270 high, and a wide one
/// on a grid four times as coarse.
final class Glow: ParallelWork {
  /// Three planes of floats with a dark margin, so that a blur can read past the edges.
  private struct Grid {
    static let margin: Int = GlowPlan.widestBlur + 3
    let width: Int
    let height: Int
    let planes: Planes
    private let memory: Buffer<Float>

    init(width: Int, height: Int, marginRows: Int = margin) {
      self.width = width
      self.height = height
      let rowStep: Int = (width + 31) / 32 * 32 + 2 * Self.margin
      let planeStep: Int = rowStep * (height + 2 * marginRows)
      memory = Buffer(count: 3 * planeStep)
      planes = Planes(start: memory.start, rowStep: rowStep, planeStep: planeStep).moved(
        x: Self.margin, y: marginRows)
    }

    func row(_ y: Int, plane: Int) -> UnsafeMutablePointer<Float> {
      planes.start + plane * planes.planeStep + y * planes.rowStep
    }
  }

  private static let coarseness: Int = GlowPlan.coarseness
  private static let rowsPerPiece: Int = 8

  private let kernel: any TileKernel = chosenKernel.kernel
  private let plan: GlowPlan
  private let fine: Grid
  private let coarse: Grid
  /// The wide blur, with the coarse grid's rows and the fine grid's columns.
  private let wide: Grid
  /// Two rows for each thread to blur in.
  private let scratch: [Grid]
  private let halo: Buffer<UInt32>
  private let haloRowStep: Int
  private var strength: Float = 0
  private var isShaping: Bool = false

  init(grid: TileGrid, threadCount: Int) {
    plan = GlowPlan(for: grid.size)
    let (width, height) = (plan.cells.width, plan.cells.height)
    fine = Grid(width: width, height: height)
    coarse = Grid(width: width / Self.coarseness, height: height / Self.coarseness)
    wide = Grid(width: width, height: coarse.height + 2, marginRows: 0)
    scratch = (0..<threadCount).map { _ in Grid(width: width, height: 2, marginRows: 0) }
    haloRowStep = width + 24
    halo = Buffer(count: 2 * haloRowStep * (height + 2))
  }

  private var cellSize: Int { plan.cellSize }

  /// Takes in the light that a tile has gained over `base`.
  func collect(from tile: Tile, over base: Swatch) {
    kernel.shrinkLight(
      in: tile, over: base, cellSize: cellSize,
      into: fine.planes.moved(x: tile.x / cellSize, y: tile.y / cellSize))
    let size: Int = cellSize * Self.coarseness
    let step: Int = fine.planes.rowStep
    for plane in 0..<3 {
      for y in tile.y / size..<(tile.y + Tile.side) / size {
        let cells: UnsafeMutablePointer<Float> = fine.row(y * Self.coarseness, plane: plane)
        let result: UnsafeMutablePointer<Float> = coarse.row(y, plane: plane)
        for x in tile.x / size..<(tile.x + Tile.side) / size {
          var sum: SIMD4<Float> = .zero
          for row in 0..<Self.coarseness {
            sum += UnsafeRawPointer(cells + row * step + x * 4).load(as: SIMD4<Float>.self)
          }
          result[x] = (sum.x + sum.y + sum.z + sum.w) / 16
        }
      }
    }
  }

  /// Notes that a tile has gone dark.
  func clear(_ tile: Tile) { collect(from: tile, over: Swatch(tile: tile.pixels)) }

  func spread(strength: Float, pool: WorkerPool) {
    self.strength = strength
    isShaping = false
    pool.run(self, pieces: (wide.height + Self.rowsPerPiece - 1) / Self.rowsPerPiece, moreFollows: true)
    isShaping = true
    pool.run(self, pieces: (fine.height + Self.rowsPerPiece - 1) / Self.rowsPerPiece, moreFollows: true)
  }

  func cells(for tile: Tile) -> HaloCells { cells(x: tile.x / cellSize, y: tile.y / cellSize) }

  func perform(piece: Int, worker: Int) {
    let top = piece * Self.rowsPerPiece
    for y in top..<min(top + Self.rowsPerPiece, isShaping ? fine.height : wide.height) {
      if isShaping { shapeRow(y, scratch: scratch[worker]) } else { widenRow(y, scratch: scratch[worker]) }
    }
  }

  /// The wide grid has one row more than the coarse one at the top and at the bottom.
  private func widenRow(_ y: Int, scratch: Grid) {
    blurRow(y - 1, of: coarse, weights: plan.wideWeights, scratch: scratch)
    for plane in 0..<3 {
      let blurred: UnsafeMutablePointer<Float> = scratch.row(1, plane: plane)
      let result = UnsafeMutableRawPointer(wide.row(y, plane: plane))
      blurred[-1] = blurred[0]
      blurred[coarse.width] = blurred[coarse.width - 1]
      for x in 0..<coarse.width {
        let sides = SIMD4<Float>(blurred[x - 1], blurred[x - 1], blurred[x + 1], blurred[x + 1])
        result.storeBytes(
          of: blurred[x] + (sides - blurred[x]) * SIMD4(0.375, 0.125, 0.125, 0.375), toByteOffset: x * 16,
          as: SIMD4<Float>.self)
      }
    }
  }

  private func shapeRow(_ y: Int, scratch: Grid) {
    blurRow(y, of: fine, weights: plan.tightWeights, scratch: scratch)
    let position: Float = (Float(y) + 0.5) / Float(Self.coarseness) + 0.5
    let row: HaloCells = cells(x: 0, y: y)
    kernel.shapeHalo(
      tight: scratch.planes.moved(x: 0, y: 1), wide: wide.planes.moved(x: 0, y: Int(position)),
      wideMix: position - Float(Int(position)), glow: strength, into: row, count: fine.width)
    repeatEdges(of: row.even, y: y)
    repeatEdges(of: row.odd, y: y)
  }

  /// Stretching reads one cell beyond the picture on every side.
  private func repeatEdges(of row: UnsafeMutablePointer<UInt32>, y: Int) {
    row[-1] = row[0]
    row[fine.width] = row[fine.width - 1]
    if y == 0 { (row - 1 - haloRowStep).update(from: row - 1, count: fine.width + 2) }
    if y == fine.height - 1 { (row - 1 + haloRowStep).update(from: row - 1, count: fine.width + 2) }
  }

  /// Blurs down into the first row of `scratch`, and from there across into the second.
  private func blurRow(_ y: Int, of grid: Grid, weights: [Float], scratch: Grid) {
    weights.withUnsafeBufferPointer { (weights: UnsafeBufferPointer<Float>) in
      let radius: Int = weights.count / 2
      for plane in 0..<3 {
        let between: UnsafeMutablePointer<Float> = scratch.row(0, plane: plane)
        kernel.convolve(
          grid.row(y - radius, plane: plane), step: grid.planes.rowStep, weights: weights, into: between,
          count: grid.width)
        (between + grid.width).update(repeating: 0, count: Grid.margin)
        kernel.convolve(
          between - radius, step: 1, weights: weights, into: scratch.row(1, plane: plane), count: grid.width)
      }
    }
  }

  private func cells(x: Int, y: Int) -> HaloCells {
    let even: UnsafeMutablePointer<UInt32> = halo.start + (y + 1) * haloRowStep + x + 8
    return HaloCells(even: even, odd: even + halo.count / 2, rowStep: haloRowStep, cellSize: cellSize)
  }
}
