import PhaseloopBase
import PhaseloopPosix
import PhaseloopTile

/// The afterimage of a picture that flows. Each step carries it along the field, fades it, and adds what the picture
/// gives off. It has the same number of cells at any picture size, so that it always blurs alike.
/// One thread may use it at a time.
package final class Smoke: ParallelWork, @unchecked Sendable {
  /// Cells along the picture's shorter side.
  private static let fullDetail: Int = 540
  private static let widestShape: Double = 4
  /// Over its life, smoke would fall by e to this power. A small subtraction takes it the rest of the way to nothing.
  private static let decay: Float = 2.2
  /// Sharpening can lift a crest a little, so smoke is made to last only this share of its life.
  private static let haste: Float = 0.95
  private static let bandCount: Int = 6

  /// Whether there is none at all, as before a flowing scene opens.
  package private(set) var isEmpty: Bool = true
  private let detail: Int
  private let kernel: any TileKernel = chosenKernel.kernel
  /// Made when a picture first flows.
  private var grids: (now: SmokeGrid, spare: SmokeGrid)?
  private var shrunk: SmokeGrid?
  private var drifts: GrowingBuffer<SIMD2<Float>> = GrowingBuffer()
  private var step: SmokeStep?
  /// A few rows for each band.
  private var scratch: [SmokeGrid] = []
  private var sweeper: StrokeSweeper = StrokeSweeper()
  private var solids: SolidSmoke?

  package init(isCoarse: Bool = false) { detail = isCoarse ? Self.fullDetail / 3 : Self.fullDetail }

  /// For a picture that keeps its size. A thumbnail is too small to show what the whole grid would cost.
  package convenience init(for size: PixelSize) { self.init(isCoarse: min(size.width, size.height) <= 200) }

  /// Becomes the smoke of another of the same detail.
  package func take(from other: Smoke) {
    sweeper = StrokeSweeper()
    isEmpty = other.isEmpty
    grids = other.grids.map { (SmokeGrid(size: $0.now.size), SmokeGrid(size: $0.now.size)) }
    if let source = other.grids?.now { grids?.now.copyMiddle(of: source) }
  }

  /// Moves on by `steps` sixtieths of a second, up to the picture in `list`.
  package func advance(to list: DrawList, steps: Int, pool: WorkerPool) {
    guard let flow = list.light.flow, flow.life > 0 else { return clear() }
    let seconds = Float(steps) * flow.pace / Float(TrailStep.stampsPerSecond)
    guard seconds > 0 else { return }
    let grid = fit(to: list.size)
    let space = SmokeSpace(picture: list.size, grid: grid)
    isEmpty = false
    if scratch.first?.size.width != grid.width {
      scratch = (0..<Self.bandCount).map { _ in SmokeGrid(size: PixelSize(width: grid.width, height: 6)) }
    }

    let kept = exp(-Self.decay * seconds / (flow.life * Self.haste))
    let lost = SmokeCells.full * (1 - kept) / (exp(Self.decay) - 1) + 1
    step = SmokeStep(
      drifts: loadDrifts(list.field, over: seconds, in: space), nodesPerRow: nodeCount(grid.width),
      kept: UInt32(kept * 32767), lost: UInt32(lost), isInk: list.background.contrast == .black)
    sweeper.sweep(list, over: seconds, in: space)
    pool.run(self, pieces: Self.bandCount, moreFollows: true)
    grids = grids.map { ($0.spare, $0.now) }

    guard let now = grids?.now, list.items.contains(where: SolidSmoke.takes) else { return }
    if solids?.size != grid { solids = SolidSmoke(size: grid, pool: pool) }
    solids?.add(list, over: seconds, to: now)
  }

  package func perform(piece: Int, worker: Int) {
    guard let (now, spare) = grids, let step else { return }
    let rows = piece * now.cells.height / Self.bandCount..<(piece + 1) * now.cells.height / Self.bandCount
    kernel.carrySmoke(from: now.cells, to: spare.cells, rows: rows, step: step, scratch: scratch[piece].cells)
    kernel.addSmoke(sweeper.patches.start, count: sweeper.patches.count, to: spare.cells, rows: rows)
  }

  /// For a picture of this size. A small one gets a shrunken grid, so that thin wisps do not sparkle.
  func view(for size: PixelSize, opacity: Float) -> SmokeView? {
    guard !isEmpty, opacity > 0, case let whole = fit(to: size), var grid = grids?.now else { return nil }
    let factor = min(16, whole.width, whole.height, Int(Double(whole.height) / Double(size.height) + 0.4))
    if factor > 1 {
      let small = PixelSize(width: whole.width / factor, height: whole.height / factor)
      if shrunk?.size != small { shrunk = SmokeGrid(size: small) }
      shrunk?.shrink(grid, by: factor)
      grid = shrunk ?? grid
    }
    let scale = SIMD2(Float(whole.width) / Float(size.width), Float(whole.height) / Float(size.height))
    return SmokeView(cells: grid.cells, scale: scale / Float(max(1, factor)), opacity: min(1, opacity))
  }

  private func clear() {
    guard !isEmpty else { return }
    grids?.now.clear()
    sweeper = StrokeSweeper()
    isEmpty = true
  }

  /// When the picture changes its shape, the smoke stays where it was, seen from the middle. Returns the grid's size.
  private func fit(to picture: PixelSize) -> PixelSize {
    func cells(_ side: Int) -> Int {
      Int(
        (min(Self.widestShape, Double(side) / Double(min(picture.width, picture.height))) * Double(detail))
          .rounded())
    }
    let size = PixelSize(width: cells(picture.width), height: cells(picture.height))
    guard size != grids?.now.size else { return size }
    let fitted = SmokeGrid(size: size)
    if let old = grids?.now { fitted.copyMiddle(of: old) }
    grids = (fitted, SmokeGrid(size: size))
    sweeper = StrokeSweeper()
    return size
  }

  private func nodeCount(_ cells: Int) -> Int {
    (cells + SmokeCells.nodeSpacing - 1) / SmokeCells.nodeSpacing + 1
  }

  private func loadDrifts(_ field: VelocityField, over seconds: Float, in space: SmokeSpace) -> UnsafePointer<
    SIMD2<Float>
  > {
    drifts.count = 0
    for row in 0..<nodeCount(Int(space.cells.y)) {
      for column in 0..<nodeCount(Int(space.cells.x)) {
        drifts.append(
          space.drift(of: field, at: SIMD2(Float(column), Float(row)) * Float(SmokeCells.nodeSpacing))
            * seconds)
      }
    }
    return UnsafePointer(drifts.start)
  }
}

/// How a picture lies over its grid of smoke. A cell's middle has whole coordinates.
struct SmokeSpace {
  let cells: SIMD2<Float>
  /// Cells in one pixel.
  let scale: SIMD2<Float>
  /// Cells in half of the picture's shorter side.
  let reach: SIMD2<Float>

  init(picture: PixelSize, grid: PixelSize) {
    cells = SIMD2(Float(grid.width), Float(grid.height))
    scale = cells / SIMD2(Float(picture.width), Float(picture.height))
    reach = scale * Float(540 * picture.unit)
  }

  @inline(__always) func place(_ vertex: Vertex) -> SIMD2<Float> { SIMD2(vertex.x, vertex.y) * scale - 0.5 }

  /// In cells a second.
  @inline(__always) func drift(of field: VelocityField, at place: SIMD2<Float>) -> SIMD2<Float> {
    field.velocity(at: (place + 0.5) / cells) * reach
  }
}
