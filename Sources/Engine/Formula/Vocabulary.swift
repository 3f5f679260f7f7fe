import PhaseloopBase

/// The names that a scene adds to the formula language. They are matched in any letter case, and win over the
/// built-in ones, so a new built-in name never changes a scene.
package struct Vocabulary: Sendable {
  package static let mostDials: Int = 16

  /// Lets that every scene has. They are written in built-in names alone, whatever a scene has made of those.
  static let builtInLets: [(name: String, formula: String, meaning: String)] = [
    (
      "breath", "now(1 - 0.5*build^1.5 + 0.45*drop)",
      "usually 1; it shrinks before a drop, and bursts with it"
    )
  ]

  /// In lower case, in the order of their values in `Variables`.
  var dials: [String] = []
  /// The text of each `let`, by its name in lower case.
  var definitions: [String: String] = [:]
  /// The scene's own names, where they cannot be read.
  var outOfReach: [String] = []

  var names: [String] { dials + definitions.keys.sorted() }

  /// For a dial's own value, which is worked out before the scene's other names.
  func forValue(ofDial dial: String) -> Vocabulary {
    Vocabulary(outOfReach: names.filter { !$0.matches(dial) })
  }

  /// Throws unless formulas could use `name` for something new.
  func checkIsFree(_ name: String) throws {
    guard FormulaParser.isName(name) else {
      throw Problem.badInput("\(quoted(name)) cannot be read in a formula; use letters, and then digits or _")
    }
    guard !dials.contains(name.lowercased()) else {
      throw Problem.badInput("\(quoted(name)) is already one of the scene's dials; choose another name")
    }
  }
}
