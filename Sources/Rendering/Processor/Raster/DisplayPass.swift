import PhaseloopBase
import PhaseloopCLanes
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopTile

/// Copies a finished frame into a window's memory, with the on-screen display over it. The frame itself stays clean.
package final class DisplayPass: ParallelWork {
  private let binned: BinnedFrame
  private let painters: [TilePainter]
  private let kernel: any TileKernel = chosenKernel.kernel
  private let hasAlpha: Bool
  private let pool: WorkerPool
  private var job: (source: FrameBuffer, target: Canvas)?

  /// Frames are RGBA, with straight alpha if they have any. The window takes premultiplied BGRA.
  package init(size: PixelSize, hasAlpha: Bool, pool: WorkerPool) {
    let binned = BinnedFrame(grid: TileGrid(size: size), format: .bgra, budget: .live)
    (self.binned, self.hasAlpha, self.pool) = (binned, hasAlpha, pool)
    painters = (0..<pool.threadCount).map { _ in TilePainter(frame: binned) }
  }

  package func draw(_ display: DrawList, over frame: FrameBuffer, on canvas: Canvas) {
    binned.load(display, pool: pool)
    job = (frame, canvas)
    pool.run(self, pieces: binned.grid.rows, moreFollows: false)
    job = nil
    binned.unload()
  }

  package func perform(piece row: Int, worker: Int) {
    guard let (source, target) = job else { return }
    let (painter, size) = (painters[worker], source.size)
    let rows = row * Tile.side..<min(size.height, (row + 1) * Tile.side)
    for y in rows {
      convert(source.start + y * size.width, count: size.width, into: target.start + y * target.bytesPerRow)
    }
    for column in 0..<binned.grid.columns {
      painter.move(toColumn: column, row: row)
      guard painter.hasItems(in: .overlay) else { continue }
      let window = target.window(for: painter.tile, in: size)
      for y in 0..<window.height {
        UnsafeMutableRawPointer(painter.tile.pixels + y * Tile.columns).copyMemory(
          from: window.start + y * window.bytesPerRow, byteCount: 4 * window.width)
      }
      painter.draw(.overlay ... .overlay)
      kernel.copy(Swatch(tile: painter.tile.pixels), to: window)
    }
  }

  private func convert(_ source: UnsafePointer<UInt32>, count: Int, into target: UnsafeMutableRawPointer) {
    @inline(__always) func eight(from x: Int) -> Lanes {
      let pixels = UnsafeRawPointer(source + x).loadUnaligned(as: Lanes.self)
      let even = halves_swap(pixels) & 0x00FF_00FF
      guard hasAlpha else { return even | pixels & 0xFF00_FF00 }
      let alpha = halves_repeat(lanes_down(pixels, 24) &* 257)
      return halves_down8(halves_scale(even &* 257, alpha)) | halves_scale(pixels & 0xFF00 | 0xFF, alpha)
        & 0xFF00 | pixels & 0xFF00_0000
    }
    for vector in 0..<count / 8 {
      target.storeBytes(of: eight(from: 8 * vector), toByteOffset: 32 * vector, as: Lanes.self)
    }
    for x in count & ~7..<count {
      target.storeBytes(of: eight(from: x)[0], toByteOffset: 4 * x, as: UInt32.self)
    }
  }
}
