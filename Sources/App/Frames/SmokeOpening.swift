import PhaseloopBase
import PhaseloopEngine
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopRaster

/// Gives a scene that begins to flow the smoke of its past. For the window, that is made in the background, and faded in.
struct SmokeOpening {
  private static let fade: Seconds = 0.3

  private let use: Compositor.Use
  /// Whether position 0 has nothing before it.
  private let beginsShow: Bool
  private let artwork: (any ArtworkSource & Sendable)?
  private let pool: WorkerPool
  private var hasStamped: Bool = false
  private var making: BackgroundWork<SmokeState?>?
  /// When it was ready, in ticks, while it is fading in.
  private var arrival: Double?

  init(for use: Compositor.Use, beginsShow: Bool, artwork: (any ArtworkSource & Sendable)?, pool: WorkerPool)
  {
    (self.use, self.beginsShow, self.artwork, self.pool) = (use, beginsShow, artwork, pool)
  }

  var isUnderWay: Bool { making != nil || arrival != nil }

  mutating func update(
    _ painter: any Painter, drawing list: DrawList, of snapshot: Snapshot, at position: Double
  ) {
    // An export that begins later than the show has a run-in that is long enough without a past.
    let wantsPast = use != .export || hasStamped || (position == 0 && beginsShow)
    hasStamped = true
    if let made = making?.answer {
      if let made { painter.smoke.carryOn(from: made) }
      (making, arrival) = (nil, position)
    } else if wantsPast, making == nil, painter.smoke.isEmpty, let life = list.light.flow?.life, life > 0,
      let past = snapshot.smokePast
    {
      let make = maker(of: past, lasting: Seconds(life), for: painter, playing: snapshot.playing)
      if use == .window {
        making = BackgroundWork { SmokeState(of: make(WorkerPool(threadCount: 1))) }
      } else if let made = SmokeState(of: make(pool), joinsStrokes: true) {
        painter.smoke.carryOn(from: made)
      }
    }
    let progress = arrival.map { (position - $0) / Double(Tick.count(in: Self.fade)) } ?? 1
    if progress >= 1 { arrival = nil }
    painter.smokeOpacity = making == nil ? Float(ease(progress)) : 0
  }

  private func maker(of past: SmokePast, lasting life: Seconds, for painter: any Painter, playing: NowPlaying)
    -> @Sendable (WorkerPool) -> Smoke
  {
    // Where someone is waiting, older smoke is too faint to be worth it.
    let seconds = min(life, use == .export ? .infinity : use == .window ? 4 : 2)
    let steps = Tick.seconds(in: SmokePast.spacing) * TrailStep.stampsPerSecond
    return { [artwork, size = painter.size, isCoarse = painter.smoke.planner.isCoarse] (pool: WorkerPool) in
      let smoke = Smoke(isCoarse: isCoarse)
      past.trace(seconds: seconds, size: size, artwork: artwork.map { Sleeve($0, playing: playing) }) {
        smoke.advance(to: $0, steps: steps, pool: pool)
      }
      return smoke
    }
  }
}
