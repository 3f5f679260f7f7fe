import PhaseloopBase

package enum StickAxis: String, CaseIterable, Sendable {
  case leftX, leftY, rightX, rightY
}

/// What a scene's `controls` put on one axis.
package struct StickBinding: Sendable {
  package let target: Target
  /// What the stick covers, in place of the key's own range.
  package let range: ClosedRange<Double>?
  /// Or the factors by which it may change the scene's own value.
  let times: ClosedRange<Double>?

  init(reading field: Field, in scene: Scene) throws {
    var key = field
    if case .object = field.json.content {
      try field.allow(keys: ["key", "range", "times"])
      key = try field.required("key")
    }
    let target = Target(try key.string())
    _ = try reporting(at: key.place) { try scene.resolveMoving(target, byRatio: field["times"] != nil) }
    self.target = target
    range = try field["range"]?.range()
    times = try field["times"]?.range()
    guard let times, let given = field["times"] else { return }
    guard range == nil else { throw given.problem("give either \"range\" or \"times\", not both") }
    guard times.lowerBound > 0 else { throw given.problem("the factors must be above 0") }
  }

  package var isNarrowed: Bool { range != nil || times != nil }

  var json: JSON {
    guard isNarrowed else { return JSON(target.text) }
    return .object(["key": JSON(target.text), "range": range.map(JSON.init), "times": times.map(JSON.init)])
  }
}
