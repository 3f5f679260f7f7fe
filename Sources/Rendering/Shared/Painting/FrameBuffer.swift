import PhaseloopBase
import PhaseloopPosix
import PhaseloopTile

/// Memory that pictures of one size and format are drawn into, again and again. It remembers which tiles hold
/// only background, so that they are not written twice. One thread may use it at a time.
package final class FrameBuffer: @unchecked Sendable {
  package let size: PixelSize
  private let memory: Buffer<UInt32>
  private let blankTiles: Buffer<Bool>
  private(set) var background: Gradient?

  package init(size: PixelSize) {
    self.size = size
    // A vector can be read from the last pixel on.
    memory = Buffer(count: size.area + 8, isDense: true)
    blankTiles = Buffer(count: TileGrid(size: size).count)
  }

  package var pixels: [UInt32] { Array(UnsafeBufferPointer(start: memory.start, count: size.area)) }

  package func write(to file: File) throws {
    try file.write(UnsafeRawBufferPointer(start: memory.start, count: 4 * size.area))
  }

  /// Becomes a copy of rows that were drawn elsewhere.
  package func load(_ rows: UnsafeRawPointer) {
    UnsafeMutableRawPointer(memory.start).copyMemory(from: rows, byteCount: 4 * size.area)
    forgetBlanks()
  }

  /// Call it when all of its pixels have been written.
  package func forgetBlanks() { blankTiles.start.update(repeating: false, count: blankTiles.count) }

  /// For a picture with this background.
  package func canvas(over gradient: Gradient) -> Canvas {
    if gradient != background { forgetBlanks() }
    background = gradient
    return canvas
  }

  var canvas: Canvas { Canvas(start: memory.start, bytesPerRow: 4 * size.width, frame: self) }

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
  package func note(tile: Int, isBlank: Bool) { blankTiles[tile] = isBlank }
}
