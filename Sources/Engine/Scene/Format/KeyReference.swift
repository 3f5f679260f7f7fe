import PhaseloopBase

/// The manual's page of every key, as Markdown.
package enum KeyReference {
  package static var markdown: String {
    let introduction: String = """
      # Keys

      `make docs` writes this page from the declarations in the code. A key with a range can move: it may be a
      [formula](formulas.md), and the range is what its slider and stick cover. A file may go as far as the limits.

      """
    let sections: [String] =
      [
        section(
          "The scene",
          "Beside these: `version`, `name`, `background`, `dials`, `let`, `controls`, `gestures` and `layers`; see [scenes](scenes.md).",
          Scene.parameters),
        section(
          "Every layer", "Beside these: `shape`, which is required, and `name`.", Layer.commonParameters),
      ]
      + allShapes.map {
        section(
          "`\($0.name)`", $0.summary + " The left stick drives `\($0.stickY.key)` and `\($0.stickX.key)`.",
          $0.parameters)
      }
    return ([introduction] + sections).joined(separator: "\n")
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
        (motion.limits == Parameter.wideLimits ? "±1000000" : text(motion.limits))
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
