/// The hot loops of the rasteriser. One source implements this, compiled once for each kind of processor.
public protocol TileKernel: Sendable {
  // Strokes
  func measureDistances(to segments: UnsafePointer<Segment>, count: Int, brush: Brush, in tile: Tile)
  func blendStroke(_ brush: Brush, in tile: Tile)
  func blendDots(_ dots: UnsafePointer<Segment>, count: Int, brush: Brush, in tile: Tile)

  // Fills
  func measureAreas(under edges: UnsafePointer<Segment>, count: Int, in tile: Tile)
  /// `winding` is the fill's winding number at the tile's top left corner.
  func blendFill(_ brush: Brush, winding: Int, sources: Swatch, in tile: Tile)

  /// Blends the tile's RGBA `sources`, tinted by the brush.
  func blendImage(_ brush: Brush, rows: Range<Int>, swapsRedAndBlue: Bool, in tile: Tile)

  // Whole tiles
  /// A swatch of rows fills a window of any width.
  func copy(_ swatch: Swatch, to window: TileWindow)
  func straightenAlpha(in tile: Tile)
  /// `Glimpse.expose`, with the processor's widest vectors.
  func expose(
    _ pixels: UnsafeMutablePointer<UInt32>, count: Int, share: Float,
    after shown: UnsafeMutablePointer<UInt32>, in glimpses: UnsafeMutablePointer<Glimpse>, begins: Bool)

  // Smoke
  /// Fills some rows of `target` with what the step carries there from `source`. `scratch` is six rows of such a grid.
  func carrySmoke(
    from source: SmokeCells, to target: SmokeCells, rows: Range<Int>, step: SmokeStep, scratch: SmokeCells)
  func addSmoke(_ patches: UnsafePointer<SmokePatch>, count: Int, to cells: SmokeCells, rows: Range<Int>)
  /// Makes the tile `under` with the smoke laid over it.
  func blendSmoke(
    _ smoke: SmokeView, over under: Swatch, swapsRedAndBlue: Bool, dither: UnsafePointer<Lanes>, in tile: Tile
  )

  // Light
  /// Merges the light that the layers added to `base` with the trail. Returns whether any trail remains.
  func addTrail(_ trail: TileTrail, to tile: Tile, over base: Swatch) -> Bool
  /// Averages into cells the light that the tile has gained over `base`.
  func shrinkLight(in tile: Tile, over base: Swatch, cellSize: Int, into cells: Planes)
  /// result[k] = Σ weights[tap] · values[k + tap · step], for `count` rounded up to 32. The weights are symmetric.
  func convolve(
    _ values: UnsafePointer<Float>, step: Int, weights: UnsafeBufferPointer<Float>,
    into result: UnsafeMutablePointer<Float>, count: Int)
  /// Turns one row of blurred light into halo cells. The wide blur lies `wideMix` of the way to its next row.
  func shapeHalo(tight: Planes, wide: Planes, wideMix: Float, glow: Float, into cells: HaloCells, count: Int)
  /// Whether any cell that reaches the tile is lit.
  func hasHalo(_ cells: HaloCells) -> Bool
  /// Writes a whole tile: `picture` with the halo screened over it, and a core where it is brighter than `base`.
  func addHalo(
    _ cells: HaloCells, to picture: Swatch, over base: Swatch?, dither: UnsafePointer<Lanes>,
    scratch: UnsafeMutablePointer<Lanes>, into window: TileWindow)
}
