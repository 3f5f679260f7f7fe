import PhaseloopBase
import PhaseloopTile

/// Works out what each step does to the smoke, for either renderer: where it drifts, how it fades, and what is given off.
package final class SmokePlanner {
  /// Its memory is the planner's, and lasts until the next plan.
  package struct Plan {
    package let grid: PixelSize
    package let step: SmokeStep
    package let driftCount: Int
    package let patches: UnsafeBufferPointer<SmokePatch>
    /// How far the smoke under the `solids` goes toward their colour; 0 if there are none.
    package let renewal: Float
  }

  /// Cells along the picture's shorter side.
  private static let fullDetail: Int = 540
  private static let widestShape: Double = 4
  /// Over its life, smoke would fall by e to this power. A small subtraction takes it the rest of the way to nothing.
  private static let decay: Float = 2.2
  /// Sharpening can lift a crest a little, so smoke is made to last only this share of its life.
  private static let haste: Float = 0.95
  /// Smoke stays fainter than the solid that gives it off, so that a logo can be read over its own.
  private static let thinning: Float = 0.6
  /// How many times a second the smoke under a solid is renewed.
  private static let renewal: Float = 30

  /// A thumbnail is too small to show what the whole grid would cost.
  package let isCoarse: Bool
  /// The last plan's fills, text and images, at the size of the grid.
  package private(set) var solids: DrawList = DrawList(size: PixelSize(width: 1, height: 1))
  private var drifts: GrowingBuffer<SIMD2<Float>> = GrowingBuffer()
  private var sweeper: StrokeSweeper = StrokeSweeper()

  package init(isCoarse: Bool) { self.isCoarse = isCoarse }

  package static func isCoarse(for size: PixelSize) -> Bool { min(size.width, size.height) <= 200 }

  /// The next strokes are not joined to the last.
  package func forget() { sweeper = StrokeSweeper() }

  package func grid(for picture: PixelSize) -> PixelSize {
    let detail = Double(isCoarse ? Self.fullDetail / 3 : Self.fullDetail)
    let shape = picture.sides / picture.sides.min()
    return PixelSize(nearest: pointwiseMin(shape, SIMD2(repeating: Self.widestShape)) * detail)
  }

  /// A small picture is shown the means of squares this large, so that thin wisps do not sparkle.
  package func shrinking(for picture: PixelSize) -> Int {
    let whole = grid(for: picture)
    return max(
      1, min(16, whole.width, whole.height, Int(Double(whole.height) / Double(picture.height) + 0.4)))
  }

  /// For `steps` sixtieths of a second, up to the picture in `list`. Nil if no time passes. A step that `isGlimpse` is only
  /// shown, and the next plan starts from where this one did.
  package func plan(_ list: DrawList, steps: Double, isGlimpse: Bool = false) -> Plan? {
    guard let flow = list.light.flow,
      case let seconds = Float(steps) * flow.pace / Float(TrailStep.stampsPerSecond), seconds > 0
    else { return nil }
    let grid = grid(for: list.size)
    let space = SmokeSpace(picture: list.size, grid: grid)
    let kept = exp(-Self.decay * seconds / (flow.life * Self.haste))
    let lost = SmokeCells.full * (1 - kept) / (exp(Self.decay) - 1) + 1
    loadDrifts(list.field, over: seconds, in: space)
    loadSolids(of: list, at: grid)
    sweeper.sweep(list, over: seconds, in: space)
    if isGlimpse { sweeper.takeBack() }
    return Plan(
      grid: grid,
      step: SmokeStep(
        drifts: UnsafePointer(drifts.start), nodesPerRow: nodeCount(grid.width), kept: UInt32(kept * 32767),
        lost: UInt32(lost), isInk: list.background.contrast == .black),
      driftCount: drifts.count,
      patches: UnsafeBufferPointer(start: sweeper.patches.start, count: sweeper.patches.count),
      renewal: solids.items.isEmpty ? 0 : 1 - exp(-Self.renewal * seconds))
  }

  private func nodeCount(_ cells: Int) -> Int {
    (cells + SmokeCells.nodeSpacing - 1) / SmokeCells.nodeSpacing + 1
  }

  private func loadDrifts(_ field: VelocityField, over seconds: Float, in space: SmokeSpace) {
    drifts.count = 0
    for row in 0..<nodeCount(Int(space.cells.y)) {
      for column in 0..<nodeCount(Int(space.cells.x)) {
        drifts.append(
          space.drift(of: field, at: SIMD2(Float(column), Float(row)) * Float(SmokeCells.nodeSpacing))
            * seconds)
      }
    }
  }

  private func loadSolids(of list: DrawList, at grid: PixelSize) {
    solids.copy(list, resizedTo: grid) { $0.strokeWidth == nil && $0.paint.smoke > 0 }
    for index in solids.items.indices {
      solids.items[index].paint.alpha = min(
        1, solids.items[index].paint.alpha * solids.items[index].paint.smoke * Self.thinning)
      solids.items[index].paint.blend = .normal
    }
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
