import PhaseloopBase

/// Turns a mixer's stages into one draw list.
package struct MixTracer {
  /// A stutter starts this much closer each time, so that even a slow scene jerks.
  private static let stutterZoom: Double = 0.012

  private var tracer: StageTracer
  private let isTransparent: Bool
  private var under: DrawList = DrawList(size: PixelSize(width: 1, height: 1))
  private var over: DrawList = DrawList(size: PixelSize(width: 1, height: 1))

  private var morph: Morph = Morph()
  private var warper: Warper = Warper()
  /// The last frame's, which the artwork can only find again while something holds them.
  private var lastImages: [PlacedImage] = []

  package init(
    artwork: (any ArtworkSource)?, isTransparent: Bool = false, budget: WorkBudget = .live,
    workers: (any Workers)? = nil
  ) {
    tracer = StageTracer(artwork: artwork, budget: budget, workers: workers)
    self.isTransparent = isTransparent
  }

  /// Traces at the size that `list` has, `fraction` of the way through the last tick.
  package mutating func trace(_ mixer: SceneMixer, at fraction: Double, into list: inout DrawList) {
    holdImages(of: list)
    traceScenes(mixer, at: fraction, into: &list)
    let ground = ground(of: mixer, in: list)
    for overlay in mixer.overlays {
      tracer.trace(overlay, at: fraction, size: list.size, isTransparent: true, over: ground, into: &over)
      list.overlay(over)
    }
  }

  /// The picture `amount` of the way from one mixer's to another's. Their overlays fade apart from the scenes, so
  /// that whatever stands still in them stays whole.
  mutating func trace(
    from first: (mixer: SceneMixer, fraction: Double), to second: (mixer: SceneMixer, fraction: Double),
    amount: Float,
    into list: inout DrawList
  ) {
    holdImages(of: list)
    var ending = DrawList(size: list.size)
    var beginning = ending
    traceScenes(first.mixer, at: first.fraction, into: &ending)
    traceScenes(second.mixer, at: second.fraction, into: &beginning)
    if first.mixer.stage.scene.isVersion(of: second.mixer.stage.scene) {
      list.crossFade(from: ending, to: beginning, amount: amount)
    } else {
      // The amount has been eased already, which this takes back.
      let progress = 0.5 - sin(asin(1 - 2 * Double(amount)) / 3)
      list.change(from: &ending, to: &beginning, by: .dissolve, progress: progress, morph: &morph)
    }
    let ground = ground(of: second.mixer, in: list)
    for (old, new) in zip(first.mixer.overlays, second.mixer.overlays) {
      tracer.trace(old, at: first.fraction, size: list.size, isTransparent: true, over: ground, into: &ending)
      tracer.trace(
        new, at: second.fraction, size: list.size, isTransparent: true, over: ground, into: &beginning)
      over.crossFade(from: ending, to: beginning, amount: amount)
      list.overlay(over)
    }
  }

  /// A palette or a flowing scene may have brought a ground that the overlay's maker never saw.
  private func ground(of mixer: SceneMixer, in list: DrawList) -> Gradient? {
    !isTransparent && (tracer.usedPalette || mixer.stage.scene.flow != nil) ? list.background : nil
  }

  private mutating func holdImages(of list: DrawList) {
    lastImages.replaceSubrange(lastImages.indices, with: list.images)
  }

  private mutating func traceScenes(_ mixer: SceneMixer, at fraction: Double, into list: inout DrawList) {
    var zoom = 0.0
    if case .repeating(_, let shown, let ticks, let length) = mixer.stutter {
      zoom = Self.stutterZoom * (1 - (Double(ticks) + fraction) / Double(length))
      traceStages(shown, at: fraction, into: &list)
    } else {
      traceStages(mixer, at: fraction, into: &list)
    }
    if !mixer.stage.jam.isAtRest { warper.apply(mixer.stage.jam, at: fraction, zoom: zoom, to: &list) }
    let darkness = mixer.blackout.darkness(at: fraction)
    if darkness > 0 { list.darken(by: Float(darkness), isTransparent: isTransparent) }
  }

  private mutating func traceStages(_ mixer: SceneMixer, at fraction: Double, into list: inout DrawList) {
    let size = list.size
    let oldest = mixer.outgoing.first?.stage ?? mixer.stage
    tracer.trace(oldest, at: fraction, size: size, isTransparent: isTransparent, into: &list)
    for (index, fade) in mixer.outgoing.enumerated() {
      let next = index + 1 < mixer.outgoing.count ? mixer.outgoing[index + 1].stage : mixer.stage
      swap(&under, &list)
      tracer.trace(next, at: fraction, size: size, isTransparent: isTransparent, into: &over)
      let progress = (Double(fade.elapsed - 1) + fraction) / Double(fade.length)
      if fade.transition == .dissolve, fade.stage.scene.isVersion(of: next.scene) {
        list.crossFade(from: under, to: over, amount: Float(ease(progress)))
      } else {
        list.change(
          from: &under, to: &over, by: fade.transition, progress: progress.clamped(to: 0...1), morph: &morph)
      }
    }
  }
}

extension Scene {
  /// Such as an edit of it. Two versions dissolve item by item, so that what they share stays whole.
  fileprivate func isVersion(of other: Scene) -> Bool {
    name == other.name && layers.first?.shape.name == other.layers.first?.shape.name
      && layers.count == other.layers.count
  }
}
