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
  func light(aroundX x: Int, y: Int, reach: Int, hasAlpha: Bool) -> SIMD3<Float> {
    let rows = max(0, y - reach + 1)..<min(size.height, y + reach)
    let columns = max(0, x - reach + 1)..<min(size.width, x + reach)
    var sum = SIMD4<Float>.zero
    for first in stride(from: columns.lowerBound, to: columns.upperBound, by: 8) {
      let places = lanes_counting_from(Float(first))
      let across =
        lanes_max(Float(reach) - lanes_abs(places - Float(x)), .zero)
        * (Float(size.width) - places).clamped(lowerBound: .zero, upperBound: .one)
      var (red, green, blue, weights) = (Floats.zero, Floats.zero, Floats.zero, Floats.zero)
      for row in rows {
        let pixels = UnsafeRawPointer(memory.start + row * size.width + first).loadUnaligned(as: Lanes.self)
        // Squares stand in for light while they are summed, which is exact for an even spot.
        @inline(__always) func square(_ shift: UInt32) -> Floats {
          let codes = lanes_float(lanes_down(pixels, shift) & 255)
          return codes * codes
        }
        let weight = across * Float(reach - abs(row - y))
        let share = hasAlpha ? weight * square(24) / (255 * 255) : weight
        red += square(0) * share
        green += square(8) * share
        blue += square(16) * share
        weights += weight
      }
      sum += SIMD4(red.sum(), green.sum(), blue.sum(), weights.sum())
    }
    func light(_ squares: Float) -> Float { Self.linear[Int((squares / sum.w).squareRoot() + 0.5) & 255] }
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
  func canvas(over gradient: Gradient) -> Canvas {
    if gradient != background { blankTiles.start.update(repeating: false, count: blankTiles.count) }
    background = gradient
    var canvas = Canvas(start: memory.start, bytesPerRow: 4 * size.width)
    canvas.frame = self
    return canvas
  }

  /// Visits the pixels that are not transparent.
  @inline(__always) func forEachDrawnPixel(_ body: (_ x: Int, _ y: Int, UInt32) -> Void) {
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

  var start: UnsafeMutablePointer<UInt32> { memory.start }

  func isBlank(tile: Int) -> Bool { blankTiles[tile] }

  /// Call it once a tile's pixels have been written.
  func note(tile: Int, isBlank: Bool) {
    blankTiles[tile] = isBlank

  }
}
