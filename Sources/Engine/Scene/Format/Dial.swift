/// A named parameter that a scene declares for itself, for its formulas to read.
package struct Dial: Sendable {
  /// Whether echoes read its present value, and not the one that they were born with.
  let movesAllEchoes: Bool
}

extension Parameter {
  /// The declaration of a dial. Its value is read like any other key's.
  convenience init(dial name: String, reading field: Field) throws {
    try field.allow(keys: ["value", "range", "allEchoes"])
    let range = try field["range"]?.range() ?? 0...1
    let motion = Motion(
      range: range, limits: Self.wideLimits, step: nil, grain: .continuous, variation: nil,
      scope: .scene, isRatio: range.lowerBound > 0)
    let dial = Dial(movesAllEchoes: try field["allEchoes"]?.bool() ?? false)
    self.init(name, .number(motion), .number(range.lowerBound), dial: dial, "one of the scene's dials")
  }

  func dialJSON(_ value: Value?) -> JSON {
    .object([
      "value": value.map(json), "range": motion.map { JSON($0.range) },
      "allEchoes": dial?.movesAllEchoes == true ? JSON(true) : nil,
    ])
  }
}
