import PhaseloopBase

/// A scene as its file describes it. Past the reader, every value in it is valid.
package struct Scene: Sendable {
  package static let formatVersion: Int = 1
  package static let mostLayers: Int = 1024
  package static let mostCopies: Int = 16_384
  package static let mostOperations: Int = 4 << 20
  package static let longestTrails: Double = 10

  package static let glow: Parameter = .number(
    "glow", 0, range: 0...1, limits: 0...1, variables: Parameter.timeAndSound,
    "a tight and a wide halo, and a core that burns toward white")
  package static let trails: Parameter = .number(
    "trails", 0, range: 0...2, limits: 0...longestTrails, variables: Parameter.timeAndSound,
    "the seconds that an afterimage takes to vanish")
  package static let palette: Parameter = .number(
    "palette", 0, range: 0...Double(Palette.all.count), grain: .morphed, variables: Parameter.timeAndSound,
    "0 for the scene's own colours, or one of the built-in palettes")
  package static let parameters: [Parameter] = [glow, trails, palette]

  package var name: String?
  /// For editors; only kept, so that saving does not drop it.
  private var schema: String?
  package var background: Background = Background()
  package var settings: Settings
  package var layers: [Layer]
  /// The position of each layer, by its name and by that position in digits.
  private(set) var layerIndices: [String: Int] = [:]
  /// What the sticks drive, where the scene says.
  package var controls: [StickAxis: Target] = [:]

  package init(reading root: Field, locate: PathLocator) throws {
    try root.checkVersion(newest: Self.formatVersion)
    let otherKeys: [String] = ["$schema", "version", "name", "background", "layers", "controls"]
    settings = try Settings(Self.parameters, reading: root, otherKeys: otherKeys, locate: locate)
    name = try root["name"]?.string()
    schema = try? root["$schema"]?.string()
    if let field = root["background"] { background = try Background(reading: field, locate: locate) }
    let fields: [Field] = try root.required("layers").elements(count: 1...Self.mostLayers)
    layers = try fields.map { try Layer(reading: $0, locate: locate) }
    var names: Set<String> = []
    for (layer, field) in zip(layers, fields) {
      if let name = layer.name, !names.insert(name.lowercased()).inserted {
        throw field.problem("another layer is already named \(quoted(name))")
      }
    }
    for (index, layer) in layers.enumerated() {
      layerIndices[String(index)] = index
      if let name = layer.name { layerIndices[name] = index }
    }
    if let field = root["controls"] { try readControls(field) }
    try validate { fields[$0].place }
  }

  private mutating func readControls(_ field: Field) throws {
    try field.allow(keys: StickAxis.allCases.map(\.rawValue))
    for axis in StickAxis.allCases {
      guard let binding = field[axis.rawValue] else { continue }
      let target = Target(try binding.string())
      let ids: [ParameterID] = try reporting(at: binding.place) { try resolve(target) }
      guard ids.allSatisfy({ parameter(of: $0)?.motion != nil }) else {
        throw binding.problem("\(quoted(target.key)) is not a number that can move")
      }
      controls[axis] = target
    }
  }

  /// Checks what no single key can: keys that must go together, and the size of the whole.
  package func validate(place: (Int) -> String) throws {
    var points: Double = 0
    var copies: Int = 0
    var operations: Int = 0
    var values = Values()
    for (index, layer) in layers.enumerated() {
      try reporting(at: place(index)) {
        let frame: [Double] = layer.settings.numbers(Layer.frame)
        guard frame[2] >= 0, frame[3] >= 0 else {
          throw Problem.badInput("a frame's width and height cannot be negative")
        }
        try layer.shape.validate(layer.settings)
        values.loadConstants(of: layer.settings)
        let images: Int = layer.copyCount * layer.settings.choice(Layer.mirror, or: Mirror.none).imageCount
        points += Double(images) * layer.shape.pointCount(values, frameWidth: 1920 * frame[2])
        copies += layer.copyCount
        operations += layer.copyCount * layer.settings.formulas.reduce(0) { $0 + $1.cost }
        guard operations <= Self.mostOperations else {
          throw Problem.badInput("the formulas of all copies together pass the limit of 4 million operations")
        }
        guard points <= Double(DrawList.mostVertices) else {
          throw Problem.badInput(
            "this brings a frame to \(points.fixed(0)) points, past the limit of 4 million"
              + (frame[2] > 100 ? "; \"frame\" is in fractions of the picture, not pixels" : ""))
        }
        guard copies <= Self.mostCopies else {
          throw Problem.badInput("this passes the limit of \(Self.mostCopies) copies in a scene")
        }
      }
    }
  }

  package var json: JSON {
    let bindings: [JSON.Member] = StickAxis.allCases.compactMap { (axis: StickAxis) in
      controls[axis].map { JSON.Member(axis.rawValue, JSON($0.text)) }
    }
    var members: [JSON.Member] = [JSON.Member("version", JSON(Self.formatVersion))]
    if let schema { members.insert(JSON.Member("$schema", JSON(schema)), at: 0) }
    if let name { members.append(JSON.Member("name", JSON(name))) }
    members += [JSON.Member("background", background.json)] + settings.members
    if !bindings.isEmpty { members.append(JSON.Member("controls", JSON(members: bindings))) }
    return JSON(members: members + [JSON.Member("layers", JSON(layers.map(\.json)))])
  }

  /// For a file in `folder`, given from the root: pictures within it are named from there, so that they can move together.
  package func json(in folder: String) -> JSON {
    let prefix: [UInt8] = Array((folder + "/").utf8)
    func shortened(_ path: String) -> String {
      path.utf8.starts(with: prefix)
        ? String(decoding: path.utf8.dropFirst(prefix.count), as: UTF8.self) : path
    }
    var scene: Scene = self
    scene.background.image = shortened(background.image)
    for (index, layer) in layers.enumerated() {
      guard let key = layer.settings.index(of: ImageShape.file), layer.settings.isGiven(key) else { continue }
      scene.layers[index].settings[key] = .text(shortened(layer.settings.text(ImageShape.file)))
    }
    return scene.json
  }

  package var formulas: [Formula] { settings.formulas + layers.flatMap(\.settings.formulas) }

  package var imagePaths: [String] {
    ([background.image] + layers.map { $0.settings.text(ImageShape.file) }).filter { !$0.isEmpty }
  }

  /// Whether the picture depends on all the sound since the start: by counting beats, or through a phase.
  package var accumulatesSound: Bool {
    formulas.contains { Variable.rhythm.contains(where: $0.reads) }
      || layers.contains { (layer: Layer) in
        layer.settings[Layer.speed]?.formula.map { Variable.sound.contains(where: $0.reads) } ?? false
      }
  }
}

package enum StickAxis: String, CaseIterable, Sendable {
  case leftX, leftY, rightX, rightY
}
