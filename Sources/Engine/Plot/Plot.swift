import PhaseloopBase

/// The scene that shows some typed functions on shared axes.
package struct Plot {
  private static let colors: [String] = [
    "#4cc2ff", "#ff8a4c", "#5fe08a", "#ff6b9d", "#ffd84c", "#b48cff", "#4fe3d4", "#e8e8f0",
  ]
  private static let usualRange: ClosedRange<Double> = -tau...tau
  private static let sticks: [StickAxis] = [.leftY, .leftX, .rightY, .rightX]

  package private(set) var warnings: [String] = []
  private var functions: [(label: String, formula: Formula)] = []
  private var dials: [String] = []
  private var range: ClosedRange<Double> = usualRange
  /// For each function.
  private var steps: [Int] = []

  /// With no `range`, it is the usual one, or the part of that in which the functions have values.
  package init(_ typed: [String], range given: String?) throws {
    guard typed.count <= Self.colors.count else {
      throw Problem.badInput("a plot takes no more than \(Self.colors.count) functions")
    }
    var reader = MathReader()
    for text in typed {
      try reporting(at: quoted(text)) {
        let formula = try reader.formula(from: text)
        dials = reader.dials.map(\.name)
        guard dials.count <= Vocabulary.mostDials else {
          throw Problem.badInput("this passes the limit of \(Vocabulary.mostDials) free letters")
        }
        let vocabulary = Vocabulary(dials: dials.map { $0.lowercased() })
        functions.append((text.trimmed, try Formula(formula, vocabulary: vocabulary)))
      }
    }
    if let given { range = try reporting(at: "--range") { try Self.range(from: given) } }
    for (label, formula) in functions {
      let survey = PlotSurvey(formula, over: range)
      steps.append(survey.steps)
      warnings += survey.warnings.map { "\(quoted(label)) \($0)" }
      if !formula.reads(.sample), dials.indices.contains(where: formula.reads(dial:)) {
        warnings.append("\(quoted(label)) is a level line, since its letters are dials; the variable is x")
      }
    }
    let domains = functions.map { domain(of: $0.formula) }
    let isStill = dials.isEmpty && !functions.contains { $0.formula.reads(.t) }
    for (function, domain) in zip(functions, domains) where domain == nil && isStill {
      warnings.append(
        "\(quoted(function.label)) has no value from \(range.lowerBound.brief()) to \(range.upperBound.brief()); "
          + "give another --range")
    }
    let ends = domains.compactMap(\.self).flatMap { [$0.lowerBound, $0.upperBound] }
    guard given == nil, isStill, let low = ends.min(), let high = ends.max(), high - low > 1e-5 else {
      return
    }
    range = (low - (high - low) * 0.04...high + (high - low) * 0.04).clamped(to: range)
  }

  package var json: JSON {
    let layers = functions.enumerated().map { (index: Int, function: (label: String, formula: Formula)) in
      JSON.object([
        "shape": JSON("formula"), "y": JSON(function.formula.text), "label": JSON(function.label),
        "range": JSON(range), "steps": JSON(steps[index]), "fit": JSON(true),
        "axes": index == 0 ? JSON(true) : nil, "frame": JSON([0.1, 0.13, 0.86, 0.75].map { JSON($0) }),
        "color": JSON(Self.colors[index]), "lineWidth": JSON(5),
      ])
    }
    let dial = JSON.object(["value": JSON(1), "range": JSON(-5...5)])
    let controls = zip(Self.sticks, dials).map { ($0.rawValue, JSON($1)) }
    return .object([
      "version": JSON(Scene.formatVersion), "name": JSON("Plot"), "background": JSON("#0d1020"),
      "dials": JSON.ifAny(dials.map { ($0, dial) }), "controls": JSON.ifAny(controls), "layers": JSON(layers),
    ])
  }

  /// Reads -5,5 or 0:2pi or [0..1].
  private static func range(from text: String) throws -> ClosedRange<Double> {
    let bare = text.trimmed
    let inside = bare.hasPrefix("[") && bare.hasSuffix("]") ? bare.dropFirst().dropLast() : text[...]
    let ends = ["...", "..", "…", ":", ";", ",", " to ", " "].lazy.map { inside.split(separator: $0) }.first {
      $0.count > 1
    }
    guard let ends, ends.count == 2 else {
      throw Problem.badInput("\(quoted(text)) is not a range such as -5,5 or 0:2pi")
    }
    let formulas = try ends.map { (end: Substring) in
      var reader = MathReader()
      return JSON(try reader.formula(from: String(end)))
    }
    return try Field(JSON(formulas), source: quoted(text)).range()
  }

  /// From the first to the last x at which it has a value.
  private func domain(of formula: Formula) -> ClosedRange<Double>? {
    var plotter = FormulaPlotter()
    var path: [SIMD2<Double>] = []
    let ends = (start: range.lowerBound, end: range.upperBound)
    plotter.sample(.graph(y: formula), range: ends, count: 600, Variables(), into: &path)
    plotter.mend(&path, of: .graph(y: formula), scale: SIMD3(1e6, 1e6, 0), Variables())
    let xs = path.filter(\.y.isFinite).map { mix(ends.start, ends.end, ($0.x + 1) / 2) }
    return xs.min().map { $0...(xs.max() ?? $0) }
  }
}
