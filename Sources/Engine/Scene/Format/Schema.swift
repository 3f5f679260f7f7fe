/// The JSON Schema of scene files, for completion in editors.
package enum Schema {
  private static let string: JSON = .object(["type": JSON("string")])
  private static let number: JSON = .object(["type": JSON("number")])
  private static let boolean: JSON = .object(["type": JSON("boolean")])
  private static let formula: JSON = .object(["type": types("string", "number")])
  private static let quantity: JSON = .object(["type": types("number", "string")])
  private static let range: JSON = .object(["type": JSON("array"), "minItems": JSON(2), "maxItems": JSON(2)])

  package static var json: JSON {
    let gradient = closed([
      "top": string, "bottom": string, "image": string, "alpha": number, "locked": boolean,
    ])
    let binding = either(string, closed(["key": string, "range": range, "times": range]))
    let values = list(of: number)
    let gesture = closed([
      "bars": .object(["type": JSON("integer")]), "start": number, "add": map(of: values),
      "times": map(of: values), "swell": values, "slow": values,
      "jam": closed(JamControls.Channel.allCases.map { ($0.rawValue, values) }),
    ])
    let properties = JSON.members([
      "$schema": string,
      "version": .object(["const": JSON(Scene.formatVersion)]),
      "name": string,
      "background": either(string, gradient),
      "flow": closed(FlowField.axes.map { ($0, formula) }),
      "palettes": list(of: choice(among: Scene.suitingNames)),
      "dials": map(of: closed(["value": quantity, "range": range, "allEchoes": boolean])),
      "let": map(of: formula),
      "controls": closed(StickAxis.allCases.map { ($0.rawValue, binding) }),
      "gestures": list(of: gesture),
      "layers": .object([
        "type": JSON("array"), "minItems": JSON(1), "maxItems": JSON(Scene.mostLayers), "items": layer,
      ]),
    ])
    return .object([
      "$schema": JSON("http://json-schema.org/draft-07/schema#"), "title": JSON("phaseloop scene"),
      "type": JSON("object"),
      "required": JSON([JSON("layers")]), "additionalProperties": JSON(false),
      "properties": JSON(members: properties + Scene.parameters.map(property)),
    ])
  }

  /// Common keys are described once. Each shape then lists its keys, and describes its own.
  private static var layer: JSON {
    let cases: [JSON] = allShapes.map { (shape: any Shape) in
      .object([
        "if": .object(["properties": .object(["shape": .object(["const": JSON(shape.name)])])]),
        "then": .object([
          "properties": JSON(members: shape.parameters.map(property) + shape.ignoredKeys.map(ignored)),
          "propertyNames": choice(among: ["name", "shape"] + Layer.parameters(of: shape).map(\.key)),
        ]),
      ])
    }
    let own = JSON.members(["name": string, "shape": choice(among: allShapes.map(\.name))])
    return .object([
      "type": JSON("object"), "required": JSON([JSON("shape")]),
      "properties": JSON(members: own + Layer.commonParameters.map(property)), "allOf": JSON(cases),
    ])
  }

  /// Editors then leave it out of their suggestions, and still accept a file that has it.
  private static func ignored(_ parameter: Parameter) -> JSON.Member {
    (parameter.key, .object(["description": JSON("this shape ignores it"), "doNotSuggest": JSON(true)]))
  }

  private static func property(_ parameter: Parameter) -> JSON.Member {
    let rules: KeyValuePairs<String, JSON?> =
      switch parameter.kind {
      case .number where parameter === Scene.palette:
        [
          "type": types("integer", "string", "array"), "items": string,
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
        ["type": types("string", "array"), "items": string, "maxItems": JSON(Parameter.mostColors)]
      case .text, .file, .font: ["type": JSON("string")]
      case .curve: ["type": types("string", "number")]
      case .numbers(let count):
        ["type": JSON("array"), "items": quantity, "minItems": JSON(count), "maxItems": JSON(count)]
      }
    let reach = parameter.scope.map { ". A formula here may read \($0.names.joined(separator: ", "))." }
    let help = JSON.members(["description": JSON(parameter.help + (reach ?? ""))])
    let fallback = JSON.members(["default": parameter.fallback.map(parameter.json)])
    return (parameter.key, JSON(members: help + JSON.members(rules) + fallback))
  }

  private static func types(_ names: String...) -> JSON { JSON(names.map(JSON.init)) }

  private static func either(_ forms: JSON...) -> JSON { .object(["anyOf": JSON(forms)]) }

  private static func choice(among names: [String]) -> JSON { .object(["enum": JSON(names.map(JSON.init))]) }

  private static func list(of items: JSON) -> JSON { .object(["type": JSON("array"), "items": items]) }

  private static func map(of values: JSON) -> JSON {
    .object(["type": JSON("object"), "additionalProperties": values])
  }

  private static func closed(_ pairs: KeyValuePairs<String, JSON?>) -> JSON { closed(JSON.members(pairs)) }

  private static func closed(_ properties: [JSON.Member]) -> JSON {
    .object([
      "type": JSON("object"), "additionalProperties": JSON(false), "properties": JSON(members: properties),
    ])
  }
}
