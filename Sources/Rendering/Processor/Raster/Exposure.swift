import PhaseloopBase
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopTile

/// The mean of several pictures in linear light, as film would take it. Only the pixels that change cost any arithmetic,
/// and the others come out exactly as they went in.
package final class Exposure: ParallelWork {
  private enum Pass {
    /// The pictures before this one have had this share of the time.
    case add(after: Float)
    case develop(into: FrameBuffer)
  }

  /// Draw each picture here, and then `add` it.
  package let picture: FrameBuffer
  private let isTransparent: Bool
  private let pool: WorkerPool
  private let grid: TileGrid
  private let linear: Buffer<Float> = Gamma.tables.linear
  private let encoded: Buffer<UInt8> = Gamma.tables.encoded
  private let latest: Buffer<UInt32>
  /// How far the mean so far lies from the latest picture.
  private let differences: Buffer<SIMD4<Float>>
  private var pass: Pass = .add(after: 0)

  package init(size: PixelSize, isTransparent: Bool, pool: WorkerPool) {
    self.isTransparent = isTransparent
    self.pool = pool
    grid = TileGrid(size: size)
    picture = FrameBuffer(size: size)
    latest = Buffer(count: size.area)
    differences = Buffer(count: size.area)
  }

  /// The picture counts from `share` of the time, until the next one or the end.
  package func add(from share: Double) {
    pass = .add(after: Float(share))
    pool.run(self, pieces: grid.rows, moreFollows: true)
  }

  package func develop(into frame: FrameBuffer) {
    pass = .develop(into: frame)
    pool.run(self, pieces: grid.rows, moreFollows: false)
    frame.forgetBlanks()
  }

  package func perform(piece: Int, worker: Int) {
    let pixels =
      piece * Tile.side * grid.size.width..<min(grid.size.area, (piece + 1) * Tile.side * grid.size.width)
    let (latest, differences) = (latest.start, differences.start)
    switch pass {
    case .add(let share):
      let drawn = picture.start
      for index in pixels where drawn[index] != latest[index] {
        if share > 0 { differences[index] += (light(of: latest[index]) - light(of: drawn[index])) * share }
        latest[index] = drawn[index]
      }
    case .develop(let frame):
      let target = frame.start
      for index in pixels {
        target[index] = latest[index]
        guard differences[index] != .zero else { continue }
        target[index] = pixel(of: light(of: latest[index]) + differences[index])
        differences[index] = .zero
      }
    }
  }

  /// Premultiplied.
  @inline(__always) private func light(of pixel: UInt32) -> SIMD4<Float> {
    let color = SIMD4(
      linear[Int(pixel & 255)], linear[Int(pixel >> 8 & 255)], linear[Int(pixel >> 16 & 255)], 1)
    return isTransparent ? color * (Float(pixel >> 24) / 255) : color
  }

  @inline(__always) private func pixel(of light: SIMD4<Float>) -> UInt32 {
    let levels = light * (Float(Gamma.steps) / max(light.w, 1e-6)) + 0.5
    func code(_ level: Float) -> UInt32 {
      UInt32(encoded[Int(level.clamped(to: 0...Float(Gamma.steps)))])
    }
    return code(levels.x) | code(levels.y) << 8 | code(levels.z) << 16 | UInt32(
      light.w.clamped(to: 0...1) * 255 + 0.5) << 24
  }
}
