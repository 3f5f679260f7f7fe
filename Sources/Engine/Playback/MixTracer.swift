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
    artwork: Sleeve?, isTransparent: Bool = false, budget: WorkBudget = .live, workers: (any Workers)? = nil
  ) {
    tracer = StageTracer(artwork: artwork, budget: budget, workers: workers)
    self.isTransparent = isTransparent
  }

  /// Traces at the size that `list` has.
  package mutating func trace(_ snapshot: Snapshot, card: TitleCard? = nil, into list: inout DrawList) {
    lastImages.replaceSubrange(lastImages.indices, with: list.images)
    traceScenes(snapshot.mixer, at: snapshot.fraction, into: &list)
    if let lead = snapshot.lead { fade(&list, of: snapshot.mixer, into: lead) }

    let hasNewGround = tracer.usedPalette || (snapshot.lead?.mixer ?? snapshot.mixer).stage.scene.flow != nil
    // The card comes first, so that its shade lies under all other words.
    if let card, case let presence = TitleCard.presence(at: snapshot.cardAge), presence > 0 {
      traceOverlay(card.stage, at: 1, over: list, hasNewGround: hasNewGround)
      list.cardRoom = over.box(ofTextOnly: false).map { CardRoom(box: $0, presence: presence) }
      list.overlay(over, weight: Float(TitleCard.weight(at: snapshot.cardAge)))
    }
    for (index, overlay) in snapshot.mixer.overlays.enumerated() {
      traceOverlay(overlay, at: snapshot.fraction, over: list, hasNewGround: hasNewGround)
      // Overlays fade apart from the scenes, so that whatever stands still in them stays whole.
      if let lead = snapshot.lead {
        let ending = over
        traceOverlay(lead.mixer.overlays[index], at: lead.fraction, over: list, hasNewGround: hasNewGround)
        swap(&under, &over)
        over.crossFade(from: ending, to: under, amount: Float(lead.share))
      }
      if overlay.showsTitle {
        list.cardRoom = over.box(ofTextOnly: false).map { CardRoom(box: $0, presence: 1) }
      }
      list.overlay(over)
    }
  }

  /// Leaves it in `over`. A palette or a flowing scene may have brought a ground that the overlay's maker never saw, and
  /// lyrics are made for any.
  private mutating func traceOverlay(
    _ stage: Stage, at fraction: Double, over list: DrawList, hasNewGround: Bool
  ) {
    let ground = !isTransparent && (hasNewGround || stage.showsCaption) ? list.background : nil
    tracer.trace(stage, at: fraction, size: list.size, isTransparent: true, over: ground, into: &over)
    if !isTransparent, list.background.contrast == .black, over.hasShade {
      over.turnToInk(on: list.background.bottom)
    }
    guard stage.showsCaption, let room = list.cardRoom, let words = over.box(ofTextOnly: true) else { return }
    over.raise(by: room.lift(of: words))
  }

  /// Takes a picture part of the way to the start of its loop.
  private mutating func fade(_ list: inout DrawList, of mixer: SceneMixer, into lead: Snapshot.Lead) {
    var ending = list
    var beginning = DrawList(size: list.size)
    traceScenes(lead.mixer, at: lead.fraction, into: &beginning)
    let amount = Float(lead.share)
    if mixer.stage.scene.isVersion(of: lead.mixer.stage.scene) {
      list.crossFade(from: ending, to: beginning, amount: amount)
    } else {
      // The amount has been eased already, which this takes back.
      let progress = 0.5 - sin(asin(1 - 2 * Double(amount)) / 3)
      list.change(from: &ending, to: &beginning, by: .dissolve, progress: progress, morph: &morph)
    }
  }

  private mutating func traceScenes(_ mixer: SceneMixer, at fraction: Double, into list: inout DrawList) {
    var zoom = 0.0
    if case .repeating(_, let shown, let ticks, let length) = mixer.stutter {
      zoom = Self.stutterZoom * (1 - (Double(ticks) + fraction) / Double(length))
      traceStages(shown, at: fraction, into: &list)
    } else {
      traceStages(mixer, at: fraction, into: &list)
    }
    if !mixer.stage.jam.isAtRest {
      warper.apply(mixer.stage.jam, at: fraction, zoom: zoom, to: &list)
      tracePlayers(on: mixer.stage, at: fraction, into: &list)
    }
    let darkness = mixer.blackout.darkness(at: fraction)
    if darkness > 0 { list.darken(by: Float(darkness), isTransparent: isTransparent) }
  }

  private func tracePlayers(on stage: Stage, at fraction: Double, into list: inout DrawList) {
    let beat = stage.beatClock.beat(at: fraction)
    let delay = (1 - fraction + Double(stage.jam.waiting)) * Tick.duration
    let tracers = stage.jam.players.enumerated().filter { $1.presence > 0 }.map {
      (seat: Int, player: Bandmate) in
      WaveTracer(player, seat: seat, beat: beat, delay: delay, over: list)
    }
    // The hands come last, so that no player's ribbon hides another's hand.
    for tracer in tracers { tracer.traceRibbon(into: &list) }
    for tracer in tracers { tracer.traceHand(into: &list) }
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
