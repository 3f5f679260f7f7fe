/// The JSON Schema of scene files, for completion in editors.
package enum Schema {
  package static var json: JSON {
    let axes: [JSON.Member] = StickAxis.allCases.map { JSON.Member($0.rawValue, binding) }
    let gradient: [JSON.Member] =
      ["top", "bottom", "image"].map { JSON.Member($0, type("string")) } + [
        JSON.Member("alpha", type("number")), JSON.Member("locked", type("boolean")),
      ]
    let properties: [JSON.Member] = [
      JSON.Member("$schema", type("string")),
      JSON.Member("version", .object(["const": JSON(Scene.formatVersion)])),
      JSON.Member("name", type("string")),
      JSON.Member("background", .object(["anyOf": JSON([type("string"), closedObject(gradient)])])),
      JSON.Member(
        "flow",
        closedObject(FlowField.axes.map { JSON.Member($0, .object(["type": types("string", "number")])) })),
      JSON.Member(
        "palettes",
        .object(["type": JSON("array"), "items": .object(["enum": JSON(Scene.suitingNames.map(JSON.init))])])),
      JSON.Member("dials", map(of: dial)),
      JSON.Member("let", map(of: .object(["type": types("string", "number")]))),
      JSON.Member("controls", closedObject(axes)),
      JSON.Member("gestures", .object(["type": JSON("array"), "items": gesture])),
      JSON.Member(
        "layers",
        .object([
          "type": JSON("array"), "minItems": JSON(1), "maxItems": JSON(Scene.mostLayers), "items": layer,
        ])),
    ]
    return .object([
      "$schema": JSON("http://json-schema.org/draft-07/schema#"), "title": JSON("phaseloop scene"),
      "type": JSON("object"),
      "required": JSON([JSON("layers")]), "additionalProperties": JSON(false),
      "properties": JSON(members: properties + Scene.parameters.map(property)),
    ])
  }

  private static func range(_ key: String = "range") -> JSON.Member {
    JSON.Member(key, .object(["type": JSON("array"), "minItems": JSON(2), "maxItems": JSON(2)]))
  }

  private static var dial: JSON {
    closedObject([
      JSON.Member("value", .object(["type": types("number", "string")])), range(),
      JSON.Member("allEchoes", type("boolean")),
    ])
  }

  private static var binding: JSON {
    .object([
      "anyOf": JSON([
        type("string"), closedObject([JSON.Member("key", type("string")), range(), range("times")]),
      ])
    ])
  }

  private static var gesture: JSON {
    let values = JSON.object(["type": JSON("array"), "items": type("number")])
    return closedObject([
      JSON.Member("bars", type("integer")), JSON.Member("start", type("number")),
      JSON.Member("add", map(of: values)), JSON.Member("times", map(of: values)),
      JSON.Member("swell", values), JSON.Member("slow", values),
      JSON.Member("jam", closedObject(JamControls.Channel.allCases.map { JSON.Member($0.rawValue, values) })),
    ])
  }

  private static func map(of values: JSON) -> JSON {
    .object(["type": JSON("object"), "additionalProperties": values])
  }

  /// Common keys are described once. Each shape then lists its keys, and describes its own.
  private static var layer: JSON {
    let names: JSON = .object(["enum": JSON(allShapes.map { JSON($0.name) })])
    let cases: [JSON] = allShapes.map { (shape: any Shape) in
      let keys: [String] = ["name", "shape"] + Layer.parameters(of: shape).map(\.key)
      return .object([
        "if": .object(["properties": .object(["shape": .object(["const": JSON(shape.name)])])]),
        "then": .object([
          "properties": JSON(members: shape.parameters.map(property) + shape.ignoredKeys.map(ignored)),
          "propertyNames": .object(["enum": JSON(keys.map(JSON.init))]),
        ]),
      ])
    }
    let common: [JSON.Member] =
      [JSON.Member("name", type("string")), JSON.Member("shape", names)]
      + Layer.commonParameters.map(property)
    return .object([
      "type": JSON("object"), "required": JSON([JSON("shape")]), "properties": JSON(members: common),
      "allOf": JSON(cases),
    ])
  }

  /// Editors then leave it out of their suggestions, and still accept a file that has it.
  private static func ignored(_ parameter: Parameter) -> JSON.Member {
    JSON.Member(
      parameter.key, .object(["description": JSON("this shape ignores it"), "doNotSuggest": JSON(true)]))
  }

  private static func property(_ parameter: Parameter) -> JSON.Member {
    let rules: KeyValuePairs<String, JSON> =
      switch parameter.kind {
      case .number where parameter === Scene.palette:
        [
          "type": types("integer", "string", "array"), "items": type("string"),
          "maxItems": JSON(Parameter.mostColors),
        ]
      case .number(let motion):
        [
          "type": types(motion.grain == .continuous ? "number" : "integer", "string"),
          "minimum": JSON(motion.limits.lowerBound), "maximum": JSON(motion.limits.upperBound),
        ]
      case .fixed(let limits):
        ["type": JSON("number"), "minimum": JSON(limits.lowerBound), "maximum": JSON(limits.upperBound)]
      case .integer(let limits):
        ["type": JSON("integer"), "minimum": JSON(limits.lowerBound), "maximum": JSON(limits.upperBound)]
      case .flag: ["type": JSON("boolean")]
      case .choice(let choices): ["enum": JSON(choices.map(JSON.init))]
      case .colors, .fillColors:
        ["type": types("string", "array"), "items": type("string"), "maxItems": JSON(Parameter.mostColors)]
      case .text, .file, .font: ["type": JSON("string")]
      case .curve: ["type": types("string", "number")]
      case .numbers(let count):
        [
          "type": JSON("array"), "items": .object(["type": types("number", "string")]),
          "minItems": JSON(count), "maxItems": JSON(count),
        ]
      }
    let fallback: [JSON.Member] =
      parameter.fallback.map { [JSON.Member("default", parameter.json($0))] } ?? []
    return JSON.Member(
      parameter.key,
      JSON(
        members: [JSON.Member("description", JSON(description(of: parameter)))] + rules.map(JSON.Member.init)
          + fallback))
  }

  private static func description(of parameter: Parameter) -> String {
    guard let scope = parameter.scope else { return parameter.help }
    let names = Variable.allCases.filter(scope.knows).flatMap(\.names)
    return "\(parameter.help). A formula here may read \(names.joined(separator: ", "))."
  }

  private static func type(_ name: String) -> JSON { .object(["type": JSON(name)]) }

  private static func types(_ names: String...) -> JSON { JSON(names.map(JSON.init)) }

  private static func closedObject(_ properties: [JSON.Member]) -> JSON {
    .object([
      "type": JSON("object"), "additionalProperties": JSON(false), "properties": JSON(members: properties),
    ])
  }
}
