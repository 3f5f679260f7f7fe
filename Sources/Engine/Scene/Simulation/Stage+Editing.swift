import PhaseloopBase

extension Stage {
  /// The scene with what the controls did, or a `share` of it, folded into its numbers and formulas.
  package func dialledScene(share: Double = 1) -> Scene {
    var saved = scene
    saved.gestures = gestures
    for id in Set(offsets.map(\.id.plain)) {
      guard let place = scene.place(of: id), let motion = place.parameter.motion else { continue }
      // Only a layer's numbers add to the work of a frame.
      let share = id.layer == nil ? 1 : share
      let factor = exp2(offset(of: id.ratio) * share).clamped(to: Parameter.wideLimits)
      let offset = offset(of: id)
      if let formula = place.value?.formula {
        // A formula already at its limit of length or depth is kept as it is.
        var text = formula.text
        if offset != 0 { text = "(\(text)) + \(offset.brief(6))" }
        if factor != 1 { text = "(\(text))*\(factor.brief(6))" }
        saved.set(id, to: .formula((try? place.parameter.formula(text, in: scene.vocabulary)) ?? formula))
      } else {
        var value = (baseValue(of: id) + offset * share) * factor
        value = motion.grain == .continuous ? (value * 1e6).rounded() / 1e6 : value.rounded()
        if let cycle = Scene.cycle(ofKey: id.key) { value = flooredRemainder(value, cycle) }
        saved.set(id, to: .number(value.clamped(to: motion.limits)))
      }
    }
    return saved
  }

  /// This stage with an edited scene. Time, phases and echoes carry on, and so do the offsets of values that the
  /// edit left alone.
  package func reloaded(with edited: Scene) -> Stage {
    let match = LayerMatch(from: scene, to: edited)
    let known = phases
    var stage = Stage(edited, clock: clock, phases: match.origins.map { $0.map { known[$0] } ?? [] })
    stage.takeUp(dialling, across: match)
    stage.change {
      $0.swell = dialled.swell
      $0.brake = dialled.brake
    }
    stage.echoRecords = echoRecords.compactMap { (record: EchoRecord) in
      let offsets = record.offsets.compactMap { id, offset in match.counterpart(of: id).map { ($0, offset) } }
      return match.position(ofOldLayer: record.layer).map {
        EchoRecord(layer: $0, birth: record.birth, offsets: offsets, phases: record.phases)
      }
    }
    return stage
  }

  /// What was played on a scene, and is kept while it is away or is edited.
  package struct Dialling: Sendable {
    package let offsets: [(id: ParameterID, offset: Double)]
    /// Nil while they are the scene's own.
    package let gestures: [Gesture]?

    package var isPlayed: Bool { !offsets.isEmpty || gestures != nil }
  }

  package var dialling: Dialling {
    Dialling(offsets: offsets, gestures: gestures == scene.gestures ? nil : gestures)
  }

  /// The scene may have been edited since.
  package mutating func takeUp(_ dialling: Dialling, across match: LayerMatch) {
    for (id, offset) in dialling.offsets {
      if let moved = match.counterpart(of: id) { setOffset(offset, of: moved) }
    }
    if let looped = dialling.gestures { gestures = looped.moving(match.sameKey) }
  }

  /// `id`, or its ratio if a stick multiplies it.
  package func stickParameter(_ id: ParameterID) -> ParameterID {
    guard let place = scene.place(of: id), place.parameter.motion?.isRatio == true else { return id }
    let range = scene.binding(of: id)?.range
    guard place.value?.formula == nil else { return range == nil ? id.ratio : id }
    return baseValue(of: id) + offset(of: id) > 0 && range?.lowerBound ?? 1 > 0 ? id.ratio : id
  }

  /// The offsets that a stick covers.
  package func stickReach(of id: ParameterID) -> ClosedRange<Double> {
    scene.reach(of: id, from: baseValue(of: id) + (id.isRatio ? offset(of: id.plain) : 0))
  }

  /// Whether a mutation may scale it well away from the scene's own value.
  package func mayScale(_ id: ParameterID) -> Bool {
    guard let place = scene.place(of: id), let layer = place.layer, let motion = place.parameter.motion else {
      return false
    }
    return motion.isRatio && motion.variation?.span ?? 0 > 0.1
      && scene.layers[layer].shape.mayVary(place.parameter, place.settings)
  }

  /// New values for a layer's parameters, chosen to look good.
  package func mutation(ofLayer index: Int, using random: inout SeededRandom) -> [(
    id: ParameterID, value: Double
  )] {
    let layer: Layer = scene.layers[index]
    func id(_ parameter: Parameter) -> ParameterID { scene.id(layer: index, key: parameter.key) }
    // Seeding by key moves the same key of every layer alike, so layers that belong together stay together.
    let seed: UInt64 = random.next()
    let scaled: [(Parameter, Double)] = layer.settings.parameters.compactMap { (parameter: Parameter) in
      guard let motion = parameter.motion, let variation = motion.variation,
        layer.shape.mayVary(parameter, layer.settings)
      else { return nil }
      var own = SeededRandom(seed: seed ^ parameter.identity)
      let base: Double = baseValue(of: id(parameter))
      let value: Double = (base * own.next(in: variation)).clamped(to: motion.range.widened(toInclude: base))
      return (parameter, motion.grain == .continuous ? value : base + (value - base).rounded())
    }
    let chosen: [(Parameter, Double)] = layer.shape.mutation(
      of: { baseValue(of: id($0)) + offset(of: id($0)) }, using: &random)
    return (scaled + chosen).map { (id($0), $1) }
  }
}
