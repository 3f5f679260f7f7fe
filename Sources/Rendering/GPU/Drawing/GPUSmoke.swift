import PhaseloopBase
import PhaseloopGL
import PhaseloopPainting
import PhaseloopStrips
import PhaseloopTile

/// The smoke of a picture that flows, on the GPU. It follows the same plans as `Smoke`, and outlasts a change of size.
package final class GPUSmoke: SmokeLayer {
  /// The rows of puffs in one rectangle. More would have each pixel of a long patch look at many that are far from it.
  private static let rowsAtATime: Int32 = 3

  package private(set) var isEmpty: Bool = true
  package private(set) var planner: SmokePlanner
  private let gpu: GPU
  private let table: WordTable
  private var words: [SIMD4<UInt32>] = []
  private var rectangles: [SIMD4<UInt32>] = []
  /// Made when a picture first flows.
  private var grids: (now: Texture, spare: Texture)?
  /// Made when the smoke is first shown between two steps.
  private var ahead: Texture?
  /// What is to be shown in place of the last step.
  private var glimpsed: Texture?
  private var shrunk: Texture?
  private var solids: (pass: ShapePass, picture: Texture)?

  package init(isCoarse: Bool = false, on gpu: GPU) {
    self.gpu = gpu
    planner = SmokePlanner(isCoarse: isCoarse)
    table = WordTable(in: gpu.context)
  }

  package func copyGrid() -> SmokeGrid? {
    guard !isEmpty, let now = grids?.now else { return nil }
    let grid = SmokeGrid(size: now.size)
    gpu.fetch(now, grid.load)
    return grid
  }

  package func carryOn(from state: SmokeState) {
    planner = state.planner
    start(at: state.grid.size, from: Texture(state.grid.bitmap, in: gpu.context))
    isEmpty = false
  }

  /// Moves on by `steps` sixtieths of a second, up to the picture in `list`.
  func advance(to list: DrawList, steps: Double) {
    glimpsed = nil
    guard list.light.flow?.life ?? 0 > 0 else {
      if !isEmpty { planner.forget() }
      (grids, isEmpty) = (nil, true)
      return
    }
    if case let size = planner.grid(for: list.size), size != grids?.now.size {
      start(at: size, from: grids?.now)
      planner.forget()
    }
    guard let (now, spare) = grids,
      let plan = gpu.prepare({ planner.plan(list, steps: steps) })
    else { return }
    isEmpty = false
    grids = carryOut(plan, from: now, through: spare, into: now) ?? grids
  }

  /// The same, but only for the next view.
  func glimpse(_ list: DrawList, steps: Double) {
    guard !isEmpty, let (now, spare) = grids,
      let plan = gpu.prepare({ planner.plan(list, steps: steps, isGlimpse: true) })
    else { return }
    let target = ahead.flatMap { $0.size == now.size ? $0 : nil } ?? gpu.texture(now.size)
    ahead = target
    glimpsed = carryOut(plan, from: now, through: spare, into: target)?.now
  }

  /// Returns which of the last two textures has the result, and which is spare.
  private func carryOut(
    _ plan: SmokePlanner.Plan, from old: Texture, through spare: Texture, into now: Texture
  ) -> (now: Texture, spare: Texture)? {
    let firstRectangle = gpu.prepare { pack(plan) }
    guard words.withUnsafeBufferPointer(table.load) else { return nil }
    for (program, source, target) in [(gpu.carry, old, spare), (gpu.settle, spare, now)] {
      gpu.fill(target, with: program, reads: 5) {
        $0.set("words", table.texture)
        $0.set("source", source)
        $0.set("nodesPerRow", plan.step.nodesPerRow)
        $0.set("kept", Float(plan.step.kept) / 32768)
        $0.set("lost", Float(plan.step.lost) / SmokeCells.full)
        $0.set("isInk", plan.step.isInk)
      }
    }
    gpu.puff.use()
    gpu.puff.set("size", now.size)
    gpu.puff.set("words", table.texture)
    gpu.puff.set("firstStrip", firstRectangle)
    for channel in plan.patches.contains(where: \.isAdded) ? [0, 1, 2, 3] : [Int?.none]
    where !rectangles.isEmpty {
      gpu.puff.set("channel", channel ?? 0)
      gpu.context.draw(rectangles.indices, mixing: .over, channel: channel)
    }
    guard plan.renewal > 0 else { return (now, spare) }
    addSolids(renewal: plan.renewal, from: now, to: spare)
    return (spare, now)
  }

  /// For a picture of this size, with the share of the texture that one pixel is.
  func view(for size: PixelSize) -> (texture: Texture, scale: SIMD2<Float>)? {
    guard !isEmpty, let whole = glimpsed ?? grids?.now else { return nil }
    let factor = planner.shrinking(for: size)
    let small = PixelSize(width: whole.size.width / factor, height: whole.size.height / factor)
    let scale = SIMD2<Float>(whole.size.sides) / (SIMD2(small.sides) * Float(factor) * SIMD2(size.sides))
    guard factor > 1 else { return (whole, scale) }
    let target = shrunk.flatMap { $0.size == small ? $0 : nil } ?? gpu.texture(small)
    gpu.shrink(whole, by: factor, into: target)
    shrunk = target
    return (target, scale)
  }

  /// What there was stays where it was, seen from the middle.
  private func start(at size: PixelSize, from old: Texture?) {
    let fresh = gpu.texture(size)
    fresh.clear()
    if let old {
      let (before, after) = (SIMD2<Float>(old.size.sides), SIMD2<Float>(size.sides))
      let shift = ((before - after) / 2).rounded(.down)
      gpu.copy(old, placing: SIMD4(lowHalf: after / before, highHalf: shift / before))
    }
    grids = (fresh, gpu.texture(size))
  }

  /// Lays out the drifts, the patches and then their rectangles. Returns where those begin.
  private func pack(_ plan: SmokePlanner.Plan) -> Int {
    func pair(_ first: Int32, _ second: Int32) -> UInt32 { UInt32(first & 0x7FFF | (second & 0x7FFF) << 16) }
    words.removeAll(keepingCapacity: true)
    rectangles.removeAll(keepingCapacity: true)
    // Each node has its right neighbour with it, which halves the reading.
    for node in 0..<plan.driftCount {
      words.append(
        SIMD4(
          bitsOf: SIMD4(
            lowHalf: plan.step.drifts[node], highHalf: plan.step.drifts[min(node + 1, plan.driftCount - 1)])))
    }
    let limit = SIMD2<Float>(plan.grid.sides)
    var (cells, puffs): (Float, Float) = (0, 0)
    for patch in plan.patches {
      for row in stride(from: 0, to: patch.puffs.y, by: Int(Self.rowsAtATime)) {
        let end = min(patch.puffs.y, row + Self.rowsAtATime)
        let step = (patch.before - patch.now) / Float(patch.puffs.y)
        let (first, last) = (patch.now + step * (Float(row) + 0.5), patch.now + step * (Float(end) - 0.5))
        func span(_ axis: Int) -> (low: Int32, high: Int32) {
          let low = min(min(first[axis], first[axis + 2]), min(last[axis], last[axis + 2])) - patch.radius + 1
          let high =
            max(max(first[axis], first[axis + 2]), max(last[axis], last[axis + 2])) + patch.radius + 1
          return (Int32(low.clamped(to: 0...limit[axis])), Int32(high.clamped(to: 0...limit[axis])))
        }
        let (across, down) = (span(0), span(1))
        rectangles.append(
          SIMD4(UInt32(words.count), pair(row, end), pair(across.low, down.low), pair(across.high, down.high))
        )
        let area = Float((across.high - across.low) * (down.high - down.low)) * (patch.isAdded ? 4 : 1)
        cells += area
        puffs += area * Float((end - row) * patch.puffs.x)
      }
      let color =
        patch.color.x >> 7 & 255 | patch.color.y << 1 & 0xFF00 | patch.color.x >> 7 & 0xFF_0000 | 255 << 24
      words.append(SIMD4(bitsOf: patch.now))
      words.append(SIMD4(bitsOf: patch.before))
      words.append(
        SIMD4(
          pair(patch.puffs.x, patch.puffs.y), patch.radius.bitPattern,
          (patch.isAdded ? -patch.density : patch.density).bitPattern, color))
    }
    gpu.context.load.fragments += Double(cells)
    gpu.context.load.reads += Double(puffs)
    words += rectangles
    return words.count - rectangles.count
  }

  private func addSolids(renewal: Float, from now: Texture, to next: Texture) {
    if solids?.pass.size != now.size {
      solids = (ShapePass(size: now.size, isTransparent: true, budget: .live, on: gpu), gpu.texture(now.size))
    }
    guard let (pass, picture) = solids else { return }
    pass.load(planner.solids)
    picture.clear()
    for plane in Plane.allCases { pass.draw(plane, on: picture) }
    gpu.fill(next, with: gpu.solids, reads: 2) {
      $0.set("source", now)
      $0.set("solids", picture)
      $0.set("renewal", renewal)
    }
  }
}
