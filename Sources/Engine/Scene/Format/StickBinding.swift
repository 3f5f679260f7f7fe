import PhaseloopBase

package enum StickAxis: String, CaseIterable, Sendable {
  case leftX, leftY, rightX, rightY
}

/// What a scene's `controls` put on one axis.
package struct StickBinding: Sendable {
  package let target: Target
  /// What the stick covers, in place of the key's own range.
  package let range: ClosedRange<Double>?

  init(reading field: Field, in scene: Scene) throws {
    var key = field
    if case .object = field.json.content {
      try field.allow(keys: ["key", "range"])
      key = try field.required("key")
    }
    let target = Target(try key.string())
    let ids = try reporting(at: key.place) { try scene.resolve(target) }
    guard ids.allSatisfy({ scene.parameter(of: $0)?.motion != nil }) else {
      throw key.problem("\(quoted(target.key)) is not a number that can move")
    }
    self.target = target
    range = try field["range"]?.range()
  }

  var json: JSON {
    range.map { .object(["key": JSON(target.text), "range": JSON($0)]) } ?? JSON(target.text)
  }
}
