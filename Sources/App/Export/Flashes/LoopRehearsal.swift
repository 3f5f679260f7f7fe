import PhaseloopBase
import PhaseloopPainting

/// A loop's first frame follows its last. So before it is written, its end is played to the limiter, by its spots alone.
struct LoopRehearsal {
  /// If none of so long an end is calmed, its last second is shown as it is drawn, whatever came before.
  private static let tail: Seconds = 3
  /// An exposure has settled after this long, so that the join does not show.
  private static let settling: Seconds = 8

  private let job: RenderJob
  private let newSequence: () throws -> FrameSequence
  private var limiter: FlashLimiter
  private var played: Int = 0
  /// Of the frames that were played last, up to the loop's end.
  private var shares: [Float] = []
  /// All the spots of a loop that is no longer than the tail, since it is played many times.
  private var whole: [Spots] = []

  init(_ job: RenderJob, newSequence: @escaping () throws -> FrameSequence) {
    (self.job, self.newSequence) = (job, newSequence)
    limiter = FlashLimiter(grid: SpotGrid(for: job.size), isTransparent: job.isTransparent, at: 0)
  }

  private var time: Seconds { job.time(ofFrame: played) }

  /// Brings the filter to where the loop's end leaves it. Returns the time that it has then reached.
  mutating func prepare(_ filter: FlashFilter) throws -> Seconds {
    var wasCalmed = false
    while time < Self.tail {
      try play(from: max(0, job.frameCount - Int((Self.tail * job.rate.perSecond).rounded(.up))))
      wasCalmed = wasCalmed || shares.contains { $0 < 1 }
    }
    if wasCalmed { try settle() }
    filter.limiter = limiter
    if limiter.isWary { try expose(filter.afterimage) }
    return time
  }

  /// Goes round until the next lap is one that can safely follow itself. A long enough exposure makes any lap so.
  private mutating func settle() throws {
    while time < Self.settling { try play(from: 0) }
    while true {
      var next = self
      guard try next.play(from: 0).finding(after: next.limiter.counter, at: next.time) != nil else { return }
      self = next
      guard time > 2 * Self.settling else { continue }
      limiter.leastExposure = max(FlashRule.exposures.lowerBound, 2 * limiter.leastExposure)
    }
  }

  @discardableResult private mutating func play(from first: Int) throws -> JoinCheck {
    var join = JoinCheck(rate: job.rate)
    func show(_ spots: Spots) {
      shares.append(limiter.share(of: spots, at: time))
      join.add(limiter.counter.pixels)
      played += 1
    }
    shares = []
    guard whole.isEmpty else {
      whole.forEach(show)
      return join
    }
    var reader = SpotReader(size: job.size)
    let (sequence, buffer) = (try newSequence(), FrameBuffer(size: job.size))
    for frame in first..<job.frameCount {
      try sequence.draw(frame: frame, into: buffer)
      reader.read(ShownPicture(buffer, isTransparent: job.isTransparent))
      if job.duration <= Self.tail { whole.append(reader.spots) }
      show(reader.spots)
    }
    return join
  }

  /// Mixes the last frames by their shares. Each share is scaled up by what the frames before them would have given, so a loop
  /// that is shorter than its exposure comes out as if it had always been going round.
  private func expose(_ afterimage: Afterimage) throws {
    var (count, rest) = (0, Float(1))
    while count < shares.count, rest > 1e-4 {
      count += 1
      rest *= 1 - shares[shares.count - count]
    }
    var given: Float = 0
    let (sequence, buffers) = (try newSequence(), [FrameBuffer(size: job.size), FrameBuffer(size: job.size)])
    for (frame, share) in zip((job.frameCount - count)..., shares.suffix(count)) {
      try sequence.draw(frame: frame, into: buffers[frame % 2])
      let picture = ShownPicture(buffers[frame % 2], isTransparent: job.isTransparent)
      let isFirst = given == 0
      given += share * (1 - given)
      if isFirst { afterimage.keep(picture) } else { afterimage.mix(into: picture, share: share / given) }
    }
  }
}
