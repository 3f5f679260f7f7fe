import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix
import PhaseloopRaster

extension Smoke {
  /// Gives off the smoke that a scene opens with. `seconds` is how long that lasts.
  package func runIn(
    _ past: SmokePast, seconds: Seconds, size: PixelSize, artwork: (any ArtworkSource)?, pool: WorkerPool
  ) {
    let steps = SmokePast.spacing * Int(TrailStep.stampsPerSecond) / Tick.rate
    past.trace(seconds: seconds, size: size, artwork: artwork) { advance(to: $0, steps: steps, pool: pool) }
  }
}
