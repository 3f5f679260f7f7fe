import PhaseloopBase
import PhaseloopPosix
import PhaseloopTile

/// The long exposure's pixels. It keeps the last picture that was shown, and mixes the next one with it, in place.
/// A picture that lies in a `FrameBuffer` is kept there, so the next must be drawn in another.
package final class Afterimage: ParallelWork {
  private let pool: WorkerPool
  private var kept: (frame: FrameBuffer, layout: ShownPicture.Layout)?
  /// Finer than the kept picture, or the smallest shares would change nothing. Made when it is first mixed.
  private var glimpses: Buffer<Glimpse>?
  /// Whether the glimpses are those of the kept picture.
  private var isExposed: Bool = false
  private var job: (picture: ShownPicture, share: Float)?

  package init(pool: WorkerPool) { self.pool = pool }

  /// For a picture that is shown as it is.
  package func keep(_ picture: ShownPicture) {
    isExposed = false
    hold(picture)
  }

  /// `share` is the picture's own. One of another size is mixed with the last, stretched.
  package func mix(into picture: ShownPicture, share: Float) {
    if glimpses?.count != picture.size.area || kept?.frame.size != picture.size {
      (glimpses, isExposed) = (Buffer(count: picture.size.area, isDense: true), false)
    }
    job = (picture, share)
    pool.run(self, pieces: TileGrid(size: picture.size).rows, moreFollows: false)
    (job, isExposed) = (nil, true)
    picture.canvas.frame?.forgetBlanks()
    hold(picture)
  }

  private func hold(_ picture: ShownPicture) {
    if let frame = picture.canvas.frame {
      kept = (frame, picture.layout)
      return
    }
    let frame =
      kept.flatMap { $0.frame.size == picture.size ? $0.frame : nil } ?? FrameBuffer(size: picture.size)
    for y in 0..<picture.size.height {
      (frame.start + y * picture.size.width).update(from: picture.row(y), count: picture.size.width)
    }
    kept = (frame, picture.layout)
  }

  package func perform(piece: Int, worker: Int) {
    guard let (picture, share) = job, let kept, let glimpses else { return }
    let (size, old, mixer) = (picture.size, kept.frame.size, Glimpse.Mixer(share: share))
    let isAlike = old == size && kept.layout == picture.layout
    for y in piece * Tile.side..<min(size.height, (piece + 1) * Tile.side) {
      let (pixels, own) = (picture.row(y), glimpses.start + y * size.width)
      let before = kept.frame.start + y * old.height / size.height * old.width
      for x in 0..<(isExposed ? 0 : size.width) {
        own[x] = mixer.glimpse(
          of: kept.layout.read(before[old.width == size.width ? x : x * old.width / size.width]))
      }
      // Each layout gets a loop of its own, with no choice left in it.
      @inline(__always) func mixRow(as layout: ShownPicture.Layout, isOpaque: Bool) {
        for x in 0..<size.width where !isAlike || pixels[x] != before[x] {
          pixels[x] = layout.written(mixer.add(layout.read(pixels[x]), to: &own[x], isOpaque: isOpaque))
        }
      }
      switch picture.layout {
      case .rgba: mixRow(as: .rgba, isOpaque: true)
      case .bgra: mixRow(as: .bgra, isOpaque: true)
      case let other: mixRow(as: other, isOpaque: false)
      }
    }
  }
}
