import PhaseloopBase
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopRaster

/// Sees each of an export's frames before it is written, and calms whatever would flash too much. Where flashes are allowed,
/// it only warns of the first frame that it would have calmed.
struct FlashWatch {
  private let job: RenderJob
  private let filter: FlashFilter
  /// The time of the first frame. A loop has been going round before it.
  private let start: Seconds
  private var join: JoinCheck?
  private var first: (time: Seconds, finding: String)?
  private var calmedFrames: Int = 0

  init(_ job: RenderJob, pool: WorkerPool, newSequence: @escaping () throws -> FrameSequence) throws {
    self.job = job
    filter = FlashFilter(isTransparent: job.isTransparent, pool: pool)
    let repeats = job.isLoop || job.isGIF
    var rehearsal = repeats && !job.allowsFlashes ? LoopRehearsal(job, newSequence: newSequence) : nil
    start = try rehearsal?.prepare(filter) ?? 0
    join = repeats ? JoinCheck(rate: job.rate) : nil
  }

  mutating func see(_ buffer: FrameBuffer, frame: Int) {
    let (picture, time) = (ShownPicture(buffer, isTransparent: job.isTransparent), job.time(ofFrame: frame))
    if !job.allowsFlashes {
      filter.calm(picture, at: start + time)
    } else if first == nil {
      _ = filter.share(of: picture, at: time)
    }
    guard let limiter = filter.limiter else { return }
    join?.add(limiter.counter.pixels)
    guard limiter.isCalming else { return }
    calmedFrames += 1
    first = first ?? (time, limiter.finding?.description ?? "the picture flashes")
  }

  /// What to tell the user, after the last frame.
  func report() throws -> String? {
    let atJoin = filter.limiter.flatMap { join?.finding(after: $0.counter, at: start + job.duration) }
      .map { "across the loop's join, \($0)" }
    guard !job.allowsFlashes else {
      let found = first.map { "at \($0.time.fixed(1)) s, \($0.finding)" } ?? atJoin
      return found.map { "warning: \($0), which can cause seizures (WCAG 2.3.1)" }
    }
    if let atJoin {
      throw Problem.failure(
        "\(atJoin) (WCAG 2.3.1), and that could not be calmed; try another --at or --duration")
    }
    guard let (time, finding) = first else { return nil }
    let moment = start > 0 && time == 0 ? "at the loop's join" : "at \(time.fixed(1)) s"
    return "calmed \(calmedFrames) of \(job.frameCount) frames, first \(moment), where "
      + "\(finding) (WCAG 2.3.1); --allow-flashes keeps the flashes"
  }
}
