import Diagnostics
import Formula
import Numerics

extension Stage {
  /// The scene with what the controls did folded into its numbers and formulas.
  package var dialledScene: Scene {
    var saved: Scene = scene
    for (id, offset) in offsets {
      guard let settings = scene.settings(ofLayer: id.layer), let index = settings.index(ofKey: id.key),
        let motion = settings.parameters[index].motion
      else { continue }
      if let formula = settings[index]?.formula {
        // A formula already at its limit of length or depth is kept as it is.
        let sum: Formula? = try? Formula("(\(formula.text)) + \(offset.brief(6))")
        saved.set(id, to: .formula(sum ?? formula))
      } else {
        var value: Double = baseValue(of: id) + offset
        value = motion.grain == .continuous ? (value * 1e6).rounded() / 1e6 : value.rounded()
        if settings.parameters[index] === Scene.palette { value = Palette.wrapped(value) }
        saved.set(id, to: .number(value.clamped(to: motion.limits)))
      }
    }
    return saved
  }

  /// This stage with an edited scene. Time and phases carry on, and so do the offsets of values that the
  /// edit left alone. Layers are matched by name, or else by position.
  package func reloaded(with edited: Scene) -> Stage {
    let sources: [Int] = edited.layers.enumerated().map { (index: Int, layer: Layer) in
      scene.layers.firstIndex { $0.name != nil && $0.name == layer.name }
        ?? min(index, scene.layers.count - 1)
    }
    let known: [[Double]] = phases
    var stage = Stage(edited, clock: clock, phases: sources.map { known[$0] })
    for (id, offset) in offsets {
      let moved = ParameterID(layer: id.layer.map { sources.firstIndex(of: $0) ?? -1 }, key: id.key)
      if edited.text(of: moved) == scene.text(of: id) { stage.setOffset(offset, of: moved) }
    }
    stage.change {
      $0.swell = dialled.swell
      $0.brake = dialled.brake
    }
    return stage
  }

  /// New values for a layer's parameters, chosen to look good.
  package func mutation(ofLayer index: Int, using random: inout SeededRandom) -> [(
    id: ParameterID, value: Double
  )] {
    let layer: Layer = scene.layers[index]
    func id(_ parameter: Parameter) -> ParameterID { ParameterID(layer: index, key: parameter.key) }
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

extension Scene {
  fileprivate func text(of id: ParameterID) -> String? {
    parameter(of: id).flatMap { (parameter: Parameter) in
      settings(ofLayer: id.layer)?[parameter].map { parameter.json($0).compact }
    }
  }
}
