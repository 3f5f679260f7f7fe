import PhaseloopBase
import PhaseloopPainting
import PhaseloopTile

/// One thread's tile, and the drawing of the items that touch it.
final class TilePainter {
  var tile: Tile
  var lookahead: Lookahead = Lookahead()
  /// It lies over the backdrop, and under all that is lit.
  var smoke: SmokeView?
  private let dither: Dither = Dither()
  /// The tile's number in the grid.
  private(set) var index: Int = 0
  private let memory: Buffer<Lanes> = Buffer(count: Tile.memoryCount)
  private var shader: FillShader
  private let frame: BinnedFrame
  private let kernel: any TileKernel = chosenKernel.kernel
  private var hasCarries: Bool = false

  init(frame: BinnedFrame) {
    self.frame = frame
    shader = FillShader(format: frame.format)
    tile = Tile(in: memory.start)
  }

  func move(toColumn column: Int, row: Int) {
    index = row * frame.grid.columns + column
    hasCarries = false
    lookahead = Lookahead()
    tile.x = column * Tile.side
    tile.y = row * Tile.side
  }

  func hasItems(in plane: Plane) -> Bool {
    let items = frame.range(of: plane...plane)
    guard !items.isEmpty else { return false }
    let place = plane == .backdrop ? runs.first() : runs.last(before: items.upperBound)
    return place.position != 0 && items.contains(runs.run(at: place).item)
  }

  func load(_ swatch: Swatch) { kernel.copy(swatch, to: TileWindow(tile: tile.pixels)) }

  /// Makes the tile all that lies under the light.
  func drawBackdrop(over background: Swatch) {
    var under = background
    if smoke == nil || hasItems(in: .backdrop) {
      load(background)
      draw(.backdrop ... .backdrop)
      under = Swatch(tile: tile.pixels)
    }
    guard let smoke else { return }
    kernel.blendSmoke(
      smoke, over: under, swapsRedAndBlue: frame.format == .bgra, dither: dither.thresholds.start, in: tile)
  }

  func draw(_ planes: ClosedRange<Plane>) {
    let items = frame.range(of: planes)
    var place = runs.firstSeen(of: items)
    var covers = CoverStack()
    defer { flush(&covers) }
    while place.position != 0, case let item = runs.run(at: place).item, item < items.upperBound {
      let prepared = frame.items.start + Int(item)
      let brush = prepared.pointee.brush
      if case .fill = prepared.pointee.item.form, runs.run(at: place).count == 0, brush.canStack {
        if !covers.takes(brush) { flush(&covers) }
        covers.add(brush)
        forEachRun(from: &place) { _, _ in }
        continue
      }
      flush(&covers)
      prepare(for: brush)
      switch (prepared.pointee.item.form, prepared.pointee.item.paint.shading) {
      case (.stroke, .dots):
        forEachRun(from: &place) { kernel.blendDots($0, count: Int($1.count), brush: brush, in: tile) }
      case (.stroke, _):
        forEachRun(from: &place) {
          kernel.measureDistances(to: $0, count: Int($1.count), brush: brush, in: tile)
        }
        kernel.blendStroke(brush, in: tile)
      case (.fill, _):
        var winding = 0
        forEachRun(from: &place) { (edges: UnsafePointer<Segment>, run: Bins.Run) in
          if run.count > 0 { kernel.measureAreas(under: edges, count: Int(run.count), in: tile) }
          winding += Int(run.winding)
        }
        let sources = brush.usesSources ? colors(of: prepared.pointee.item.paint) : Swatch(tile: tile.sources)
        kernel.blendFill(brush, winding: winding, sources: sources, in: tile)
      case (.image(let image), _):
        forEachRun(from: &place) { _, _ in }
        let rows = frame.list.images[image].sample(into: tile, pictureSize: frame.grid.size)
        kernel.blendImage(brush, rows: rows, swapsRedAndBlue: frame.format == .bgra, in: tile)
      }
    }
  }

  private func prepare(for brush: Brush) {
    guard brush.carries, !hasCarries else { return }
    tile.carries.update(repeating: Lanes(repeating: 0x8080_8080), count: Tile.vectorCount)
    hasCarries = true
  }

  @inline(__always) private func flush(_ covers: inout CoverStack) {
    guard let brush = covers.take() else { return }
    prepare(for: brush)
    kernel.blendFill(brush, winding: 1, sources: Swatch(tile: tile.sources), in: tile)
  }

  private var runs: TileRuns { TileRuns(shares: frame.shares, items: frame.items.start, tile: index) }

  @inline(__always) private func forEachRun(
    from place: inout TileRuns.Place, _ body: (UnsafePointer<Segment>, Bins.Run) -> Void
  ) {
    runs.forEachRun(from: &place) {
      lookahead.step()
      body($0, $1)
    }
  }

  private func colors(of paint: Paint) -> Swatch {
    frame.list.stops.withUnsafeBufferPointer {
      shader.colors(UnsafeBufferPointer(rebasing: $0[paint.stops]), shading: paint.shading, in: tile)
    }
  }
}
