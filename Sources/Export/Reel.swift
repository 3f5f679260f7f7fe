import Drawing
import Posix
import Projection
import Show

/// One pass through a job's frames, in order.
package final class Reel {
  /// What closing the loop changed.
  package let notes: [String]
  private let job: RenderJob
  private let performance: any Performance
  private let projector: Projector

  package init(_ job: RenderJob, artwork: (any ArtworkSource)?, pool: WorkerPool) throws {
    self.job = job
    projector = Projector(size: job.size, format: job.isTransparent ? .transparent : .rgba, pool: pool)
    let painter = MixTracer(artwork: artwork, isTransparent: job.isTransparent)
    if job.isLoop {
      let loop = try ClosedLoop(
        job.recording, start: Int(job.startPosition), length: job.rate.position(ofFrame: job.frameCount),
        size: job.size, painter: painter)
      performance = loop
      notes = loop.notes
    } else {
      performance = try Playback(job.recording, start: job.start, painter: painter)
      notes = []
    }
  }

  package func draw(frame: Int, into pixels: inout [UInt32]) throws {
    try projector.prepare(performance, at: job.startPosition + job.rate.position(ofFrame: frame))
    projector.draw(into: &pixels)
  }

  /// The first frame's shapes.
  package func drawList() throws -> DrawList {
    var list = DrawList(size: job.size)
    try performance.paint(at: job.startPosition, into: &list)
    return list
  }
}
