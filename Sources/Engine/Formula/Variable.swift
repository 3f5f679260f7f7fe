/// A name that a formula can read. The parser, the manual and the schema all follow from its declaration.
package enum Variable: Hashable, CaseIterable, Sendable {
  case t, beats, bpm, i, n, age, phase, aspect, cover
  case meter(Meter)
  /// Formulas call it `x` or `u`.
  case sample
  case near, y

  /// When it comes to be known. A key can read whatever is known by the time that the key is worked out.
  package enum Scope: Int, Sendable {
    case nothing
    /// One value for the whole scene.
    case scene
    /// One for each copy and echo of a layer.
    case copy
    /// Once that copy's phase has been worked out, and the picture's size is known.
    case drawing
    /// One for each point of a curve.
    case curve
    /// Once that point has its place in space.
    case point
    /// One for each place in a `flow`, which belongs to no layer.
    case field
    /// For a let, which may be used in any of these.
    case anywhere

    var names: [String] { Variable.allCases.filter(knows).flatMap(\.names) }

    func knows(_ variable: Variable) -> Bool {
      guard self == .field else { return variable.scope.rawValue <= rawValue }
      return [.scene, .field].contains(variable.scope) || variable == .sample || variable == .aspect
    }
  }

  package static let allCases: [Variable] =
    [.t, .beats, .bpm] + Meter.allCases.filter { $0.meaning != nil }.map(meter) + [
      .i, .n, .age, .phase, .aspect, .cover, .sample, .near, .y,
    ]

  var declaration: (scope: Scope, meaning: String) {
    switch self {
    case .t: (.scene, "the scene's time in seconds, which the left trigger slows")
    case .beats: (.scene, "the number of beats so far; it counts in silence too")
    case .bpm: (.scene, "the tempo, in beats a minute")
    case .meter(let meter): (.scene, meter.meaning ?? "")
    case .i: (.copy, "the number of this copy of the layer, from 0")
    case .n: (.copy, "how many copies the layer has")
    case .age: (.copy, "in an echo, from 0 at its birth to 1 at its death; otherwise 0")
    case .phase: (.drawing, "the layer's phase in radians, not wrapped")
    case .aspect: (.drawing, "the picture's width over its height")
    case .cover: (.drawing, "1 if the song that is playing has a cover, and otherwise 0")
    case .sample: (.curve, "the sample of a `formula` shape's curve; in a `flow`, the place across")
    case .near: (.point, "[how near](depth.md#nearness) a point of a `formula` curve is, from 0 to 1")
    case .y: (.field, "in a `flow`, the place upward")
    }
  }

  /// Its place among the plain variables; nil for a meter.
  @inline(__always) var slot: Int? {
    switch self {
    case .t: 0
    case .beats: 1
    case .bpm: 2
    case .i: 3
    case .n: 4
    case .age: 5
    case .phase: 6
    case .aspect: 7
    case .cover: 8
    case .sample: 9
    case .near: 10
    case .y: 11
    case .meter: nil
    }
  }

  var names: [String] {
    if case .meter(let meter) = self { ["\(meter)"] } else { self == .sample ? ["x", "u"] : ["\(self)"] }
  }

  var scope: Scope { declaration.scope }
}
