import PhaseloopBase

/// The manual's page of every key, as Markdown.
package enum KeyReference {
  package static var markdown: String {
    let introduction: String = """
      # Keys

      This page lists every key of a [scene](scenes.md) file. `make docs` writes it from the declarations in the code.

      A key that has a **range** can move while the scene plays. Its value may be a [formula](formulas.md), and the
      range is what its slider and its stick cover. A file may go past the range, as far as the key's **limits**.

      Where a shape lists a key that every layer has, it gives that key another default or range.

      """
    let sceneNote =
      "[Scenes](scenes.md) describes the other keys of a scene: `version`, `name`, `background`, `palettes`, "
      + "`dials`, `let`, `flow`, `controls`, `gestures` and `layers`."
    let shapes = allShapes.map {
      section(
        "`\($0.name)`", $0.summary + " The left stick drives `\($0.stickY.key)` and `\($0.stickX.key)`.",
        $0.parameters)
    }
    return
      ([introduction, section("The scene", sceneNote, Scene.parameters)] + layerSections + shapes + [names])
      .joined(separator: "\n")
  }

  /// The common keys, grouped by the shapes that ignore them.
  private static var layerSections: [String] {
    func ignoring(_ parameter: Parameter) -> String {
      let names = allShapes.filter { $0.ignores(parameter) }.map { "`\($0.name)`" }
      return [names.dropLast().joined(separator: ", "), names.last ?? ""].filter { !$0.isEmpty }.joined(
        separator: " and ")
    }
    return Dictionary(grouping: Layer.commonParameters, by: ignoring).sorted { $0.key.count < $1.key.count }
      .map {
        $0.key.isEmpty
          ? section("Every layer", "A layer must also have a `shape`, and may have a `name`.", $0.value)
          : section(
            "Every layer but \($0.key)",
            "`phaseloop check` warns of these keys on a shape that ignores them.", $0.value)
      }
  }

  private static var names: String {
    let rows = Variable.allCases.map { (variable: Variable) in
      let names = variable.names.map { "`\($0)`" }.joined(separator: ", ")
      let isAlsoInFlow = ![.scene, .field].contains(variable.scope) && Variable.Scope.field.knows(variable)
      let keys = readers(in: variable.scope) + (isAlsoInFlow ? "; those of `flow`" : "")
      return "| \(names) | \(variable.declaration.meaning) | \(keys) |\n"
    }
    let lets = Vocabulary.builtInLets.map { "| `\($0.name)` | `\($0.formula)`: \($0.meaning) | all |\n" }
    return "## Names in formulas\n\nA scene's own dials and lets win over these names.\n\n"
      + "| Name | Value | Keys that can read it |\n|---|---|---|\n" + (rows + lets).joined()
  }

  private static func readers(in scope: Variable.Scope) -> String {
    switch scope {
    case .nothing, .scene, .anywhere: "all"
    case .copy: "a layer's"
    case .drawing: "a layer's, except `speed` and `phase`"
    case .field: "those of `flow`"
    case .curve: "a `formula` layer's `x`, `y`, `r`, `z`, `lineWidth`, `alpha` and `colorShift`"
    case .point: "a `formula` layer's `lineWidth`, `alpha` and `colorShift`"
    }
  }

  private static func section(_ title: String, _ summary: String, _ parameters: [Parameter]) -> String {
    "## \(title)\n\n\(summary)\n\n| Key | Default | Range | Limits | Meaning |\n|---|---|---|---|---|\n"
      + parameters.map(row).joined()
  }

  private static func row(_ parameter: Parameter) -> String {
    func text(_ range: ClosedRange<Double>) -> String {
      "\(range.lowerBound.brief(6))…\(range.upperBound.brief(2))"
    }
    let limits: String =
      switch parameter.kind {
      case .number(let motion):
        (motion.limits.lowerBound == -motion.limits.upperBound
          ? "±" + motion.limits.upperBound.brief(2) : text(motion.limits))
          + (motion.grain == .continuous ? "" : ", whole")
      case .fixed(let limits): text(limits)
      case .integer(let limits): "\(limits.lowerBound)…\(limits.upperBound), whole"
      case .choice(let choices): choices.map { "`\($0)`" }.joined(separator: " ")
      default: ""
      }
    let fallback: String = parameter.fallback.map { "`\(parameter.json($0).compact)`" } ?? ""
    return
      "| `\(parameter.key)` | \(fallback) | \(parameter.motion.map { text($0.range) } ?? "") | \(limits) | \(parameter.help) |\n"
  }
}
