import PhaseloopBase

/// The names that a scene adds to the formula language. They are matched in any letter case.
package struct Vocabulary: Sendable {
  package static let mostDials: Int = 16

  /// In lower case, in the order of their values in `Variables`.
  var dials: [String] = []
  /// The text of each `let`, by its name in lower case.
  var definitions: [String: String] = [:]

  package init() {}

  var names: [String] { dials + definitions.keys.sorted() }

  /// Throws unless formulas could use `name` for something new.
  func checkIsFree(_ name: String) throws {
    guard FormulaParser.isName(name) else {
      throw Problem.badInput("\(quoted(name)) cannot be read in a formula; use letters, and then digits or _")
    }
    guard !FormulaParser.isBuiltIn(name.lowercased()), !dials.contains(name.lowercased()) else {
      throw Problem.badInput("\(quoted(name)) already means something in a formula; choose another name")
    }
  }
}
