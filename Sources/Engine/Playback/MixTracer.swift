import PhaseloopBase

/// Turns a mixer's stages into one draw list.
package struct MixTracer {
  private var tracer: StageTracer
  private let isTransparent: Bool
  private var under: DrawList = DrawList(size: PixelSize(width: 1, height: 1))
  private var over: DrawList = DrawList(size: PixelSize(width: 1, height: 1))

  package init(artwork: (any ArtworkSource)?, isTransparent: Bool = false, budget: WorkBudget = .live) {
    tracer = StageTracer(artwork: artwork, budget: budget)
    self.isTransparent = isTransparent
  }

  /// Traces at the size that `list` has, `fraction` of the way through the last tick.
  package mutating func trace(_ mixer: SceneMixer, at fraction: Double, into list: inout DrawList) {
    let size = list.size
    let oldest = mixer.outgoing.first?.stage ?? mixer.stage
    tracer.trace(oldest, at: fraction, size: size, isTransparent: isTransparent, into: &list)
    for (index, fade) in mixer.outgoing.enumerated() {
      let next = index + 1 < mixer.outgoing.count ? mixer.outgoing[index + 1].stage : mixer.stage
      swap(&under, &list)
      tracer.trace(next, at: fraction, size: size, isTransparent: isTransparent, into: &over)
      let progress = (Double(fade.elapsed - 1) + fraction) / Double(fade.length)
      list.crossFade(from: under, to: over, amount: Float(ease(progress)))
    }
    let darkness = mixer.blackout.darkness(at: fraction)
    if darkness > 0 { list.darken(by: Float(darkness), isTransparent: isTransparent) }
  }
}
