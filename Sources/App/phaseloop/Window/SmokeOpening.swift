import PhaseloopBase
import PhaseloopEngine
import PhaseloopExport
import PhaseloopPosix
import PhaseloopRaster

/// Gives a scene that begins to flow the smoke of its past. That is made in the background, and then faded in.
struct SmokeOpening {
  private static let fade: Seconds = 0.3
  /// Older smoke is too faint to be worth the wait.
  private static let longestPast: Seconds = 4

  private let artwork: Artwork
  private var making: BackgroundWork<Smoke>?
  /// When it was ready, in ticks, while it is fading in.
  private var arrival: Double?

  init(artwork: Artwork) { self.artwork = artwork }

  var isUnderWay: Bool { making != nil || arrival != nil }

  /// Call it when the renderer's list has been traced from `mixer`.
  mutating func update(_ renderer: FrameRenderer, showing mixer: SceneMixer, at position: Double) {
    if let ready = making?.answer {
      making = nil
      renderer.painter.openSmoke { $0.take(from: ready) }
      arrival = position
    } else if making == nil, renderer.needsSmoke, let past = SmokePast(of: mixer) {
      let seconds = min(Self.longestPast, Seconds(renderer.list.light.flow?.life ?? 0))
      making = BackgroundWork { [artwork, size = renderer.list.size] in
        let smoke = Smoke()
        smoke.runIn(past, seconds: seconds, size: size, artwork: artwork, pool: WorkerPool(threadCount: 1))
        return smoke
      }
    }
    let progress = arrival.map { (position - $0) / Double(Tick.count(in: Self.fade)) } ?? 1
    if progress >= 1 { arrival = nil }
    renderer.painter.smokeOpacity = making == nil ? Float(ease(progress)) : 0
  }
}
