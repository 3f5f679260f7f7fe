/// One parameter of one layer, or of the scene itself.
package struct ParameterID: Hashable, Sendable {
  /// The layer's name, or for one that has none its position in digits, as `--set` writes it.
  package let layer: String?
  package let key: String
  /// Whether its offset counts doublings, which multiply the value after the plain offset is added.
  package var isRatio: Bool

  package init(layer: String?, key: String, isRatio: Bool = false) {
    self.layer = layer
    self.key = key
    self.isRatio = isRatio
  }

  package var plain: ParameterID { ParameterID(layer: layer, key: key) }
  package var ratio: ParameterID { ParameterID(layer: layer, key: key, isRatio: true) }

  /// `[LAYER.]KEY`
  package var text: String { layer.map { "\($0).\(key)" } ?? key }
}

extension Scene {
  /// Where a parameter's value lies in this scene.
  package struct Place {
    package let layer: Int?
    package let settings: Settings
    package let index: Int

    package var parameter: Parameter { settings.parameters[index] }
    package var value: Value? { settings[index] }
  }

  /// With no `layer`, a key of the scene itself.
  package func id(layer: Int?, key: String) -> ParameterID {
    ParameterID(layer: layer.map { layers[$0].name ?? String($0) }, key: key)
  }

  /// Nil if the scene has no such layer or key.
  package func place(of id: ParameterID) -> Place? {
    let layer = id.layer.flatMap { layerIndices[$0] }
    guard layer != nil || id.layer == nil else { return nil }
    let settings = settings(ofLayer: layer)
    return settings.index(ofKey: id.key).map { Place(layer: layer, settings: settings, index: $0) }
  }

  package func parameter(of id: ParameterID) -> Parameter? { place(of: id)?.parameter }

  func settings(ofLayer layer: Int?) -> Settings { layer.map { layers[$0].settings } ?? settings }

  package mutating func set(_ id: ParameterID, to value: Value) {
    guard let place = place(of: id) else { return }
    if let layer = place.layer {
      layers[layer].settings[place.index] = value
    } else {
      settings[place.index] = value
    }
  }
}
