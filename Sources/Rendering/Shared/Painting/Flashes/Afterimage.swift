import PhaseloopBase
import PhaseloopPosix
import PhaseloopTile

/// The long exposure's pixels. It keeps the last picture that was shown, and mixes the next one with it, in place.
/// A picture that lies in a `FrameBuffer` is kept there, so the next must be drawn in another.
package final class Afterimage: ParallelWork {
  private let kernel: any TileKernel
  private let pool: WorkerPool
  private var last: ShownPicture?
  /// Holds the last picture if nothing else does, and while it is mixed.
  private var copy: ShownPicture?
  /// Finer than the last picture, or the smallest shares would change nothing. Made when it is first mixed.
  private var glimpses: Buffer<Glimpse>?
  /// Whether the glimpses are those of the last picture.
  private var isExposed: Bool = false
  private var job: (picture: ShownPicture, share: Float?)?

  init(kernel: any TileKernel, pool: WorkerPool) { (self.kernel, self.pool) = (kernel, pool) }

  /// For a picture that is shown as it is.
  package func keep(_ picture: ShownPicture) {
    if picture.canvas.frame == nil { run(picture, share: nil) } else { last = picture }
    isExposed = false
  }

  /// `share` is the picture's own. One of another size is mixed with the last, stretched.
  package func mix(into picture: ShownPicture, share: Float) {
    let count = Glimpse.count(forRowOf: picture.size.width) * picture.size.height
    if glimpses?.count != count { glimpses = Buffer(count: count, isDense: true) }
    run(picture, share: share)
    isExposed = true
    picture.canvas.frame?.forgetBlanks()
  }

  private func run(_ picture: ShownPicture, share: Float?) {
    let layout = picture.layout == .straightRGBA ? .premultipliedRGBA : picture.layout
    if copy?.size != picture.size || copy?.layout != layout {
      copy = ShownPicture(FrameBuffer(size: picture.size).canvas, size: picture.size, layout: layout)
      isExposed = false
    }
    job = (picture, share)
    pool.run(self, pieces: TileGrid(size: picture.size).rows)
    (job, last) = (nil, copy)
  }

  package func perform(piece: Int, worker: Int) {
    guard let (picture, share) = job, let copy else { return }
    let width = picture.size.width
    for y in piece * Tile.side..<min(picture.size.height, (piece + 1) * Tile.side) {
      guard let share, let last, let glimpses else {
        copy.take(row: y, of: picture)
        continue
      }
      copy.take(row: y, of: last)
      let premultiplied = ShownPicture(picture.canvas, size: picture.size, layout: copy.layout)
      premultiplied.take(row: y, of: picture)
      kernel.expose(
        picture.row(y), count: width, share: share, after: copy.row(y),
        in: glimpses.start + y * Glimpse.count(forRowOf: width), begins: !isExposed)
      picture.take(row: y, of: premultiplied)
    }
  }
}
