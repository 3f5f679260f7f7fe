import PhaseloopBase

/// A `--set [LAYER.]KEY=VALUE`, or a member of a playlist entry's `set`.
package struct Override: Sendable {
  private let target: Target
  /// The value just as it was typed.
  private let words: Field
  private var isFromFile: Bool = false
  private var isFlag: Bool = false

  /// From a program, and not from the command line.
  package init(key: String, text: String) {
    target = Target(key)
    words = Field(JSON(text), source: key)
  }

  package init(_ assignment: String, locate: @escaping PathLocator) throws {
    guard let sign = assignment.firstIndex(of: "="), sign != assignment.startIndex else {
      throw Problem.badInput("--set \(quoted(assignment)): expected KEY=VALUE or LAYER.KEY=VALUE")
    }
    target = Target(String(assignment[..<sign]))
    let text = String(assignment[sign...].dropFirst())
    words = Field(JSON(text), source: "--set " + target.text, locate: locate)
    isFlag = true
  }

  init(key: String, value: Field) {
    target = Target(key)
    words = value
    isFromFile = true
  }

  private var text: String { (try? words.string()) ?? words.json.compact }
  /// As `--set` takes it.
  package var assignment: String { target.text + "=" + text }
  /// In lower case.
  var key: String { target.key.lowercased() }

  /// Whether it says which layer it means by name, which is all that reaches an overlay.
  package var namesLayer: Bool { target.layer.map { Int($0) == nil } ?? false }

  /// As a playlist's `set` has it, wherever that file is kept. Nil if the scene has no such key.
  func member(for scene: Scene) -> JSON.Member? {
    guard (try? check(against: scene)) != nil else { return nil }
    let path = words.locate(text.trimmed)
    if scene.artworkPaths.contains(path) { return (target.text, JSON(path)) }
    let parameter = (try? scene.resolve(target))?.first.flatMap(scene.parameter)
    let isWords = parameter?.takesWords == true || isSceneKey("name")
    let value = isWords ? nil : Double(decimal: text).map(JSON.init) ?? (try? field().json)
    return (target.text, value ?? JSON(text))
  }

  /// Throws if the scene has no such key.
  package func check(against scene: Scene) throws {
    if !isSceneKey("name") && !isBackground && !isFlow(in: scene) {
      _ = try reporting(at: words.place) { try scene.resolve(target) }
    }
  }

  /// A scene without the key is left as it is, since a playlist's other scenes may have it.
  package func apply(to scene: inout Scene) throws {
    if isSceneKey("name") {
      scene.name = text
      return
    }
    if isSceneKey(Scene.palette.key) { return try scene.setPalette(try field()) }
    if isFlow(in: scene) { return scene.setFlow(try flow(of: scene)) }
    if isBackground { return try applyToBackground(&scene.background) }
    for id in (try? scene.resolve(target)) ?? [] {
      guard let parameter = scene.parameter(of: id) else { continue }
      scene.set(id, to: try parameter.read(parameter.takesWords ? words : try field(), in: scene.vocabulary))
    }
  }

  package static func apply(_ overrides: [Override], to scene: inout Scene) throws {
    for change in overrides { try change.apply(to: &scene) }
    guard let last = overrides.last else { return }
    try scene.validate { "with \(last.isFlag ? "--set" : "\"set\""), layer \($0)" }
  }

  private func isSceneKey(_ key: String) -> Bool { target.layer == nil && target.key.matches(key) }

  private var isBackground: Bool {
    isSceneKey("background")
      || (target.layer?.matches("background") == true
        && ["top", "bottom", "image"].contains(where: target.key.matches))
  }

  /// A dial or a layer of that name wins.
  private func isFlow(in scene: Scene) -> Bool {
    guard let layer = target.layer else {
      return isSceneKey("flow") && scene.settings.index(ofKey: "flow") == nil
    }
    return layer.matches("flow") && !scene.layers.contains { $0.name?.matches(layer) == true }
  }

  private func flow(of scene: Scene) throws -> FlowField? {
    guard target.layer != nil else {
      return text.trimmed.matches("none")
        ? nil : try FlowField(reading: field(), vocabulary: scene.vocabulary)
    }
    var flow = try scene.flow ?? FlowField()
    try flow.set(target.key, to: try field(), vocabulary: scene.vocabulary)
    return flow
  }

  private func applyToBackground(_ background: inout Background) throws {
    switch key {
    case "background": background = try Background(reading: try field())
    case "top": background.gradient.top = try words.color()
    case "bottom": background.gradient.bottom = try words.color()
    default: background.image = try words.filePath()
    }
    if key != "image" { background.isLocked = true }
  }

  /// Lists and objects are JSON; everything else needs no quotes.
  private func field() throws -> Field {
    if isFromFile { return words }
    guard let first = text.trimmed.first else { throw words.problem("the value is missing") }
    guard "[{\"".contains(first) else { return words }
    return try Field(parsing: Array(text.utf8), source: words.source, locate: words.locate)
  }
}
