import PhaseloopBase
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopTile

/// Adds the smoke of fills, text and images. They are drawn at the size of the grid, and the smoke under them takes on
/// their colour, up to their own opacity.
final class SolidSmoke {
  var size: PixelSize { frame.size }
  private let rasterizer: Rasterizer
  private let frame: FrameBuffer

  init(size: PixelSize, pool: WorkerPool) {
    rasterizer = Rasterizer(size: size, format: .transparent, pool: pool)
    frame = FrameBuffer(size: size)
  }

  func add(_ solids: DrawList, renewal rate: Float, to grid: SmokeGrid) {
    rasterizer.draw(solids, into: frame)

    frame.forEachDrawnPixel { (x: Int, y: Int, pixel: UInt32) in
      let cell = SIMD4<Float>(SIMD4<Int32>(truncatingIfNeeded: grid[x, y]))
      let alpha = Float(pixel >> 24) * (SmokeCells.full / 255)
      let color =
        SIMD4(Float(pixel & 255), Float(pixel >> 16 & 255), Float(pixel >> 8 & 255), 255) * (alpha / 255)
      let mixed = cell + (color - cell * (alpha / max(alpha, cell.w))) * rate
      grid[x, y] = SIMD4(UInt16(mixed.x), UInt16(mixed.y), UInt16(mixed.z), UInt16(mixed.w))
    }
  }
}
