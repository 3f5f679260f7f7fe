import PhaseloopBase

/// What the keys and buttons of each control are called, as they are bound and on the pad in hand.
struct ControlLabels {
  private static let keyLabels: [String: String] = [
    "up": "↑", "down": "↓", "left": "←", "right": "→", "left shift": "Shift", "right shift": "",
    "pageup": "PgUp", "pagedown": "PgDn", "return": "Enter", "keypad enter": "", "escape": "Esc",
    "application": "", "menu": "", "audioplay": "", "audiostop": "", "audionext": "", "audioprev": "",
  ]

  let bindings: Bindings
  var family: PadFamily = .xbox { didSet { pad = padLabels(for: family) } }
  /// Whether a pad was used last. Prompts name only that device.
  var isOnPad: Bool = false
  /// What the user's keys say, where that is not their name.
  var printed: [String: String] = [:]
  /// By SDL's names. An input with no label is not on the pad.
  private(set) var pad: [String: String] = padLabels(for: .xbox)

  var hint: String {
    [
      wayHome.map { $0 + " for home" }, wayToJam.map { $0 + " to jam" },
      name(of: .help).map { $0 + " for help" },
    ].compactMap(\.self).joined(separator: "  ·  ")
  }

  /// Not every keyboard has a Menu key, and not every pad lets us have its Guide button.
  var wayHome: String? {
    bindings.offered.contains(.menu) ? name(of: .help).map { "hold " + $0 } ?? name(of: .menu) : nil
  }

  /// On a pad, two buttons go in and out of the jam together.
  var wayToJam: String? {
    isOnPad
      ? ["leftshoulder", "rightshoulder"].compactMap { pad[$0] }.joined(separator: " + ") : name(of: .jam)
  }

  /// On the device in hand.
  func name(of control: Control) -> String? {
    isOnPad ? button { $0 == control }.map { Int($0) == nil ? $0 : "button " + $0 } : keys(for: control).first
  }

  /// The same in the jam, where a pad's buttons have other controls.
  func nameInJam(of control: Control) -> String? {
    isOnPad ? button { $0.inJam == control } : name(of: control)
  }

  var pageHint: String {
    [Control.previousScene, .nextScene].compactMap(name).joined(separator: " and ") + " turn the page"
  }

  /// The left stick, or the keys that push it.
  var stick: [String] {
    isOnPad ? ["left stick"] : [.leftUp, .leftLeft, .leftDown, .leftRight].compactMap(name)
  }

  /// The shortest first.
  func keys(for control: Control) -> [String] {
    bindings.keys.filter { $0.value == control }.map { printed[$0.key] ?? Self.label(ofKey: $0.key) }.filter {
      !$0.isEmpty
    }
    .sorted { ($0.count, $0) < ($1.count, $1) }
  }

  private func button(where isWanted: (Control) -> Bool) -> String? {
    bindings.pad.filter { isWanted($0.value) }.compactMap { pad[$0.key] }.min()
  }

  /// A line of what a page's buttons do.
  func drawLegend(
    _ entries: [(verb: Interface.Verb, meaning: String)], x: Double, y: Double, with sketch: inout Sketch
  ) {
    var x = x
    for (verb, meaning) in entries {
      let (button, key) = verb.controls
      guard let label = name(of: isOnPad ? button : key) else { continue }
      x += sketch.cap(label, x: x, y: y, isButton: isOnPad)
      sketch.text(meaning, x: x + 4, y: y, size: 32, color: Sketch.pale)
      x += sketch.measure(meaning, size: 32) + 56
    }
  }

  private static func label(ofKey name: String) -> String {
    keyLabels[name]
      ?? name.split(separator: "+").map { $0.prefix(1).uppercased() + $0.dropFirst() }.joined(separator: "+")
  }
}
