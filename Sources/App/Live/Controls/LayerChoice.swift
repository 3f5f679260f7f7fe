import PhaseloopEngine

/// Which layers the controls reach, and so which parameters.
package struct LayerChoice: Sendable {
  /// Nil for all of them.
  package private(set) var layer: Int?

  /// Steps through all layers, and then each one.
  mutating func step(by step: Int, in scene: Scene) {
    let count = scene.layers.count + 1
    let next = ((layer.map { $0 + 1 } ?? 0) + step + count) % count
    layer = next == 0 ? nil : next - 1
  }

  mutating func follow(_ match: LayerMatch) { layer = layer.flatMap(match.position) }

  /// The keys that can move and would show: the dials, each shape's own, the scene's, and the common ones.
  func keys(on stage: Stage) -> [String] {
    let layers = stage.scene.layers(reachedBy: layer)
    let dials = stage.scene.dials.filter { (dial: Parameter) in
      layer.map(stage.scene.readers(ofDial: dial.key).contains) ?? true
    }
    func mattering(_ parameters: some Sequence<Parameter>, in layers: [Int]) -> [Parameter] {
      parameters.filter { (parameter: Parameter) in layers.contains { stage.matters(parameter, inLayer: $0) }
      }
    }
    let own = layers.flatMap { mattering(stage.scene.layers[$0].shape.parameters, in: [$0]) }
    let first = mattering(Layer.commonParameters.prefix(4), in: layers)
    let all =
      dials + own + first + [Scene.glow, Scene.trails, Scene.palette]
      + mattering(Layer.commonParameters.dropFirst(4), in: layers)
    return all.filter { $0.motion != nil }.map(\.key).unique(by: \.self)
  }

  /// The scene's own key, or that key on each chosen layer that has it.
  func parameters(key: String, in scene: Scene) -> [ParameterID] {
    if scene.settings.index(ofKey: key) != nil { return [ParameterID(layer: nil, key: key)] }
    return scene.layers(reachedBy: layer).map { scene.id(layer: $0, key: key) }.filter {
      scene.parameter(of: $0)?.motion != nil
    }
  }

  func parameters(on axis: StickAxis, in scene: Scene) -> [ParameterID] {
    scene.parameters(on: axis, for: .dialling(layer: layer))
  }
}
