/// Which layer of an edited scene is which layer of the scene as it was.
package struct LayerMatch {
  private let old: Scene
  private let edited: Scene
  /// For each edited layer its position before; nil for a newcomer.
  private(set) var origins: [Int?]

  /// The surest signs count first: the same name, the same text, the same shape, and last the same place.
  package init(from old: Scene, to edited: Scene) {
    self.old = old
    self.edited = edited
    origins = Array(repeating: nil, count: edited.layers.count)
    pair { (_: Int, layer: Layer) in layer.name?.lowercased() }
    pair { (_: Int, layer: Layer) in layer.shape.name + JSON(members: layer.settings.members).compact }
    pair { (_: Int, layer: Layer) in layer.name == nil ? layer.shape.name : nil }
    pair { (index: Int, _: Layer) in String(index) }
  }

  /// Nil if it is gone.
  package func position(ofOldLayer index: Int) -> Int? { origins.firstIndex(of: index) }

  /// The same parameter in the edited scene; nil if it is gone.
  package func sameKey(as id: ParameterID) -> ParameterID? {
    guard let before = old.place(of: id) else { return nil }
    let layer = before.layer.flatMap(position)
    guard layer != nil || before.layer == nil else { return nil }
    var moved = edited.id(layer: layer, key: id.key)
    moved.isRatio = id.isRatio
    return edited.place(of: moved) == nil ? nil : moved
  }

  /// The same, and nil too if the edit gave it a new value.
  package func counterpart(of id: ParameterID) -> ParameterID? {
    func text(_ place: Scene.Place) -> String? { place.value.map { place.parameter.json($0).compact } }
    return sameKey(as: id).flatMap {
      edited.place(of: $0).map(text) == old.place(of: id).map(text) ? $0 : nil
    }
  }

  /// Pairs off, in order, the layers that are still single and have the same sign.
  private mutating func pair(by sign: (Int, Layer) -> String?) {
    var waiting: [String: [Int]] = [:]
    for index in old.layers.indices.reversed() where !origins.contains(index) {
      if let sign = sign(index, old.layers[index]) { waiting[sign, default: []].append(index) }
    }
    for index in edited.layers.indices where origins[index] == nil {
      origins[index] = sign(index, edited.layers[index]).flatMap { waiting[$0]?.popLast() }
    }
  }
}
