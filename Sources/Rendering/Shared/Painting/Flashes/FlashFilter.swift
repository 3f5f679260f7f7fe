import PhaseloopBase
import PhaseloopPosix
import PhaseloopTile

/// The last thing that a moving picture passes. One that would flash too much becomes a long exposure, and any other is left
/// as it is. The pictures may change their size and layout.
package final class FlashFilter {
  /// Nil before the first picture.
  package var limiter: FlashLimiter?
  package let afterimage: Afterimage
  private let isTransparent: Bool
  private var reader: SpotReader?

  package init(isTransparent: Bool, kernel: any TileKernel, pool: WorkerPool) {
    self.isTransparent = isTransparent
    afterimage = Afterimage(kernel: kernel, pool: pool)
  }

  /// Whether the same picture, shown again, would look different.
  package var isCalming: Bool { limiter?.isCalming == true }

  package func calm(_ picture: ShownPicture, at time: Seconds) {
    if case let share = share(of: picture, at: time), share < 1 {
      afterimage.mix(into: picture, share: share)
    } else if limiter?.isWary == true {
      afterimage.keep(picture)
    }
  }

  /// Counts a picture, and leaves it as it is. Returns the share that `calm` gives it.
  package func share(of picture: ShownPicture, at time: Seconds) -> Float {
    guard let spots = spots(of: picture) else { return 1 }
    if limiter == nil { limiter = FlashLimiter(grid: spots.grid, isTransparent: isTransparent, at: time) }
    return limiter?.share(of: spots, at: time) ?? 1
  }

  /// Takes over from a GPU's filter, which showed this picture last.
  package func carryOn(from picture: ShownPicture, _ handover: FlashLimiter.Handover) {
    limiter = spots(of: picture).map { FlashLimiter(after: $0, handover) }
    afterimage.keep(picture)
  }

  private func spots(of picture: ShownPicture) -> Spots? {
    if reader?.size != picture.size { reader = SpotReader(size: picture.size) }
    reader?.read(picture)
    return reader?.spots
  }
}
