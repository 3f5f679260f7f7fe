import PhaseloopBase

/// What the keys and buttons of each control are called, as they are bound and on the pad in hand.
struct ControlLabels {
  private static let keyLabels: [String: String] = [
    "up": "↑", "down": "↓", "left": "←", "right": "→", "left shift": "Shift", "right shift": "",
    "pageup": "PgUp", "pagedown": "PgDn", "return": "Enter", "keypad enter": "", "escape": "Esc",
    "application": "", "menu": "", "audioplay": "", "audiostop": "", "audionext": "", "audioprev": "",
  ]

  let bindings: Bindings
  var family: PadFamily { didSet { pad = padLabels(for: family) } }
  /// What the user's keys say, where that is not their name.
  var printed: [String: String] = [:]
  /// By SDL's names. An input with no label is not on the pad.
  private(set) var pad: [String: String]

  init(bindings: Bindings, family: PadFamily) {
    self.bindings = bindings
    self.family = family
    pad = padLabels(for: family)
  }

  var hint: String {
    (keys(for: .help).prefix(1) + buttons(for: .help).prefix(1).map { Int($0) == nil ? $0 : "button " + $0 })
      .joined(separator: " or ") + " shows the controls"
      + (keys(for: .jam).first.map { "  ·  \($0) starts a jam" } ?? "")
  }

  /// The two buttons that go in and out of the jam together.
  var chord: String { ["leftshoulder", "rightshoulder"].compactMap { pad[$0] }.joined(separator: " + ") }

  var pageHint: String {
    (buttons(for: .previousScene).prefix(1) + buttons(for: .nextScene).prefix(1)).joined(separator: " and ")
      + " turn the page"
  }

  /// The pad's buttons that have a control in the jam.
  func jamButtons(for control: Control) -> [String] {
    bindings.pad.filter { $0.value.inJam == control }.compactMap { pad[$0.key] }.sorted()
  }

  /// The shortest first.
  func keys(for control: Control) -> [String] {
    bindings.keys.filter { $0.value == control }.map { printed[$0.key] ?? Self.label(ofKey: $0.key) }.filter {
      !$0.isEmpty
    }
    .sorted { ($0.count, $0) < ($1.count, $1) }
  }

  func buttons(for control: Control) -> [String] {
    bindings.pad.filter { $0.value == control }.compactMap { pad[$0.key] }.sorted()
  }

  /// A line of what a page's buttons do.
  func drawLegend(
    _ entries: [(verb: Interface.Verb, meaning: String)], x: Double, y: Double,
    with sketch: inout Sketch
  ) {
    var x = x
    for (verb, meaning) in entries {
      let (button, key) = verb.controls
      for label in buttons(for: button).prefix(1) { x += sketch.cap(label, x: x, y: y, isButton: true) }
      for label in keys(for: key).prefix(1) { x += sketch.cap(label, x: x, y: y) }
      sketch.text(meaning, x: x + 4, y: y, size: 24, color: Sketch.faint)
      x += sketch.measure(meaning, size: 24) + 48
    }
  }

  private static func label(ofKey name: String) -> String {
    keyLabels[name]
      ?? name.split(separator: "+").map { $0.prefix(1).uppercased() + $0.dropFirst() }.joined(separator: "+")
  }
}
