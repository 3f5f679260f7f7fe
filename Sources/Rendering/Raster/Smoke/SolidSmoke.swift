import PhaseloopBase
import PhaseloopPosix
import PhaseloopTile

/// Adds the smoke of fills, text and images. They are drawn at the size of the grid, and the smoke under them takes on
/// their colour, up to their own opacity.
final class SolidSmoke {
  /// Smoke stays fainter than what gives it off, so that a logo can be read over its own.
  private static let thinning: Float = 0.6
  /// How many times a second the smoke under something is renewed.
  private static let renewal: Float = 30

  let size: PixelSize
  private let rasterizer: Rasterizer
  private let frame: FrameBuffer
  private var solids: DrawList

  init(size: PixelSize, pool: WorkerPool) {
    self.size = size
    rasterizer = Rasterizer(size: size, format: .transparent, pool: pool)
    frame = FrameBuffer(size: size)
    solids = DrawList(size: size)
  }

  static func takes(_ item: Item) -> Bool {
    if case .stroke = item.form { false } else { item.paint.smoke > 0 }
  }

  func add(_ list: DrawList, over seconds: Float, to grid: SmokeGrid) {
    load(list)
    rasterizer.draw(solids, into: frame)
    let rate = 1 - exp(-Self.renewal * seconds)
    frame.forEachDrawnPixel { (x: Int, y: Int, pixel: UInt32) in
      let cell = SIMD4<Float>(SIMD4<Int32>(truncatingIfNeeded: grid[x, y]))
      let alpha = Float(pixel >> 24) * (SmokeCells.full / 255)
      let color =
        SIMD4(Float(pixel & 255), Float(pixel >> 16 & 255), Float(pixel >> 8 & 255), 255) * (alpha / 255)
      let mixed = cell + (color - cell * (alpha / max(alpha, cell.w))) * rate
      grid[x, y] = SIMD4(UInt16(mixed.x), UInt16(mixed.y), UInt16(mixed.z), UInt16(mixed.w))
    }
  }

  private func load(_ list: DrawList) {
    solids.copy(list, resizedTo: size, where: Self.takes)
    (solids.light, solids.fold) = (Light(), nil)
    for (index, item) in solids.items.enumerated() {
      solids.items[index].paint.alpha = min(1, item.paint.alpha * item.paint.smoke * Self.thinning)
      solids.items[index].paint.blend = .normal
    }
  }
}
