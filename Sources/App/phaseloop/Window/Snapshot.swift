import PhaseloopBase
import PhaseloopEngine
import PhaseloopExport
import PhaseloopPosix
import PhaseloopRaster

/// The window's picture at one moment, to be made into a PNG on another thread.
enum Snapshot: Sendable {
  case drawn(FrameBuffer, format: PixelFormat)
  /// For a window that is drawing fewer pixels than it has.
  case redrawn(size: PixelSize, smoke: Smoke, trace: @Sendable (inout DrawList) -> Void)

  func png() throws -> [UInt8] {
    switch self {
    case .drawn(let frame, let format):
      let rgba = frame.pixels.map {
        format == .bgra ? $0 & 0xFF00_FF00 | $0 >> 16 & 0xFF | ($0 & 0xFF) << 16 : $0
      }
      return try PNG.encode(rgba, size: frame.size, hasAlpha: format == .transparent)
    case .redrawn(let size, let smoke, let trace):
      let pool = WorkerPool(threadCount: 1)
      let renderer = FrameRenderer(
        Rasterizer(size: size, format: .rgba, smoke: smoke, pool: pool), clock: TrailClock(pacing: .live),
        pool: pool)
      trace(&renderer.list)
      return try PNG.encode(renderer.frame(at: 0).pixels, size: size, hasAlpha: false)
    }
  }
}
