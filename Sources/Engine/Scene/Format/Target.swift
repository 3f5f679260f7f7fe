import PhaseloopBase

/// `[LAYER.]KEY`, as `--set` and `controls` write it.
package struct Target: Sendable {
  package let text: String
  package let layer: String?
  package let key: String

  package init(_ text: String) {
    self.text = text
    let dot: String.Index? = text.firstIndex(of: ".")
    layer = dot.map { text[..<$0].trimmed }
    key = text[(dot.map(text.index(after:)) ?? text.startIndex)...].trimmed
  }
}

extension Scene {
  package func title(ofLayer index: Int) -> String {
    layers[index].name ?? "\(layers[index].shape.name) \(index)"
  }

  /// Without a layer, a target is the scene's key, or else that key on every layer that has it.
  package func resolve(_ target: Target) throws -> [ParameterID] {
    if target.layer == nil, let index = settings.index(ofKey: target.key) {
      return [ParameterID(layer: nil, key: settings.parameters[index].key)]
    }
    let chosen: [Int] = try target.layer.map { [try layerIndex($0)] } ?? Array(layers.indices)
    let ids: [ParameterID] = chosen.compactMap { (layer: Int) in
      parameter(of: id(layer: layer, key: target.key)).map { id(layer: layer, key: $0.key) }
    }
    guard ids.isEmpty else { return ids }
    let keys: [String] =
      chosen.flatMap { layers[$0].settings.parameters.map(\.key) }
      + (target.layer == nil ? (Self.parameters + dials).map(\.key) + ["background", "flow"] : [])
    throw Problem.badInput(
      "unknown key \(quoted(target.key))" + suggestion(for: target.key, among: Set(keys).sorted()))
  }

  /// The same, for a key that must be able to move.
  package func resolveMoving(_ target: Target, byRatio: Bool) throws -> [ParameterID] {
    let ids = try resolve(target)
    guard ids.allSatisfy({ parameter(of: $0)?.motion != nil }) else {
      throw Problem.badInput("\(quoted(target.key)) is not a number that can move")
    }
    guard !byRatio || ids.allSatisfy({ parameter(of: $0)?.motion?.isRatio == true }) else {
      throw Problem.badInput("\(quoted(target.key)) is not a size or a frequency, so it takes no \"times\"")
    }
    return ids
  }

  package func layerIndex(_ name: String) throws -> Int {
    if let index = Int(name) {
      guard layers.indices.contains(index) else {
        throw Problem.badInput("there is no layer \(index); the scene has layers 0 to \(layers.count - 1)")
      }
      return index
    }
    guard let index = layers.firstIndex(where: { $0.name?.matches(name) == true }) else {
      throw Problem.badInput(
        "no layer is named \(quoted(name))" + suggestion(for: name, among: layers.compactMap(\.name)))
    }
    return index
  }
}
