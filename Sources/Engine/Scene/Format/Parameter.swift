import PhaseloopBase

/// One key of a scene or layer. Reading, saving, `--set`, sliders, sticks, mutation, the schema and the
/// manual's tables all come from this declaration.
package final class Parameter: Sendable {
  package enum Kind: Sendable {
    /// A number that can move: a formula may stand for it, and it has a slider.
    case number(Motion)
    /// A number that cannot move.
    case fixed(ClosedRange<Double>)
    case integer(ClosedRange<Int>)
    case flag
    case choice([String])
    /// One colour, or a list for the colour to run through.
    case colors
    /// Like `colors`, or the word "background".
    case fillColors
    case text
    case file
    /// A family, or a file.
    case font
    /// A fixed number of numbers.
    case numbers(count: Int)
    /// A formula that is evaluated for every sample.
    case curve
  }

  package struct Motion: Sendable {
    package enum Grain: Sendable {
      case continuous
      /// Whole, and shown in between as a cross-fade of the two neighbours.
      case crossFaded
      /// Whole, and given its in-between look by whatever uses it.
      case morphed
    }

    /// What sliders and sticks cover.
    package let range: ClosedRange<Double>
    /// What a file may say, and what a formula is clamped to.
    package let limits: ClosedRange<Double>
    /// What a slider snaps to.
    package let step: Double?
    package let grain: Grain
    /// The factors by which a mutation may change the file's own value.
    package let variation: ClosedRange<Double>?
    /// What a formula for it may read.
    var scope: Variable.Scope
    /// For sizes and frequencies, which a stick multiplies instead of adding to.
    package let isRatio: Bool
  }

  static let wideLimits: ClosedRange<Double> = -1e6...1e6

  package let key: String
  package let help: String
  package let kind: Kind
  /// The value when a file gives none. Nil where having none means something.
  package let fallback: Value?
  /// A hash of the key, so that finding a parameter never compares strings. A dial's differs from a key's.
  let identity: UInt64
  /// For one of a scene's own dials.
  package let dial: Dial?

  init(_ key: String, _ kind: Kind, _ fallback: Value?, dial: Dial? = nil, _ help: String) {
    self.dial = dial
    self.key = key
    self.kind = kind
    self.fallback = fallback
    self.help = help
    identity = key.utf8.reduce(dial == nil ? 0xCBF2_9CE4_8422_2325 : 1) {
      ($0 ^ UInt64($1)) &* 0x100_0000_01B3
    }
  }

  static func number(
    _ key: String, _ fallback: Double, range: ClosedRange<Double>, limits: ClosedRange<Double> = wideLimits,
    step: Double? = nil, grain: Motion.Grain = .continuous, variation: ClosedRange<Double>? = nil,
    scope: Variable.Scope = .drawing, isRatio: Bool = false, dial: Dial? = nil, _ help: String
  ) -> Parameter {
    let motion = Motion(
      range: range, limits: limits, step: grain == .continuous ? step : 1, grain: grain, variation: variation,
      scope: scope, isRatio: isRatio)
    return Parameter(key, .number(motion), .number(fallback), dial: dial, help)
  }

  static func flag(_ key: String, _ fallback: Bool, _ help: String) -> Parameter {
    Parameter(key, .flag, .flag(fallback), help)
  }

  /// A choice among an enumeration's cases.
  static func choice<Choice: CaseIterable & Equatable>(_ key: String, _ fallback: Choice, _ help: String)
    -> Parameter
  {
    Parameter(key, .choice(Choice.allCases.map { "\($0)" }), .choice(fallback), help)
  }

  /// The same key with a shape's own default.
  func defaulting(to value: Value?) -> Parameter { Parameter(key, kind, value, help) }

  /// The same key, where its formula may read what is known in another scope.
  func reading(_ scope: Variable.Scope) -> Parameter {
    guard var motion else { return self }
    motion.scope = scope
    return Parameter(key, .number(motion), fallback, help)
  }

  package var motion: Motion? {
    if case .number(let motion) = kind { motion } else { nil }
  }

  /// Whether its value is taken as it is typed, and never as JSON.
  var takesWords: Bool {
    switch kind {
    case .text, .file, .font: true
    default: false
    }
  }

  /// What a formula for it may read; nil if it cannot be one.
  var scope: Variable.Scope? {
    if case .curve = kind { .curve } else { motion?.scope }
  }

  /// The key in words: "line width" for `lineWidth`.
  package var label: String { key.map { $0.isUppercase ? " " + $0.lowercased() : String($0) }.joined() }
}

/// What a parameter is set to.
package enum Value: Sendable {
  case number(Double)
  case formula(Formula)
  case flag(Bool)
  case option(Int)
  /// Empty for "background".
  case colors([Color])
  case text(String)
  case numbers([Double])

  static func choice<Choice: CaseIterable & Equatable>(_ choice: Choice) -> Value {
    .option(Array(Choice.allCases).firstIndex(of: choice) ?? 0)
  }

  package var formula: Formula? {
    if case .formula(let formula) = self { formula } else { nil }
  }
}
