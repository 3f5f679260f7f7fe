import PhaseloopBase
import PhaseloopPosix
import PhaseloopTile

/// Memory that pictures of one size and format are drawn into, again and again. It remembers which tiles hold
/// only background, so that they are not written twice. One thread may use it at a time.
package final class FrameBuffer: @unchecked Sendable {
  private struct Probe {
    /// Among the pixels, and among the probed values.
    let pixel: Int32
    let slot: Int32
  }

  package let size: PixelSize
  private let memory: Buffer<UInt32>
  private let blankTiles: Buffer<Bool>
  private var background: Gradient?
  /// By tile, and where each tile's begin.
  private let probes: Buffer<Probe>
  private let probeStarts: Buffer<Int>
  private let values: Buffer<UInt32>

  /// The pixels at `points` are noted as they are drawn. Fetching them later would cost as much as a light frame.
  package init(size: PixelSize, probing points: [SIMD2<Int>] = []) {
    let grid = TileGrid(size: size)
    self.size = size
    memory = Buffer(count: size.area, isDense: true)
    blankTiles = Buffer(count: grid.count)
    probes = Buffer(count: points.count)
    probeStarts = Buffer(count: grid.count + 1)
    values = Buffer(count: points.count)
    let tiles = points.map { $0.y / Tile.side * grid.columns + $0.x / Tile.side }
    for tile in tiles { probeStarts[tile] += 1 }
    for tile in 0..<grid.count { probeStarts[tile + 1] += probeStarts[tile] }
    for (slot, point) in points.enumerated().reversed() {
      probeStarts[tiles[slot]] -= 1
      probes[probeStarts[tiles[slot]]] = Probe(
        pixel: Int32(point.y * size.width + point.x), slot: Int32(slot))
    }
  }

  package var pixels: [UInt32] { Array(UnsafeBufferPointer(start: memory.start, count: memory.count)) }

  /// Fills `probed` with the pixels at the points, in their order.
  package func copyProbes(into probed: inout [UInt32]) {
    probed.removeAll(keepingCapacity: true)
    probed.append(contentsOf: UnsafeBufferPointer(start: values.start, count: values.count))
  }

  package func write(to file: File) throws {
    try file.write(UnsafeRawBufferPointer(start: memory.start, count: 4 * memory.count))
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
    for index in probeStarts[tile]..<probeStarts[tile + 1] {
      values[Int(probes[index].slot)] = memory[Int(probes[index].pixel)]
    }
  }
}
