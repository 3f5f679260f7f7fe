import PhaseloopBase
import PhaseloopCLanes
import PhaseloopKernel
import PhaseloopPosix
import PhaseloopTile

#if canImport(PhaseloopKernelAVX2)
  import PhaseloopKernelAVX2
#endif

/// Draws draw lists of one size into pixels, tile by tile, on several threads. A frame is up to four stages:
/// bin the items, draw the light, spread the glow, and finish each tile.
package final class Rasterizer: ParallelWork {
  private enum Pass {
    case light
    case finish(on: Canvas)
  }

  package let size: PixelSize
  /// The name of the instruction set in use.
  package let instructionSet: String
  private let kernel: any TileKernel
  private let pool: WorkerPool
  private let frame: BinnedFrame
  private let painters: [TilePainter]
  private var background: Background
  /// Made when a scene first asks for glow or trails.
  private var light: LightPass?
  private var usesLight: Bool = false
  private var isGlowing: Bool = false
  private var pass: Pass = .light

  /// A thread takes this many tiles of a row at a time.
  private static let tilesPerPiece: Int = 15

  private var piecesPerRow: Int { (frame.grid.columns + Self.tilesPerPiece - 1) / Self.tilesPerPiece }

  /// With `PHASELOOP_PORTABLE` set, the loops built for any processor are used even where faster ones would run.
  package init(size: PixelSize, format: PixelFormat, budget: WorkBudget = .live, pool: WorkerPool) {
    var choice: (kernel: any TileKernel, name: String) = (PhaseloopKernel.VectorKernel(), "portable")
    #if canImport(PhaseloopKernelAVX2)
      if Host.variable("PHASELOOP_PORTABLE") == nil, lanes_processor_has_avx2() {
        choice = (PhaseloopKernelAVX2.VectorKernel(), "AVX2")
      }
    #endif
    self.size = size
    self.pool = pool
    kernel = choice.kernel
    instructionSet = choice.name
    let frame = BinnedFrame(grid: TileGrid(size: size), format: format, budget: budget)
    self.frame = frame
    painters = (0..<pool.threadCount).map { _ in TilePainter(frame: frame, kernel: choice.kernel) }
    background = Background(grid: frame.grid)
  }

  package func draw(_ list: DrawList, step: TrailStep = .next, on canvas: Canvas) {
    begin(list, step: step, isShown: true)
    if isGlowing { light?.glow.spread(strength: list.glow, pool: pool) }
    pass = .finish(on: canvas)
    runOverTiles(moreFollows: false)
    frame.unload()
  }

  /// Whether the last picture had to leave something out.
  var isThinned: Bool { frame.isThinned }

  /// Draws into an array of as many pixels as the picture has.
  package func draw(_ list: DrawList, step: TrailStep = .next, into pixels: inout [UInt32]) {
    if pixels.count != size.area { pixels = Array(repeating: 0, count: size.area) }
    pixels.withUnsafeMutableBytes { (bytes: UnsafeMutableRawBufferPointer) in
      if let start = bytes.baseAddress {
        draw(list, step: step, on: Canvas(start: start, bytesPerRow: size.width * 4))
      }
    }
  }

  /// Adds to the trails a picture that falls between two frames.
  package func stamp(_ list: DrawList, step: TrailStep = .next) {
    guard list.trails > 0 else { return light?.forgetTrails() ?? () }
    begin(list, step: step, isShown: false)
    frame.unload()
  }

  private func begin(_ list: DrawList, step: TrailStep, isShown: Bool) {
    background.update(to: list.background, format: frame.format)
    frame.load(list, pool: pool)
    isGlowing = list.glow > 0
    usesLight = isGlowing || list.trails > 0
    if list.trails <= 0 { light?.forgetTrails() }
    guard usesLight else { return }
    if light == nil { light = LightPass(grid: frame.grid, kernel: kernel, threadCount: pool.threadCount) }
    light?.begin(list, step: step, isShown: isShown)
    pass = .light
    runOverTiles(moreFollows: true)
  }

  private func runOverTiles(moreFollows: Bool) {
    pool.run(
      self, pieces: frame.grid.rows * piecesPerRow, moreFollows: moreFollows
    )
  }

  package func perform(piece: Int, worker: Int) {
    let painter: TilePainter = painters[worker]
    let light: LightPass? = usesLight ? light : nil
    let row: Int = piece / piecesPerRow
    let first: Int = piece % piecesPerRow * Self.tilesPerPiece
    let columns: Range<Int> = first..<min(first + Self.tilesPerPiece, frame.grid.columns)
    // Memory takes long rows much faster than short ones, so blank neighbours are filled together.
    var blank: (last: Tile, count: Int) = (painter.tile, 0)
    func fillBlanks() {
      guard blank.count > 0, case .finish(let canvas) = pass else { return }
      kernel.fill(
        canvas.window(for: blank.last, count: blank.count, in: size),
        rows: background.swatch(for: blank.last).start)
      blank.count = 0
    }
    for column in columns {
      let index: Int = row * frame.grid.columns + column
      painter.move(toColumn: column, row: row)
      guard case .finish(let canvas) = pass else {
        light?.draw(tile: index, with: painter, over: background.swatch(for: painter.tile))
        continue
      }
      if let picture = finish(tile: index, with: painter, light: light) {
        fillBlanks()
        kernel.copy(picture, to: canvas.window(for: painter.tile, in: size))
      } else {
        blank = (painter.tile, blank.count + 1)
      }
    }
    fillBlanks()
  }

  /// Each step reads `picture` where it lies. Nil for a tile that is only background.
  private func finish(tile index: Int, with painter: TilePainter, light: LightPass?) -> Swatch? {
    let tile: Tile = painter.tile
    var picture: Swatch = background.swatch(for: tile)
    func paint(through plane: Plane) {
      if picture.start != UnsafePointer(tile.pixels) { painter.load(picture) }
      painter.draw(through: plane)
      picture = Swatch(tile: tile.pixels)
    }

    let lit: LitTile? = light?.litTile(index)
    if let lit {
      painter.skip(through: .lit)
      picture = Swatch(tile: lit.pixels)
    } else if let plane = painter.nextPlane, plane != .overlay {
      paint(through: .lit)
    }
    if isGlowing, let cells = light?.glow.cells(for: tile), kernel.hasHalo(cells) {
      kernel.addHalo(
        cells, to: picture, heat: lit?.heat, dither: background.dither.thresholds.start, in: tile)
      picture = Swatch(tile: tile.pixels)
    }
    if painter.nextPlane != nil { paint(through: .overlay) }
    guard picture.columnStep != 0 else { return nil }
    if frame.format == .transparent {
      paint(through: .overlay)
      kernel.straightenAlpha(in: tile)
    }
    return picture
  }
}
