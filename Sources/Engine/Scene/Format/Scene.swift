import PhaseloopBase

/// A scene as its file describes it. Past the reader, every value in it is valid.
package struct Scene: Sendable {
  package static let formatVersion: Int = 1

  package static let longestTrails: Double = 10

  package static let glow: Parameter = .number(
    "glow", 0, range: 0...1, limits: 0...1, scope: .scene,
    "a tight and a wide halo, and a core that burns toward white")
  package static let trails: Parameter = .number(
    "trails", 0, range: 0...2, limits: 0...longestTrails, scope: .scene,
    "the seconds that an afterimage, or the smoke of a `flow`, takes to vanish")
  package static let palette: Parameter = .number(
    "palette", 0, range: 0...Double(NumberedPalette.all.count), grain: .morphed, scope: .scene,
    "0 for the scene's own colours, or a palette's number; also a name, a list of colours or a picture")
  static let captions: Parameter = Parameter(
    "captions", .numbers(count: 4), nil, "a frame, written as a layer's is; `--captions` stand at its bottom")
  static let loop: Parameter = Parameter(
    "loop", .fixed(0.05...3600), nil, "the seconds that `--loop` renders, when no length is given")
  package static let parameters: [Parameter] = [glow, trails, palette, captions, loop]
  /// Among its settings, after those keys and the named palette.
  static let firstDial: Int = parameters.count + 1

  private static let otherKeys: [String] = [
    "$schema", "version", "name", "background", "layers", "controls", "dials", "let", "gestures",
  ]
  /// The controls and `--set` must always reach these. A dial may have the name of any key that is added later.
  private static let reservedKeys: [String] = otherKeys + ["glow", "trails", "palette", "captions"]
  private static let mostDefinitions: Int = 64

  package var name: String?
  /// For editors; only kept, so that saving does not drop it.
  var schema: String?
  package var background: Background = Background()
  /// Its own keys, and after them its dials.
  package var settings: Settings = Settings([])
  var ownPalette: OwnPalette?
  /// Nil if it does not say, and then all do.
  private(set) var suitingPalettes: [String]?
  private(set) var flow: FlowField?
  package var layers: [Layer] = []
  /// The position of each layer, by its name and by that position in digits.
  private(set) var layerIndices: [String: Int] = [:]
  /// What the sticks drive, where the scene says.
  package var controls: [StickAxis: StickBinding] = [:]
  package var gestures: [Gesture] = []
  private(set) var vocabulary: Vocabulary = Vocabulary()
  /// Each `let`, as the file gives it.
  private var definitions: [JSON.Member] = []

  package init(reading root: Field) throws {
    try root.checkVersion(newest: Self.formatVersion)
    let dials = try readNames(root)
    settings = try Settings(
      Self.parameters, reading: root, otherKeys: Self.otherKeys + ["flow", "palette", "palettes"],
      in: vocabulary)
    settings.append(Self.namedPalette, value: nil)
    if let field = root["palette"] { try setPalette(field) }
    suitingPalettes = try root["palettes"]?.elements().map {
      Self.suitingNames[try $0.choice(among: Self.suitingNames, called: "palette")]
    }
    if let field = root["flow"] { setFlow(try FlowField(reading: field, vocabulary: vocabulary)) }
    for (dial, value) in dials { settings.append(dial, value: try dial.read(value, in: vocabulary)) }
    name = try root["name"]?.string()
    schema = try? root["$schema"]?.string()
    if let field = root["background"] { background = try Background(reading: field) }
    let fields: [Field] = try root.required("layers").elements(count: 1...Self.mostLayers)
    layers = try fields.map { try Layer(reading: $0, in: vocabulary) }
    var names: Set<String> = []
    for (index, layer) in layers.enumerated() {
      layerIndices[String(index)] = index
      guard let name = layer.name else { continue }
      guard names.insert(name.lowercased()).inserted else {
        throw fields[index].problem("another layer is already named \(quoted(name))")
      }
      layerIndices[name] = index
    }
    try root["controls"]?.allow(keys: StickAxis.allCases.map(\.rawValue))
    for axis in StickAxis.allCases {
      controls[axis] = try root["controls"]?[axis.rawValue].map { try StickBinding(reading: $0, in: self) }
    }
    if let field = root["gestures"] { gestures = try [Gesture](reading: field, resolve: resolveMoving) }
    try validate { fields[$0].place }
  }

  mutating func setFlow(_ field: FlowField?) {
    flow = field
    if field != nil, !settings.isGiven(Self.trails) { settings[Self.trails] = .number(FlowField.usualTrails) }
  }

  /// Reads `dials` and `let`, which every other formula may use. Returns each dial, and its value to be read.
  private mutating func readNames(_ root: Field) throws -> [(Parameter, Field)] {
    var dials: [(Parameter, Field)] = []
    for (name, field) in try root["dials"]?.members() ?? [] {
      try reporting(at: field.place) { try vocabulary.checkIsFree(name) }
      guard !Self.reservedKeys.contains(where: name.matches) else {
        throw field.problem("\(quoted(name)) is a key of every scene; choose another name")
      }
      guard dials.count < Vocabulary.mostDials else {
        throw field.problem("this passes the limit of \(Vocabulary.mostDials) dials")
      }
      dials.append((try Parameter.dial(name, reading: field), try field.required("value")))
      vocabulary.dials.append(name.lowercased())
    }
    let lets = try root["let"]?.members() ?? []
    guard lets.count <= Self.mostDefinitions else {
      throw lets[Self.mostDefinitions].field.problem("this passes the limit of \(Self.mostDefinitions) lets")
    }
    for (name, field) in lets {
      try reporting(at: field.place) { try vocabulary.checkIsFree(name) }
      vocabulary.definitions[name.lowercased()] = try field.string()
      definitions.append((name, field.json))
    }
    for (name, field) in lets {
      _ = try reporting(at: field.place) { try Formula(name, in: .anywhere, vocabulary: vocabulary) }
    }
    return dials
  }

  package var dials: ArraySlice<Parameter> { settings.parameters[Self.firstDial...] }

  package var json: JSON {
    let head = JSON.members([
      "$schema": schema.map(JSON.init), "version": JSON(Self.formatVersion), "name": name.map(JSON.init),
      "background": background.json,
    ])
    let bindings = StickAxis.allCases.compactMap { (axis: StickAxis) in
      controls[axis].map { (axis.rawValue, $0.json) }
    }
    let tail = JSON.members([
      "palette": paletteJSON, "palettes": suitingPalettes.map { JSON($0.map(JSON.init)) }, "flow": flow?.json,
      "dials": JSON.ifAny(dials.map { ($0.key, $0.dialJSON(settings[$0])) }),
      "let": JSON.ifAny(definitions), "controls": JSON.ifAny(bindings), "layers": JSON(layers.map(\.json)),
      "gestures": gestures.isEmpty ? nil : gestures.json,
    ])
    let hidden = [Self.namedPalette.key] + tail.map(\.key)
    return JSON(members: head + settings.members.filter { !hidden.contains($0.key) } + tail)
  }

  /// For a file in `folder`, given from the root: pictures within it are named from there, so that they can move together.
  package func json(in folder: String) -> JSON {
    func shortened(_ path: String) -> String {
      String(decoding: path.utf8.trimmingPrefix((folder + "/").utf8), as: UTF8.self)
    }
    var scene: Scene = self
    scene.background.image = shortened(background.image)
    if !palettePath.isEmpty { scene.ownPalette = .picture(path: shortened(palettePath)) }
    for (index, layer) in layers.enumerated() {
      for parameter in [ImageShape.file, TextShape.font] where layer.settings.isGiven(parameter) {
        scene.layers[index].settings[parameter] = .text(shortened(layer.settings.text(parameter)))
      }
    }
    return scene.json
  }

  package var formulas: [Formula] {
    settings.formulas + (flow?.formulas ?? []) + layers.flatMap(\.settings.formulas)
  }

  /// What the file says to no effect.
  package var warnings: [String] {
    layers.enumerated().flatMap { (index: Int, layer: Layer) in
      layer.shape.ignoredKeys.filter(layer.settings.isGiven).map {
        "layers[\(index)].\($0.key): the shape \(quoted(layer.shape.name)) ignores this key"
      }
    }
  }

  /// Its pictures and font files.
  package var artworkPaths: [String] {
    picturePaths.filter { !$0.isEmpty && $0 != NowPlaying.coverPath }
      + layers.map { $0.settings.text(TextShape.font) }.filter(\.isFontFile)
  }

  private var picturePaths: [String] {
    [background.image, palettePath] + layers.map { $0.settings.text(ImageShape.file) }
  }

  /// Whether it shows anything of what is playing.
  package var showsSong: Bool {
    picturePaths.contains(NowPlaying.coverPath)
      || layers.contains { !$0.settings.text(TextShape.template).isEmpty }
      || formulas.contains { $0.reads(.cover) }
  }

  package var showsTitle: Bool { fillsIn("{title}") }

  package func fillsIn(_ field: String) -> Bool {
    layers.contains { $0.settings.text(TextShape.template).mentions(field) }
  }

  package var hasArtwork: Bool {
    !background.image.isEmpty || !palettePath.isEmpty || layers.contains(where: \.shape.isArtwork)
  }

  package var loopLength: Seconds? {
    if case .number(let seconds) = settings[Self.loop] { seconds } else { nil }
  }

  /// No echo lasts longer.
  package var echoReach: Seconds { layers.map(\.echoLife).max() ?? 0 }

  /// Whether the picture depends on all the sound since the start: by counting beats, or through a phase.
  package var accumulatesSound: Bool {
    !gestures.isEmpty || formulas.contains(where: \.readsBeat)
      || dials.contains { settings[$0]?.formula != nil }
      || layers.contains { $0.settings[Layer.speed]?.formula?.readsSound == true }
  }
}
