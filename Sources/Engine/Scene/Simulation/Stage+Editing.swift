import PhaseloopBase

extension Stage {
  /// The scene with what the controls did, or a `share` of it, folded into its numbers and formulas.
  package func dialledScene(share: Double = 1) -> Scene {
    var saved = scene
    for (id, offset) in offsets {
      guard let place = scene.place(of: id), let motion = place.parameter.motion else { continue }
      if let formula = place.value?.formula {
        // A formula already at its limit of length or depth is kept as it is.
        let sum = try? Formula("(\(formula.text)) + \(offset.brief(6))", vocabulary: scene.vocabulary)
        saved.set(id, to: .formula(sum ?? formula))
      } else {
        // Only a layer's numbers add to the work of a frame.
        var value = baseValue(of: id) + offset * (id.layer == nil ? 1 : share)
        value = motion.grain == .continuous ? (value * 1e6).rounded() / 1e6 : value.rounded()
        if place.parameter === Scene.palette { value = Palette.wrapped(value) }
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
    stage.setOffsets(offsets, across: match)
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

  /// Takes up offsets that were dialled in before the scene was edited.
  package mutating func setOffsets(_ offsets: [(id: ParameterID, offset: Double)], across match: LayerMatch) {
    for (id, offset) in offsets {
      if let moved = match.counterpart(of: id) { setOffset(offset, of: moved) }
    }
  }

  /// New values for the scene's dials, each well away from where it is. One that is a formula moves by itself.
  package func mutationOfDials(using random: inout SeededRandom) -> [(id: ParameterID, value: Double)] {
    scene.dials.compactMap { (dial: Parameter) in
      guard let range = dial.motion?.range, scene.settings[dial]?.formula == nil else { return nil }
      let id = ParameterID(layer: nil, key: dial.key)
      let share = (baseValue(of: id) + offset(of: id) - range.lowerBound) / range.span
      return (id, range.lowerBound + range.span * flooredRemainder(share + random.next(in: 0.25...0.75), 1))
    }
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
