import PhaseloopBase
import PhaseloopCLanes
import PhaseloopPosix
import PhaseloopTile

/// Memory that pictures of one size and format are drawn into, again and again. It remembers which tiles hold
/// only background, so that they are not written twice. One thread may use it at a time.
package final class FrameBuffer: @unchecked Sendable {
  private static let linear: [Float] = (0...255).map { Color.linear(Float($0) / 255) }

  package let size: PixelSize
  private let memory: Buffer<UInt32>
  private let blankTiles: Buffer<Bool>
  private var background: Gradient?

  package init(size: PixelSize) {
    self.size = size
    // A vector can be read from the last pixel on.
    memory = Buffer(count: size.area + 8, isDense: true)
    blankTiles = Buffer(count: TileGrid(size: size).count)
  }

  package var pixels: [UInt32] { Array(UnsafeBufferPointer(start: memory.start, count: size.area)) }

  /// The mean linear light around a pixel, with weights that fall to nothing at `reach`. With alpha, it lies over black.
  package func light(aroundX x: Int, y: Int, reach: Int, hasAlpha: Bool) -> SIMD3<Float> {
    let rows = max(0, y - reach + 1)..<min(size.height, y + reach)
    let step = 65535 / rows.reduce(0) { $0 + reach - abs($1 - y) }
    let down = Float(rows.reduce(0) { $0 + step * (reach - abs($1 - y)) }) / 65536
    var sum = SIMD4<Float>.zero
    for first in stride(from: max(0, x - reach + 1), to: min(size.width, x + reach), by: 8) {
      // Squares stand in for light while they are summed, which is right for an even spot. Each lane holds two channels.
      var (even, odd) = (
        Lanes(repeating: UInt32(rows.count / 2) * 0x1_0001), Lanes(repeating: UInt32(rows.count / 2))
      )
      for row in rows {
        let pixels = UnsafeRawPointer(memory.start + row * size.width + first).loadUnaligned(as: Lanes.self)
        let (low, high) = (halves_up8(pixels), pixels & 0xFF00_FF00)
        let squares = halves_scale(high, high)
        var weight = Lanes(repeating: UInt32(step * (reach - abs(row - y))) * 0x1_0001)
        if hasAlpha {
          weight = halves_scale(weight, halves_repeat(lanes_down(squares, 16) &+ lanes_down(squares, 23)))
        }
        even = halves_add(even, halves_scale(halves_scale(low, low), weight))
        odd = halves_add(odd, halves_scale(squares, weight))
      }
      let places = lanes_counting_from(Float(first))
      let across =
        lanes_max(Float(reach) - lanes_abs(places - Float(x)), .zero)
        * lanes_min(lanes_max(Float(size.width) - places, .zero), .one)
      func total(_ squares: Lanes) -> Float { (lanes_float(squares & 0xFFFF) * across).sum() }
      sum += SIMD4(total(even), total(odd), total(lanes_down(even, 16)), across.sum() * down)
    }
    func light(_ squares: Float) -> Float { Self.linear[min(255, Int((squares / sum.w).squareRoot() + 0.5))] }
    return SIMD3(light(sum.x), light(sum.y), light(sum.z))
  }

  package func write(to file: File) throws {
    try file.write(UnsafeRawBufferPointer(start: memory.start, count: 4 * size.area))
  }

  /// Becomes a copy of rows that were drawn elsewhere.
  package func load(_ rows: UnsafeRawPointer) {
    UnsafeMutableRawPointer(memory.start).copyMemory(from: rows, byteCount: 4 * size.area)
    blankTiles.start.update(repeating: false, count: blankTiles.count)
  }

  /// For a picture with this background.
  package func canvas(over gradient: Gradient) -> Canvas {
    if gradient != background { blankTiles.start.update(repeating: false, count: blankTiles.count) }
    background = gradient
    var canvas = Canvas(start: memory.start, bytesPerRow: 4 * size.width)
    canvas.frame = self
    return canvas
  }

  /// Visits the pixels that are not transparent.
  @inline(__always) package func forEachDrawnPixel(_ body: (_ x: Int, _ y: Int, UInt32) -> Void) {
    let columns = TileGrid(size: size).columns
    for y in 0..<size.height {
      for column in 0..<columns where !blankTiles[y / Tile.side * columns + column] {
        for x in column * Tile.side..<min(size.width, (column + 1) * Tile.side) {
          let pixel = memory[y * size.width + x]
          if pixel >> 24 != 0 { body(x, y, pixel) }
        }
      }
    }
  }

  package var start: UnsafeMutablePointer<UInt32> { memory.start }

  package func isBlank(tile: Int) -> Bool { blankTiles[tile] }

  /// Call it once a tile's pixels have been written.
  package func note(tile: Int, isBlank: Bool) {
    blankTiles[tile] = isBlank
  }
}
