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
    let layers = layers(in: stage.scene)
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
    var seen: Set<String> = []
    return all.filter { $0.motion != nil && seen.insert($0.key).inserted }.map(\.key)
  }

  /// With no layer chosen, locked layers, text and images are left alone, unless there is nothing else.
  func layers(in scene: Scene) -> [Int] {
    if let layer { return [layer] }
    let waves = scene.layers.indices.filter { !scene.layers[$0].isLocked }
    return waves.isEmpty ? Array(scene.layers.indices) : waves
  }

  /// The scene's own key, or that key on each chosen layer that has it.
  func parameters(key: String, in scene: Scene) -> [ParameterID] {
    if scene.settings.index(ofKey: key) != nil { return [ParameterID(layer: nil, key: key)] }
    return layers(in: scene).map { scene.id(layer: $0, key: key) }.filter {
      scene.parameter(of: $0)?.motion != nil
    }
  }

  /// What the scene's `controls` put on an axis, or else what it usually drives.
  func parameters(on axis: StickAxis, in scene: Scene) -> [ParameterID] {
    let bound = scene.controls[axis].map { parameters(of: $0.target, in: scene) } ?? []
    return bound.isEmpty ? usualParameters(on: axis, in: scene) : bound
  }

  private func usualParameters(on axis: StickAxis, in scene: Scene) -> [ParameterID] {
    layers(in: scene).map { (layer: Int) in
      switch axis {
      case .leftX: scene.id(layer: layer, key: scene.layers[layer].shape.stickX.key)
      case .leftY: scene.id(layer: layer, key: scene.layers[layer].shape.stickY.key)
      case .rightX: scene.id(layer: layer, key: Layer.speed.key)
      case .rightY: scene.id(layer: layer, key: Layer.lineWidth.key)
      }
    }
  }

  private func parameters(of target: Target, in scene: Scene) -> [ParameterID] {
    let reached = Set(layers(in: scene))
    return ((try? scene.resolve(target)) ?? []).filter { (id: ParameterID) in
      guard let index = scene.place(of: id)?.layer else {
        // Whoever has chosen one layer must not move the others through a dial.
        return layer == nil || scene.readers(ofDial: id.key).allSatisfy { $0 == layer }
      }
      // Text and images are only passed over by default, so a scene may still put one on a stick by name.
      let isNamed = layer == nil && target.layer != nil && !scene.layers[index].saysLocked
      return reached.contains(index) || isNamed
    }
  }
}
