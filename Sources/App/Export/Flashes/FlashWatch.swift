import PhaseloopBase
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopRaster

/// Sees each of an export's frames, in order, before it is written.
protocol FlashWatch {
  mutating func see(_ buffer: FrameBuffer, frame: Int)
  /// What to tell the user, after the last frame.
  func report() throws -> String?
}

/// Calms whatever would flash too much.
struct FlashCalming: FlashWatch {
  private let job: RenderJob
  private let filter: FlashFilter
  /// The time of the first frame. A loop has been going round before it.
  private let start: Seconds
  private var join: JoinCheck?
  private var first: (frame: Int, finding: FlashCounter.Finding?)?
  private var calmedFrames: Int = 0

  init(_ job: RenderJob, pool: WorkerPool, newSequence: @escaping () throws -> FrameSequence) throws {
    self.job = job
    filter = FlashFilter(isTransparent: job.isTransparent, pool: pool)
    var rehearsal = job.isLoop ? LoopRehearsal(job, newSequence: newSequence) : nil
    start = try rehearsal?.prepare(filter) ?? 0
    join = job.isLoop ? JoinCheck(rate: job.rate) : nil
  }

  mutating func see(_ buffer: FrameBuffer, frame: Int) {
    filter.calm(ShownPicture(buffer, isTransparent: job.isTransparent), at: start + job.time(ofFrame: frame))
    guard let limiter = filter.limiter else { return }
    join?.add(limiter.counter.pixels)
    guard limiter.isCalming else { return }
    calmedFrames += 1
    first = first ?? (frame, limiter.finding)
  }

  func report() throws -> String? {
    if let counter = filter.limiter?.counter,
      let finding = join?.finding(after: counter, at: start + job.duration)
    {
      throw Problem.failure(
        "across the loop's join, \(finding) (WCAG 2.3.1), and that could not be calmed; try another --at or --duration"
      )
    }
    guard let first else { return nil }
    let time = job.time(ofFrame: first.frame)
    let moment = job.isLoop && time < 1 ? "at the loop's join" : "at \(time.fixed(1)) s"
    return "calmed \(calmedFrames) of \(job.frameCount) frames, first \(moment), where "
      + "\(first.finding?.description ?? "the picture flashes") (WCAG 2.3.1); --allow-flashes keeps the flashes"
  }
}

/// Leaves the frames as they are, and warns of the first place where they flash too much.
struct FlashWarning: FlashWatch {
  private let job: RenderJob
  private var reader: SpotReader
  private var counter: FlashCounter
  private var join: JoinCheck?
  private var found: String?

  init(_ job: RenderJob) {
    self.job = job
    reader = SpotReader(size: job.size)
    counter = FlashCounter(grid: reader.spots.grid, isTransparent: job.isTransparent, at: 0)
    join = job.isLoop ? JoinCheck(rate: job.rate) : nil
  }

  mutating func see(_ buffer: FrameBuffer, frame: Int) {
    guard found == nil else { return }
    let time = job.time(ofFrame: frame)
    reader.read(ShownPicture(buffer, isTransparent: job.isTransparent))
    counter.add(reader.spots.pixels, at: time)
    join?.add(reader.spots.pixels)
    found = counter.finding(at: time).map { "at \(time.fixed(1)) s, \($0)" }
  }

  func report() -> String? {
    (found ?? join?.finding(after: counter, at: job.duration).map { "across the loop's join, \($0)" })
      .map { "warning: \($0), which can cause seizures (WCAG 2.3.1)" }
  }
}
