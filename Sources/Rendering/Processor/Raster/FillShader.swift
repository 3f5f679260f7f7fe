import PhaseloopBase
import PhaseloopPainting
import PhaseloopTile

/// Works out the colours of a fill's gradient in one tile.
struct FillShader {
  private let format: PixelFormat
  private let dither: Dither = Dither()
  private let rows: Buffer<Lanes> = Buffer(count: Tile.side)
  /// The top row, the two colours and their span that `rows` hold.
  private var rowsKey: (Int, Color, Color, SIMD2<Float>) = (-1, .black, .black, .zero)

  init(format: PixelFormat) { self.format = format }

  /// It may use the tile's `sources` for the answer.
  mutating func colors(_ stops: UnsafeBufferPointer<Color>, shading: Paint.Shading, in tile: Tile) -> Swatch {
    switch shading {
    case .down(let from, let to):
      shadeRows(stops, span: SIMD2(from, to), top: tile.y)
      return Swatch(rows: rows.start)
    case .across(let from, let to):
      shadeColumns(stops, span: SIMD2(from, to), in: tile)
      return Swatch(tile: tile.sources)
    case .flat, .perVertex, .tapered, .dots:
      return Swatch(tile: tile.sources)
    }
  }

  private mutating func shadeRows(_ stops: UnsafeBufferPointer<Color>, span: SIMD2<Float>, top: Int) {
    // Layered fills in one tile mostly share their gradient.
    guard stops.count != 2 || rowsKey != (top, stops[0], stops[1], span) else { return }
    rowsKey = (stops.count == 2 ? top : -1, stops[0], stops[stops.count - 1], span)
    for row in 0..<Tile.side {
      rows[row] = dither.pixels(of: stops.color(at: share(top + row, of: span)), in: format, y: row)
    }
  }

  private func shadeColumns(_ stops: UnsafeBufferPointer<Color>, span: SIMD2<Float>, in tile: Tile) {
    for column in 0..<Tile.columns {
      var even: Lanes = .zero
      var odd: Lanes = .zero
      for lane in 0..<8 {
        (even[lane], odd[lane]) = format.levels(
          of: stops.color(at: share(tile.x + column * 8 + lane, of: span)))
      }
      for row in 0..<8 {
        tile.sources[row * Tile.columns + column] = dither.pixels(even: even, odd: odd, y: row)
      }
    }
    for row in stride(from: 8, to: Tile.side, by: 8) {
      (tile.sources + row * Tile.columns).update(from: tile.sources, count: 8 * Tile.columns)
    }
  }

  private func share(_ pixel: Int, of span: SIMD2<Float>) -> Float {
    (Float(pixel) + 0.5 - span.x) / (span.y - span.x)
  }
}
