import PhaseloopBase

/// Rewrites maths as people type it, such as `y = 2x² + a sin πx`, as a formula.
struct MathReader {
  /// Each free letter, in the order met, and the name of the dial that it becomes.
  private(set) var dials: [(letter: String, name: String)] = []
  private var tokens: ArraySlice<(token: MathToken, column: Int)> = []
  private var length: Int = 0
  private var depth: Int = 0
  private var isWithinBars: Bool = false

  mutating func formula(from typed: String) throws -> String {
    let text = typed.map(MathToken.plainForm)
    guard text.count <= Parameter.longestText else {
      throw Problem.badInput("it is longer than the limit of \(Parameter.longestText) characters")
    }
    let head = text.prefix { $0 != "=" }
    let name = String(head.filter { !$0.isWhitespace }).lowercased()
    let isNamed = head.count < text.count && (name == "y" || name.dropFirst() == "(x)")
    tokens = try MathToken.read(text, from: isNamed ? head.count + 1 : 0)[...]
    length = text.count
    let formula = try expression()
    guard let extra = next else { return formula }
    switch extra {
    case .sign("="): throw problem("only y as a function of x can be plotted, as in y = x^2")
    case .sign(","):
      throw problem("write numbers with a decimal point, and each function in quotes of its own")
    case .sign(let sign): throw problem("\(quoted(String(sign))) has no meaning here")
    default: throw problem("expected an operator such as * or ^")
    }
  }

  private var next: MathToken? { tokens.first?.token }

  private mutating func skip(oneOf signs: String) -> Character? {
    guard case .sign(let sign) = next, signs.contains(sign) else { return nil }
    tokens.removeFirst()
    return sign
  }

  private mutating func expression() throws -> String {
    var text = try product()
    while let sign = skipSumOrComparison() { text += " \(sign) " + (try product()) }
    return text
  }

  private mutating func skipSumOrComparison() -> String? {
    if let sign = skip(oneOf: "+-≤≥≠") { return "\(sign)" }
    if let sign = skip(oneOf: "<>") { return skip(oneOf: "=") == nil ? "\(sign)" : "\(sign)=" }
    guard tokens.dropFirst().first?.token == .sign("="), let sign = skip(oneOf: "=!") else { return nil }
    tokens.removeFirst()
    return "\(sign)="
  }

  private mutating func product() throws -> String {
    var text = try signed()
    while let sign = skip(oneOf: "*/%") ?? (startsFactor ? "*" : nil) { text += "\(sign)" + (try signed()) }
    return text
  }

  /// Whether a factor follows with no sign before it. A number never does: x2 could be 2x or x².
  private var startsFactor: Bool {
    switch next {
    case .name, .function, .sign("("): true
    case .sign("|"): !isWithinBars
    default: false
    }
  }

  private mutating func signed() throws -> String {
    guard depth < Formula.deepestNesting else { throw problem("nested too deeply") }
    depth += 1
    defer { depth -= 1 }
    if let sign = skip(oneOf: "+-") { return "\(sign)" + (try signed()) }
    let base = try atom()
    return try exponent().map { "\(base)^\($0)" } ?? base
  }

  private mutating func exponent() throws -> String? {
    if case .exponent(let text) = next {
      tokens.removeFirst()
      return text
    }
    return skip(oneOf: "^") == nil ? nil : try signed()
  }

  private mutating func atom() throws -> String {
    switch next {
    case .number(let digits):
      tokens.removeFirst()
      return digits
    case .name(let name):
      guard name != "y" else { throw problem("only y as a function of x can be plotted, as in y = x^2") }
      tokens.removeFirst()
      return meaning(of: name)
    case .function(let name):
      tokens.removeFirst()
      return try call(name)
    case .sign("("): return "(\(try enclosed(by: ")")))"
    case .sign("|"): return "abs(\(try enclosed(by: "|")))"
    case .sign(let sign): throw problem("expected a value, not \(quoted(String(sign)))")
    default: throw problem("expected a value")
    }
  }

  private mutating func enclosed(by closing: String, isList: Bool = false) throws -> String {
    tokens.removeFirst()
    let outer = isWithinBars
    isWithinBars = closing == "|"
    defer { isWithinBars = outer }
    var text = try expression()
    while isList, skip(oneOf: ",") != nil { text += ", " + (try expression()) }
    guard skip(oneOf: closing) != nil else { throw problem("expected \(closing)") }
    return text
  }

  /// Reads sin(x), sin 2x, sin²x and sin⁻¹x.
  private mutating func call(_ name: String) throws -> String {
    var power = try exponent()
    var name = name
    if power == "-1" || power == "(-1)" {
      guard MathToken.invertible.contains(name) else {
        throw problem("\(name) has no inverse here; for its reciprocal, write 1/\(name)(x)")
      }
      name = "a" + name
      power = nil
    }
    var argument: String
    if next == .sign("(") {
      argument = try enclosed(by: ")", isList: true)
    } else {
      argument = try signed()
      // In sin 2(x + 1) the bracket belongs to the argument, and in sin x (x + 1) it does not.
      while next?.isName == true || (next == .sign("(") && !argument.contains("x")) {
        argument += "*" + (try signed())
      }
    }
    let text = (MathToken.derived[name] ?? "\(name)(#)").map { $0 == "#" ? argument : String($0) }.joined()
    guard text.count <= Formula.longestText else { throw problem("written out, it is too long") }
    return power.map { "(\(text)^\($0))" } ?? text
  }

  private mutating func meaning(of name: String) -> String {
    let isVariable = name.count > 1 && MathToken.isBuiltIn(name)
    guard !["x", "t", "e"].contains(name), !isVariable else { return name }
    if let known = dials.first(where: { $0.letter == name }) { return known.name }
    // Formulas have their own n and i, and do not tell A from a.
    var unique = name
    while MathToken.isBuiltIn(unique.lowercased()) || dials.contains(where: { $0.name.matches(unique) }) {
      unique += "_"
    }
    dials.append((name, unique))
    return unique
  }

  private func problem(_ message: String) -> Problem {
    .badInput("column \(tokens.first?.column ?? length + 1): \(message)")
  }
}
