import PhaseloopBase

extension Parameter {
  static let longestText: Int = 1024
  static let mostColors: Int = 16

  /// Reads and validates a value.
  func read(_ field: Field, in vocabulary: Vocabulary) throws -> Value {
    switch kind {
    case .number where field.isFormula, .curve:
      let text = try field.string()
      return .formula(try reporting(at: field.place) { try formula(text, in: vocabulary) })
    case .number(let motion):
      let number: Double = try field.number(in: motion.limits)
      guard motion.grain == .continuous || number == number.rounded() else {
        throw field.mismatch("a whole number")
      }
      return .number(number)
    case .integer(let limits): return .number(Double(try field.integer(in: limits)))
    case .fixed(let limits): return .number(try field.number(in: limits))
    case .flag: return .flag(try field.bool())
    case .choice(let choices): return .option(try field.choice(among: choices))
    case .fillColors where (try? field.string())?.matches("background") == true: return .colors([])
    case .colors, .fillColors:
      guard case .array = field.json.content else { return .colors([try field.color()]) }
      return .colors(try field.elements(count: 1...Self.mostColors).map { try $0.color() })
    case .text:
      let text: String = try field.string()
      guard text.unicodeScalars.count <= Self.longestText else {
        throw field.problem("is longer than the limit of \(Self.longestText) characters")
      }
      return .text(text)
    case .file: return .text(try field.filePath())
    case .font:
      let name = try field.string().trimmed
      return .text(name.isFontFile ? field.locate(name) : name)
    case .numbers(let count): return .numbers(try field.elements(count: count...count).map(Self.constant))
    }
  }

  /// Compiles a formula for this key, in a scene that has these names.
  func formula(_ text: String, in vocabulary: Vocabulary) throws -> Formula {
    try Formula(
      text, in: scope ?? .nothing, vocabulary: dial == nil ? vocabulary : vocabulary.forValue(ofDial: key))
  }

  func json(_ value: Value) -> JSON {
    switch value {
    case .number(let number): return JSON(number)
    case .formula(let formula): return JSON(formula.text)
    case .flag(let flag): return JSON(flag)
    case .option(let index):
      guard case .choice(let choices) = kind else { return JSON(index) }
      return JSON(choices[index])
    case .colors(let colors):
      return colors.count > 1 ? JSON(colors.map { JSON($0.text) }) : JSON(colors.first?.text ?? "background")
    case .text(let text): return JSON(text)
    case .numbers(let numbers): return JSON(numbers.map(JSON.init))
    }
  }

  /// A number, or arithmetic that does not move, such as "2*pi".
  static func constant(_ field: Field) throws -> Double {
    guard field.isFormula else { return try field.number(in: wideLimits) }
    let text = try field.string()
    let formula: Formula = try reporting(at: field.place) { try Formula(text, in: .nothing) }
    let value: Double = formula.value(Variables())
    guard formula.isConstant, wideLimits.contains(value) else {
      throw field.mismatch("a fixed number within ±1000000")
    }
    return value
  }
}

extension Field {
  fileprivate var isFormula: Bool { if case .string = json.content { plainNumber == nil } else { false } }

  /// Two numbers, the lower first.
  func range() throws -> ClosedRange<Double> {
    let ends = try elements(count: 2...2).map(Parameter.constant)
    guard ends[1] - ends[0] >= 1e-6 else {
      throw problem("a range is [low, high], with high above low by at least 0.000001")
    }
    return ends[0]...ends[1]
  }

  func color() throws -> Color {
    guard case .string(let text) = json.content else { throw mismatch("a colour such as \"#ff2d55\"") }
    return try reporting(at: place) { try Color(parsing: text) }
  }

  func filePath() throws -> String {
    let text: String = try string()
    return text.isEmpty || text == NowPlaying.coverPath ? text : locate(text)
  }
}
