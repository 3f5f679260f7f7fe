/// A name that a formula can read. The parser, the manual and the schema all follow from its declaration.
package enum Variable: Int, CaseIterable, Sendable {
  case t, beats, bpm, level, bass, mid, treble, beat, energy, build, drop, progress, listening, i, n, age,
    phase, aspect, cover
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

    func knows(_ variable: Variable) -> Bool {
      guard self == .field else { return variable.scope.rawValue <= rawValue }
      return [.scene, .field].contains(variable.scope) || variable == .sample || variable == .aspect
    }
  }

  enum Source {
    case time, beatCount, tempo
    case meter(Meter)
    /// Whatever works out a copy or a curve sets it.
    case tracer(Scope)
  }

  var declaration: (source: Source, meaning: String) {
    switch self {
    case .t: (.time, "the scene's time in seconds, which the left trigger slows")
    case .beats: (.beatCount, "the number of beats so far; it counts in silence too")
    case .bpm: (.tempo, "the tempo, in beats a minute")
    case .level: (.meter(.level), "how loud the sound is, from 0 to 1")
    case .bass: (.meter(.bass), "how loud its low notes are, from 0 to 1")
    case .mid: (.meter(.mid), "how loud its middle notes are, from 0 to 1")
    case .treble: (.meter(.treble), "how loud its high notes are, from 0 to 1")
    case .beat: (.meter(.beat), "jumps to 1 at each kick drum, and falls back to 0")
    case .energy:
      (.meter(.energy), "from 0 in a quiet passage to 1 when the music is loud, full and driven by a kick")
    case .build:
      (.meter(.build), "rises from 0 to 1 over the bars before a drop in a sound file, and is then 0")
    case .drop:
      (
        .meter(.drop),
        "1 as a much stronger section begins, and 0 again six beats later; with live sound, 3 s later"
      )
    case .progress: (.meter(.progress), "from 0 to 1 through a sound file")
    case .listening:
      (.meter(.listening), "1 while there is sound; 0 with no source, or after five seconds of silence")
    case .i: (.tracer(.copy), "the number of this copy of the layer, from 0")
    case .n: (.tracer(.copy), "how many copies the layer has")
    case .age: (.tracer(.copy), "in an echo, from 0 at its birth to 1 at its death; otherwise 0")
    case .phase: (.tracer(.drawing), "the layer's phase in radians, not wrapped")
    case .aspect: (.tracer(.drawing), "the picture's width over its height")
    case .cover: (.tracer(.drawing), "1 if the song that is playing has a cover, and otherwise 0")
    case .sample: (.tracer(.curve), "the sample of a `formula` shape's curve; in a `flow`, the place across")
    case .near:
      (.tracer(.point), "[how near](depth.md#nearness) a point of a `formula` curve is, from 0 to 1")
    case .y: (.tracer(.field), "in a `flow`, the place upward")
    }
  }

  static let ofScene: [Variable] = allCases.filter { $0.scope == .scene }
  package static let sound: [Variable] = allCases.filter { $0.meter != nil && $0 != .listening }
  package static let rhythm: [Variable] = [.beats, .bpm]

  var names: [String] { self == .sample ? ["x", "u"] : ["\(self)"] }

  var scope: Scope {
    if case .tracer(let scope) = declaration.source { scope } else { .scene }
  }

  var bit: UInt64 { 1 << UInt64(rawValue) }

  private var meter: Meter? {
    if case .meter(let meter) = declaration.source { meter } else { nil }
  }
}
