/// A named parameter that a scene declares for itself, for its formulas to read.
package struct Dial: Sendable {
  /// Whether echoes read its present value, and not the one that they were born with.
  let movesAllEchoes: Bool
}

extension Parameter {
  /// The declaration of a dial. Its value is read like any other key's.
  static func dial(_ name: String, reading field: Field) throws -> Parameter {
    try field.allow(keys: ["value", "range", "allEchoes"])
    let range = try field["range"]?.range() ?? 0...1
    let dial = Dial(movesAllEchoes: try field["allEchoes"]?.bool() ?? false)
    return .number(
      name, range.lowerBound, range: range, scope: .scene, isRatio: range.lowerBound > 0, dial: dial,
      "one of the scene's dials")
  }

  func dialJSON(_ value: Value?) -> JSON {
    .object([
      "value": value.map(json), "range": motion.map { JSON($0.range) },
      "allEchoes": dial?.movesAllEchoes == true ? JSON(true) : nil,
    ])
  }
}
