import PhaseloopBase
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopTile

/// The afterimage of a picture that flows. Each step carries it along the field, fades it, and adds what the picture
/// gives off. It has the same number of cells at any picture size, so that it always blurs alike.
package final class Smoke: SmokeLayer, ParallelWork {
  private static let bandCount: Int = 6

  /// Whether there is none at all, as before a flowing scene opens.
  package private(set) var isEmpty: Bool = true
  package private(set) var planner: SmokePlanner
  private let kernel: any TileKernel = chosenKernel.kernel
  /// Made when a picture first flows.
  private var grids: (now: SmokeGrid, spare: SmokeGrid)?
  /// Whether the spare one is to be shown.
  private var hasGlimpse: Bool = false
  private var shrunk: SmokeGrid?
  private var plan: SmokePlanner.Plan?
  /// A few rows for each band.
  private var scratch: [SmokeGrid] = []

  private var solids: SolidSmoke?

  package init(isCoarse: Bool = false) { planner = SmokePlanner(isCoarse: isCoarse) }

  /// For a picture that keeps its size.
  package convenience init(for size: PixelSize) { self.init(isCoarse: SmokePlanner.isCoarse(for: size)) }

  package func copyGrid() -> SmokeGrid? {
    guard !isEmpty, let now = grids?.now else { return nil }
    let copy = SmokeGrid(size: now.size)
    copy.copyMiddle(of: now)
    return copy
  }

  package func carryOn(from state: SmokeState) {
    planner = state.planner
    grids = (state.grid, SmokeGrid(size: state.grid.size))
    isEmpty = false
  }

  /// Moves on by `steps` sixtieths of a second, up to the picture in `list`.
  package func advance(to list: DrawList, steps: Double, pool: WorkerPool) {
    hasGlimpse = false
    if step(to: list, steps: steps, isGlimpse: false, pool: pool) { grids = grids.map { ($0.spare, $0.now) } }
  }

  /// The same, but only for the next view.
  func glimpse(_ list: DrawList, steps: Double, pool: WorkerPool) {
    hasGlimpse = !isEmpty && step(to: list, steps: steps, isGlimpse: true, pool: pool)
  }

  /// Leaves what comes of it in the spare grid. Returns false if nothing does.
  private func step(to list: DrawList, steps: Double, isGlimpse: Bool, pool: WorkerPool) -> Bool {
    guard let flow = list.light.flow, flow.life > 0 else {
      clear()
      return false
    }
    let grid = fit(to: list.size)
    plan = planner.plan(list, steps: steps, isGlimpse: isGlimpse)
    guard let plan else { return false }
    isEmpty = false
    if scratch.first?.size.width != grid.width {
      scratch = (0..<Self.bandCount).map { _ in SmokeGrid(size: PixelSize(width: grid.width, height: 6)) }
    }

    pool.run(self, pieces: Self.bandCount, moreFollows: true)
    guard let next = grids?.spare, plan.renewal > 0 else { return true }
    if solids?.size != grid { solids = SolidSmoke(size: grid, pool: pool) }
    solids?.add(planner.solids, renewal: plan.renewal, to: next)
    return true
  }

  package func perform(piece: Int, worker: Int) {
    guard let (now, spare) = grids, let plan, let patches = plan.patches.baseAddress else { return }
    let rows = piece * now.cells.height / Self.bandCount..<(piece + 1) * now.cells.height / Self.bandCount
    kernel.carrySmoke(
      from: now.cells, to: spare.cells, rows: rows, step: plan.step, scratch: scratch[piece].cells)
    kernel.addSmoke(patches, count: plan.patches.count, to: spare.cells, rows: rows)
  }

  /// For a picture of this size.
  func view(for size: PixelSize, opacity: Float) -> SmokeView? {
    guard !isEmpty, opacity > 0, case let whole = fit(to: size),
      var grid = hasGlimpse ? grids?.spare : grids?.now
    else { return nil }
    let factor = planner.shrinking(for: size)
    if factor > 1 {
      let small = PixelSize(width: whole.width / factor, height: whole.height / factor)
      if shrunk?.size != small { shrunk = SmokeGrid(size: small) }
      shrunk?.shrink(grid, by: factor)
      grid = shrunk ?? grid
    }
    let scale = SIMD2(Float(whole.width) / Float(size.width), Float(whole.height) / Float(size.height))
    return SmokeView(cells: grid.cells, scale: scale / Float(factor), opacity: min(1, opacity))
  }

  private func clear() {
    guard !isEmpty else { return }
    grids?.now.clear()
    planner.forget()
    isEmpty = true
  }

  /// When the picture changes its shape, the smoke stays where it was, seen from the middle. Returns the grid's size.
  private func fit(to picture: PixelSize) -> PixelSize {
    let size = planner.grid(for: picture)
    guard size != grids?.now.size else { return size }
    let fitted = SmokeGrid(size: size)
    if let old = grids?.now { fitted.copyMiddle(of: old) }
    grids = (fitted, SmokeGrid(size: size))
    planner.forget()
    return size
  }
}
