import Drawing
import Posix
import Projection
import Show

/// One pass through a job's frames, in order.
package final class FrameSequence {
  /// What closing the loop changed.
  package let notes: [String]
  private let job: RenderJob
  private let source: any FrameSource
  private let renderer: FrameRenderer

  package init(_ job: RenderJob, artwork: (any ArtworkSource)?, pool: WorkerPool) throws {
    self.job = job
    renderer = FrameRenderer(size: job.size, format: job.isTransparent ? .transparent : .rgba, pool: pool)
    let painter = MixTracer(artwork: artwork, isTransparent: job.isTransparent)
    if job.isLoop {
      let loop = try ClosedLoop(
        job.input, start: Int(job.startPosition), length: job.rate.position(ofFrame: job.frameCount),
        size: job.size, painter: painter)
      source = loop
      notes = loop.notes
    } else {
      source = try Playback(job.input, start: job.start, painter: painter)
      notes = []
    }
  }

  package func draw(frame: Int, into pixels: inout [UInt32]) throws {
    try renderer.prepare(source, at: job.startPosition + job.rate.position(ofFrame: frame))
    renderer.draw(into: &pixels)
  }

  /// The first frame's shapes.
  package func drawList() throws -> DrawList {
    var list = DrawList(size: job.size)
    try source.paint(at: job.startPosition, into: &list)
    return list
  }
}
