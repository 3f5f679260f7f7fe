import PhaseloopBase
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopTile

/// Draws draw lists of one size into pixels, tile by tile, on several threads. A frame is up to four stages:
/// bin the items, draw the light, spread the glow, and finish each tile.
package final class Rasterizer: Painter, ParallelWork {
  private enum Pass {
    case light
    case finish(on: Canvas)
    case fold(SIMD2<Float>, on: Canvas)
  }

  package let size: PixelSize
  package var format: PixelFormat { frame.format }
  package var smoke: any SmokeLayer { ownSmoke }
  package let scales: Scales
  package var smokeOpacity: Float = 1
  /// The name of the instruction set in use.
  package static var instructionSet: String { chosenKernel.name }
  package private(set) var isThinned: Bool = false
  private let ownSmoke: Smoke
  private let kernel: any TileKernel = chosenKernel.kernel
  private let pool: WorkerPool
  private let frame: BinnedFrame
  private let painters: [TilePainter]
  private var background: Background
  /// Made when a scene first asks for glow or trails.
  private var light: LightPass?
  private var pass: Pass = .light
  /// Made when a picture is first folded.
  private var kaleidoscope: Kaleidoscope?

  /// A thread takes half a row of tiles at a time.
  private static let piecesPerRow: Int = 2

  package init(
    size: PixelSize, format: PixelFormat, budget: WorkBudget = .live, smoke: Smoke = Smoke(), pool: WorkerPool
  ) {
    ownSmoke = smoke
    scales = Scales(size: size, budget: budget, isSmooth: false)
    self.size = size
    self.pool = pool
    let frame = BinnedFrame(grid: TileGrid(size: size), format: format, budget: budget)
    self.frame = frame
    painters = (0..<pool.threadCount).map { _ in TilePainter(frame: frame) }
    background = Background(grid: frame.grid)
  }

  package func draw(_ list: DrawList, step: TrailStep = .next, on canvas: Canvas) {
    ownSmoke.advance(to: list, steps: step.smokeSteps, pool: pool)
    ownSmoke.glimpse(list, steps: step.smokeAhead, pool: pool)
    let view = ownSmoke.view(for: size, opacity: (list.light.flow?.presence ?? 0) * smokeOpacity)
    for painter in painters { painter.smoke = view }
    begin(list, step: step, isShown: true)
    if list.light.glow > 0 { light?.glow.spread(strength: list.light.glow, pool: pool) }
    if let fold = list.fold {
      let mirrors = kaleidoscope ?? Kaleidoscope(size: size)
      kaleidoscope = mirrors
      run(.finish(on: mirrors.source.canvas(over: list.background)), moreFollows: true)
      run(.fold(fold, on: canvas), moreFollows: false)
    } else {
      run(.finish(on: canvas), moreFollows: false)
    }
    frame.unload()
  }

  package func draw(_ list: DrawList, step: TrailStep = .next, into frame: FrameBuffer) {
    draw(list, step: step, on: frame.canvas(over: list.background))
  }

  package func stamp(_ list: DrawList, step: TrailStep = .next) {
    ownSmoke.advance(to: list, steps: step.smokeSteps, pool: pool)
    for painter in painters { painter.smoke = nil }
    guard list.light.trails > 0 else {
      light?.forgetTrails()
      isThinned = false
      return
    }
    begin(list, step: step, isShown: false)
    frame.unload()
  }

  private func begin(_ list: DrawList, step: TrailStep, isShown: Bool) {
    background.update(to: list.background, format: frame.format)
    frame.load(list, pool: pool)
    isThinned = frame.isThinned
    if list.light.trails <= 0 { light?.forgetTrails() }
    guard list.light.lingers else { return }
    if light == nil { light = LightPass(grid: frame.grid, threadCount: pool.threadCount) }
    light?.begin(list, step: step, isShown: isShown)
    run(.light, moreFollows: true)
  }

  private func run(_ pass: Pass, moreFollows: Bool) {
    self.pass = pass
    pool.run(self, pieces: frame.grid.rows * Self.piecesPerRow, moreFollows: moreFollows)
  }

  package func perform(piece: Int, worker: Int) {
    let painter = painters[worker]
    let (row, part) = piece.quotientAndRemainder(dividingBy: Self.piecesPerRow)
    let columns =
      part * frame.grid.columns / Self.piecesPerRow..<(part + 1) * frame.grid.columns / Self.piecesPerRow
    switch pass {
    case .finish(let canvas): finish(columns, ofRow: row, with: painter, on: canvas)
    case .fold(let fold, let canvas):
      for column in columns {
        painter.move(toColumn: column, row: row)
        kaleidoscope?.fill(painter.tile, foldingAt: fold)
        painter.draw(.overlay ... .overlay)
        if frame.format == .transparent { kernel.straightenAlpha(in: painter.tile) }
        kernel.copy(Swatch(tile: painter.tile.pixels), to: canvas.window(for: painter.tile, in: size))
        canvas.frame?.note(tile: painter.index, isBlank: false)
      }
    case .light:
      for column in columns {
        painter.move(toColumn: column, row: row)
        light?.draw(with: painter, over: background.swatch(for: painter.tile))
      }
    }
  }

  private func finish(_ columns: Range<Int>, ofRow row: Int, with painter: TilePainter, on canvas: Canvas) {
    let light = frame.list.light.lingers ? light : nil
    var firstBlank = columns.lowerBound
    for column in columns {
      painter.move(toColumn: column, row: row)
      if finish(with: painter, light: light, into: canvas.window(for: painter.tile, in: size)) {
        canvas.frame?.note(tile: painter.index, isBlank: false)
      } else if canvas.frame?.isBlank(tile: painter.index) != true {
        continue
      }
      fillBlanks(firstBlank..<column, ofRow: row, with: painter, on: canvas)
      firstBlank = column + 1
    }
    fillBlanks(firstBlank..<columns.upperBound, ofRow: row, with: painter, on: canvas)
  }

  /// Memory takes long rows much faster than short ones, so blank neighbours are filled together.
  private func fillBlanks(_ columns: Range<Int>, ofRow row: Int, with painter: TilePainter, on canvas: Canvas)
  {
    guard let last = columns.last else { return }
    painter.move(toColumn: last, row: row)
    let window = canvas.window(for: painter.tile, count: columns.count, in: size)
    kernel.copy(background.swatch(for: painter.tile), to: window)
    for step in 0..<columns.count { canvas.frame?.note(tile: painter.index - step, isBlank: true) }
  }

  /// Each step reads `picture` where it lies. Returns false, with nothing written, if it is only background.
  private func finish(with painter: TilePainter, light: LightPass?, into window: TileWindow) -> Bool {
    let tile = painter.tile
    painter.lookahead = Lookahead(row: window.start + 4 * Tile.side, bytesPerRow: window.bytesPerRow)
    var picture = background.swatch(for: tile)
    func paint(_ planes: ClosedRange<Plane>) {
      if picture.start != UnsafePointer(tile.pixels) { painter.load(picture) }
      painter.draw(planes)
      picture = Swatch(tile: tile.pixels)
    }

    let lit = light?.litTile(painter.index, over: picture)
    if let lit {
      picture = lit.pixels
    } else if painter.smoke != nil {
      painter.drawBackdrop(over: picture)
      picture = Swatch(tile: tile.pixels)
      if painter.hasItems(in: .lit) { paint(.lit ... .lit) }
    } else if painter.hasItems(in: .backdrop) || painter.hasItems(in: .lit) {
      paint(.backdrop ... .lit)
    }
    // The overlay is not folded, so it is left for that pass.
    let isFolding = frame.list.fold != nil
    let hasOverlay = !isFolding && painter.hasItems(in: .overlay)
    if frame.list.light.glow > 0, let cells = light?.glow.cells(for: tile), kernel.hasHalo(cells) {
      let isLast = !hasOverlay && frame.format != .transparent && window.isWholeTile
      kernel.addHalo(
        cells, to: picture, over: lit?.base, dither: background.dither.thresholds.start,
        scratch: tile.sources, into: isLast ? window : TileWindow(tile: tile.pixels))
      if isLast { return true }
      picture = Swatch(tile: tile.pixels)
    }
    if hasOverlay { paint(.overlay ... .overlay) }
    guard picture.columnStep != 0 else { return false }
    if frame.format == .transparent, !isFolding {
      if picture.start != UnsafePointer(tile.pixels) { painter.load(picture) }
      kernel.straightenAlpha(in: tile)
      picture = Swatch(tile: tile.pixels)
    }
    kernel.copy(picture, to: window)
    return true
  }
}
