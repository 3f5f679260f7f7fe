import PhaseloopBase

/// A scene's `flow`: the velocity that carries its trails, as formulas of the place.
struct FlowField: Sendable {
  static let axes: [String] = ["x", "y"]
  /// For a scene that has a `flow` and does not say how long its trails are.
  static let usualTrails: Seconds = 3

  /// To the right, and up.
  private(set) var formulas: [Formula]

  /// Still air.
  init() throws { formulas = [try Formula("0"), try Formula("0")] }

  init(reading field: Field, vocabulary: Vocabulary) throws {
    try self.init()
    try field.allow(keys: Self.axes)
    for (key, member) in try field.members() { try set(key, to: member, vocabulary: vocabulary) }
  }

  mutating func set(_ axis: String, to field: Field, vocabulary: Vocabulary) throws {
    guard let index = Self.axes.firstIndex(where: axis.matches) else {
      throw field.unknownKey(axis, among: Self.axes)
    }
    let text = try field.string()
    formulas[index] = try reporting(at: field.place) { try Formula(text, in: .field, vocabulary: vocabulary) }
    formulas = Formula.sharingWork(formulas)
  }

  var json: JSON { JSON(members: zip(Self.axes, formulas).map { ($0, JSON($1.text)) }) }
}
