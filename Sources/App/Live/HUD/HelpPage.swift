import PhaseloopBase
import PhaseloopEngine

/// The table of controls, as they are bound and as the pad in hand names them.
struct HelpPage {
  private struct Row {
    let meaning: String
    /// The axis that a scene may put something else on.
    let axis: StickAxis?
    let pad: String
    let keys: [String]
  }

  private static let table: [(meaning: String, controls: [Control])] = [
    ("Amplitude", [.leftY, .leftUp, .leftDown]),
    ("Frequency", [.leftX, .leftLeft, .leftRight]),
    ("Speed, through zero into reverse", [.rightX, .rightLeft, .rightRight]),
    ("Line width", [.rightY, .rightUp, .rightDown]),
    ("Swell: louder, wider, brighter", [.swell]),
    ("Slow down, to a freeze", [.slow]),
    ("Choose all layers, or one", [.previousLayer, .nextLayer]),
    ("Alpha of the chosen layers", [.alphaDown, .alphaUp]),
    ("Previous and next scene", [.previousScene, .nextScene]),
    ("Mutate", [.mutate]),
    ("Undo; hold for the scene's own values", [.undo]),
    ("Next palette", [.palette]),
    ("Tap the beat; hold to hand it back to the music", [.tap]),
    ("Panel of sliders", [.panel]),
    ("Record; hold to keep the last 20 s as a loop", [.record]),
    ("This page; hold while it is open to quit", [.help]),
    ("Demo", [.demo]),
    ("Fullscreen", [.fullscreen]),
    ("Save a picture, or the scene", [.picture, .save]),
    ("Quit", [.close, .quit]),
  ]
  private static let keyLabels: [String: String] = [
    "up": "↑", "down": "↓", "left": "←", "right": "→", "left shift": "Shift", "right shift": "",
    "pageup": "PgUp", "pagedown": "PgDn",
    "return": "Enter", "keypad enter": "", "escape": "Esc",
  ]

  private let rows: [Row]
  /// What the hint of the first seconds says.
  let hint: String

  /// `padLabels` say what each of SDL's names is called on the pad. One with no label is not on it.
  init(bindings: Bindings, padLabels: [String: String]) {
    func keys(_ control: Control) -> [String] {
      bindings.keys.filter { $0.value == control }.map { Self.label(ofKey: $0.key) }.filter { !$0.isEmpty }
        .sorted { ($0.count, $0) < ($1.count, $1) }
    }
    func buttons(_ control: Control) -> [String] {
      bindings.pad.filter { $0.value == control }.compactMap { padLabels[$0.key] }.sorted()
    }
    rows = Self.table.map {
      Row(
        meaning: $0.meaning, axis: StickAxis(rawValue: $0.controls[0].rawValue),
        pad: $0.controls.flatMap(buttons).joined(separator: "  ·  "),
        keys: $0.controls.flatMap(keys))
    }
    hint =
      (keys(.help).prefix(1) + buttons(.help).prefix(1)).joined(separator: " or ") + " shows the controls"
  }

  private static func label(ofKey name: String) -> String {
    keyLabels[name]
      ?? name.split(separator: "+").map { $0.prefix(1).uppercased() + $0.dropFirst() }.joined(separator: "+")
  }

  func draw(for scene: Scene, with sketch: inout Sketch) {
    let width: Double = 1160
    let rowHeight: Double = 43
    let height: Double = 150 + Double(rows.count) * rowHeight
    let usualUnit: Double = sketch.unit
    defer { sketch.unit = usualUnit }
    sketch.unit *= min(1, sketch.width / (width + 40), sketch.height / (height + 40))
    let left: Double = (sketch.width - width) / 2
    let top: Double = (sketch.height - height) / 2
    let columns: (meaning: Double, pad: Double, keys: Double) = (left + 48, left + 580, left + 900)
    sketch.card(x: left, y: top, width: width, height: height, opacity: 0.94)
    sketch.text("phaseloop", x: columns.meaning, y: top + 62, size: 38)
    sketch.text("PAD", x: columns.pad, y: top + 70, size: 17, color: Sketch.faint)
    sketch.text("KEYBOARD", x: columns.keys, y: top + 70, size: 17, color: Sketch.faint)
    for (index, row) in rows.enumerated() {
      let y: Double = top + 134 + Double(index) * rowHeight
      if index % 2 == 0 {
        sketch.box(
          x: left + 28, y: y - rowHeight / 2, width: width - 56, height: rowHeight, radius: 9,
          color: Color(hex: 0xFFFFFF, alpha: 0.035))
      }
      let bound = row.axis.flatMap { scene.controls[$0]?.target.key.prefix(32) }
      sketch.text(
        bound.map { $0.prefix(1).uppercased() + $0.dropFirst() } ?? row.meaning, x: columns.meaning, y: y,
        size: 22)
      sketch.text(row.pad, x: columns.pad, y: y, size: 21, color: Sketch.accent)
      var x: Double = columns.keys
      for key in row.keys {
        let keyWidth: Double = max(32, sketch.measure(key, size: 18) + 20)
        sketch.box(
          x: x, y: y - 15, width: keyWidth, height: 30, radius: 7, color: Color(hex: 0x262B3B),
          edge: Color(hex: 0xFFFFFF, alpha: 0.2))
        sketch.text(key, x: x + keyWidth / 2, y: y, size: 18, anchor: 0.5)
        x += keyWidth + 8
      }
    }
  }
}
