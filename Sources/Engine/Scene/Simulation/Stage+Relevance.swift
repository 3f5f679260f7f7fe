extension Stage {
  /// Whether moving a layer's key could change the picture, as its other keys now stand.
  package func matters(_ parameter: Parameter, inLayer index: Int) -> Bool {
    let layer = scene.layers[index]
    let settings = layer.settings
    func isOn(_ other: Parameter, inLayer layer: Int? = index) -> Bool {
      let id = scene.id(layer: layer, key: other.key)
      return scene.place(of: id)?.value?.formula != nil || baseValue(of: id) + offset(of: id) != 0
    }
    guard !layer.shape.ignores(parameter), !layer.shape.overrules(parameter, settings) else { return false }
    let hasPalette =
      !layer.shape.isArtwork
      && (scene.ownPalette != nil || [Scene.palette, Scene.namedPalette].contains { isOn($0, inLayer: nil) })
    switch parameter.key {
    case Layer.speed.key, Layer.phase.key:
      return settings.formulas.contains { $0.reads(.phase) } || layer.shape.followsPhase { isOn($0) }
    case Layer.perspective.key: return [Layer.z, Layer.pitch, Layer.yaw].contains { isOn($0) }
    case Layer.smoke.key: return scene.flow != nil && layer.isLit
    case Layer.colorShift.key: return hasPalette || settings.colors(Layer.color)?.count ?? 1 > 1
    case Layer.bend.key: return !layer.shape.isArtwork
    case Layer.radius.key: return isOn(Layer.bend) || layer.shape.overrules(Layer.bend, settings)
    case Layer.fillAlpha.key: return settings.choice(Layer.fill, or: Fill.none) != .none
    default: return parameter !== layer.shape.hueKey || !hasPalette && settings.colors(Layer.color) == nil
    }
  }
}
