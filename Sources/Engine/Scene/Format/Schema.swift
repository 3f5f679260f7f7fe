/// The JSON Schema of scene files, for completion in editors.
package enum Schema {
  package static var json: JSON {
    let axes: [JSON.Member] = StickAxis.allCases.map { JSON.Member($0.rawValue, binding) }
    let flow: [JSON.Member] = FlowField.axes.map { JSON.Member($0, formula) }
    let gradient: [JSON.Member] = JSON.members([
      "top": type("string"), "bottom": type("string"), "image": type("string"), "alpha": type("number"),
      "locked": type("boolean"),
    ])
    let properties: [JSON.Member] = JSON.members([
      "$schema": type("string"),
      "version": JSON.object(["const": JSON(Scene.formatVersion)]),
      "name": type("string"),
      "background": either(type("string"), closedObject(gradient)),
      "flow": closedObject(flow),
      "palettes": list(of: choice(among: Scene.suitingNames)),
      "dials": map(of: dial),
      "let": map(of: formula),
      "controls": closedObject(axes),
      "gestures": list(of: gesture),
      "layers": JSON.object([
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

  private static let formula: JSON = .object(["type": types("string", "number")])
  private static let range: JSON = .object(["type": JSON("array"), "minItems": JSON(2), "maxItems": JSON(2)])

  private static var dial: JSON {
    let value: JSON = .object(["type": types("number", "string")])
    return closedObject(JSON.members(["value": value, "range": range, "allEchoes": type("boolean")]))
  }

  private static var binding: JSON {
    either(
      type("string"), closedObject(JSON.members(["key": type("string"), "range": range, "times": range])))
  }

  private static var gesture: JSON {
    let values: JSON = list(of: type("number"))
    let jam: JSON = closedObject(JamControls.Channel.allCases.map { JSON.Member($0.rawValue, values) })
    return closedObject(
      JSON.members([
        "bars": type("integer"), "start": type("number"), "add": map(of: values), "times": map(of: values),
        "swell": values, "slow": values, "jam": jam,
      ]))
  }

  private static func either(_ forms: JSON...) -> JSON { .object(["anyOf": JSON(forms)]) }

  private static func choice(among names: [String]) -> JSON { .object(["enum": JSON(names.map(JSON.init))]) }

  private static func list(of items: JSON) -> JSON { .object(["type": JSON("array"), "items": items]) }

  private static func map(of values: JSON) -> JSON {
    .object(["type": JSON("object"), "additionalProperties": values])
  }

  /// Common keys are described once. Each shape then lists its keys, and describes its own.
  private static var layer: JSON {
    let names: JSON = choice(among: allShapes.map(\.name))
    let cases: [JSON] = allShapes.map { (shape: any Shape) in
      let keys: [String] = ["name", "shape"] + Layer.parameters(of: shape).map(\.key)
      return .object([
        "if": .object(["properties": .object(["shape": .object(["const": JSON(shape.name)])])]),
        "then": .object([
          "properties": JSON(members: shape.parameters.map(property) + shape.ignoredKeys.map(ignored)),
          "propertyNames": choice(among: keys),
        ]),
      ])
    }
    let common: [JSON.Member] =
      JSON.members(["name": type("string"), "shape": names]) + Layer.commonParameters.map(property)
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
    let rules: KeyValuePairs<String, JSON?> =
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
    let help: [JSON.Member] = JSON.members(["description": JSON(description(of: parameter))])
    let fallback: [JSON.Member] = JSON.members(["default": parameter.fallback.map(parameter.json)])
    return JSON.Member(parameter.key, JSON(members: help + JSON.members(rules) + fallback))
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
