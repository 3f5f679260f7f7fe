import PhaseloopBase

/// One piece of maths as people type it.
enum MathToken: Equatable {
  case number(String)
  /// A constant, `x`, `t`, or a free letter.
  case name(String)
  case function(String)
  /// Raised characters, written out.
  case exponent(String)
  case sign(Character)

  /// Functions that formulas lack, and how to write each. The argument goes in place of every #.
  static let derived: [String: String] = [
    "sec": "(1/cos(#))", "csc": "(1/sin(#))", "cot": "(1/tan(#))", "sgn": "sign(#)", "sinc": "(sin(#)/(#))",
    "lg": "log10(#)", "tg": "tan(#)", "ctg": "(1/tan(#))", "cosec": "(1/sin(#))", "coth": "(1/tanh(#))",
    "sech": "(1/cosh(#))", "csch": "(1/sinh(#))", "asec": "acos(1/(#))", "acsc": "asin(1/(#))",
    "acot": "atan(1/(#))", "asech": "acosh(1/(#))", "acsch": "asinh(1/(#))", "acoth": "atanh(1/(#))",
    "arctg": "atan(#)", "sen": "sin(#)", "signum": "sign(#)", "ceiling": "ceil(#)",
  ]
  /// An inverse may be spelt asinh, arsinh or arcsinh.
  private static let spellings: [String: String] = Dictionary(
    uniqueKeysWithValues: invertible.flatMap { [("arc" + $0, "a" + $0), ("ar" + $0, "a" + $0)] })
  static let invertible: [String] = ["sin", "cos", "tan", "sec", "csc", "cot"].flatMap { [$0, $0 + "h"] }
  /// Functions that a plot lacks, and whose names would otherwise pass for two dials.
  private static let missing: [String] = [
    "sh", "ch", "th", "ld", "lb", "Si", "Ci", "Ei", "Li", "li", "Ai", "Bi", "Re", "Im", "Γ", "ζ",
  ]
  /// The words of formulas that a plot knows. Any other is free, and becomes a dial, however the language grows.
  private static let variables: [String] = [
    "t", "phase", "level", "bass", "mid", "treble", "beat", "energy", "listening", "beats", "bpm", "i", "n",
    "aspect", "age",
  ]
  private static let operations: [String] = Operation.functions.filter { $0.value <= .band }.map(\.key)
  private static let functions: [String] = (operations + derived.keys + spellings.keys).sorted {
    ($1.count, $0) < ($0.count, $1)
  }
  private static let constants: [String] = ["pi", "tau"]
  private static let raised: [Character: Character] = Dictionary(
    uniqueKeysWithValues: zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ˣᵗ", "0123456789-+xt"))
  private static let symbols: [Character: MathToken] = [
    "π": .name("pi"), "τ": .name("tau"), "√": .function("sqrt"), "∛": .function("cbrt"), "½": .number("0.5"),
    "¼": .number("0.25"),
  ]
  private static let plain: [Character: Character] = Dictionary(
    uniqueKeysWithValues: zip("×·⋅∙∗÷∕⁄−–—[{]}ℯⅇℎх𝜋", "*****///---(())eehxπ"))

  var isName: Bool {
    if case .name = self { true } else { false }
  }

  private var isFunction: Bool {
    if case .function = self { true } else { false }
  }

  static func isBuiltIn(_ name: String) -> Bool {
    (variables + operations + constants + ["x", "u", "e", "π"]).contains(name)
  }

  /// Word processors have letters of their own for maths, and East Asian keyboards wide ones.
  static func plainForm(of character: Character) -> Character {
    let code = character.unicodeScalars.first?.value ?? 0
    switch code {
    case 0x1D400...0x1D6A3:
      return Array("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz")[Int(code - 0x1D400) % 52]
    case 0xFF01...0xFF5E: return plainForm(of: Character(Unicode.Scalar(UInt8(code - 0xFEE0))))
    default: return plain[character] ?? character
    }
  }

  /// Each token, and the column at which it starts.
  static func read(_ text: [Character], from start: Int) throws -> [(token: MathToken, column: Int)] {
    var tokens: [(token: MathToken, column: Int)] = []
    var rest = text[start...]
    func take(while belongs: (Character) -> Bool) -> String {
      let taken = rest.prefix(while: belongs)
      rest = rest.dropFirst(taken.count)
      return String(taken)
    }
    while let first = rest.first {
      let column = rest.startIndex + 1
      var found: [MathToken] = []
      if first.isDigit || first == "." {
        var digits = take { $0.isDigit || $0 == "." }
        let mark = rest.dropFirst().first.map("+-".contains) == true ? 2 : 1
        if rest.first?.lowercased() == "e", rest.dropFirst(mark).first?.isDigit == true {
          digits += rest.prefix(mark)
          rest = rest.dropFirst(mark)
          digits += take(while: \.isDigit)
        }
        found = [.number(digits)]
      } else if raised[first] != nil {
        let power = String(take { raised[$0] != nil }.compactMap { raised[$0] })
        guard !power.contains(/[xt]\d/) else { throw unclearPower(at: column) }
        let product = power.replacing(/(\w)(?=[xt])/) { $0.1 + "*" }
        found = [.exponent(power.allSatisfy(\.isDigit) ? power : "(\(product))")]
      } else if first.isRaisedLetter {
        throw unclearPower(at: column)
      } else if let symbol = symbols[first] {
        found = [symbol]
        rest.removeFirst()
      } else if first == "E", rest.dropFirst().first.map({ $0 == "^" || raised[$0] != nil }) == true {
        found = [.name("e")]
        rest.removeFirst()
      } else if first.isLetter {
        var word = take { $0.isLetter && symbols[$0] == nil && !$0.isRaisedLetter }
        // Digits belong to a name such as log10 or k2, and otherwise follow it, as in sin2x.
        let numbered = word + rest.prefix(while: \.isDigit)
        if functions.contains(where: numbered.lowercased().hasSuffix)
          || (word.count == 1 && !"xXte".contains(word))
        {
          word += take(while: \.isDigit)
        }
        found = try reporting(at: "column \(column)") {
          guard !word.matches("log") || rest.first.map({ $0.isDigit || "_₀₁₂₃₄₅₆₇₈₉".contains($0) }) != true
          else {
            throw Problem.badInput("there are log2 and log10; for another base, write log(x)/log(3)")
          }
          return try split(word, before: rest.first { !$0.isWhitespace } ?? " ")
        }
      } else if rest.starts(with: "**") {
        found = [.sign("^")]
        rest = rest.dropFirst(2)
      } else {
        found = first.isWhitespace ? [] : [.sign(first)]
        rest.removeFirst()
      }
      tokens += found.map { ($0, column) }
    }
    return tokens
  }

  private static func unclearPower(at column: Int) -> Problem {
    .badInput("column \(column): write this power with ^ and brackets, as in e^(-k*x^2)")
  }

  /// In "asinx" or "kx", names stand side by side.
  private static func split(_ word: String, before next: Character) throws -> [MathToken] {
    if word.last?.isDigit == true, word.count(where: \.isLetter) == 1 { return [.name(word)] }
    var tokens: [MathToken] = []
    var rest = word[...]
    while let first = rest.first {
      let known = (functions + constants).first(where: rest.lowercased().hasPrefix)
      let name = known ?? (first == "X" ? "x" : String(first))
      if first == "A", invertible.contains(String(name.dropFirst())), rest.contains(where: \.isLowercase) {
        throw Problem.badInput(
          "\(quoted(word)) has two meanings; write A \(name.dropFirst()) or arc\(name.dropFirst())")
      }
      tokens.append(functions.contains(name) ? .function(spellings[name] ?? name) : .name(name))
      rest = rest.dropFirst(name.count)
    }
    let free = tokens.count {
      if case .name(let name) = $0 { !(constants + ["x", "t"]).contains(name) } else { false }
    }
    let hasFunction = tokens.contains(where: \.isFunction)
    let endsInFunction = tokens.last?.isFunction == true
    let isVariable = variables.contains(word)
    let isWord = free > 2 || (word.count > 3 && free > 1)
    // A misspelt function must not become a product of dials.
    let isOdd = free > 1 || !endsInFunction && (free > 0 || hasFunction)
    let hasArgument = next == "(" || next.isLetter || next.isDigit
    let endsInDial = hasFunction && free > 0 && !endsInFunction && word.last.map("xXt".contains) == false
    if !isVariable, hasArgument,
      missing.contains(word) || (next == "(" ? word.count > 2 && isOdd : isWord || endsInDial)
    {
      throw Problem.badInput("unknown function \(quoted(word))" + suggestion(for: word, among: functions))
    }
    return isWord || isVariable ? [.name(word)] : tokens
  }
}

extension Character {
  fileprivate var isDigit: Bool { ("0"..."9").contains(self) && isASCII }
  fileprivate var isRaisedLetter: Bool {
    unicodeScalars.first?.properties.generalCategory == .modifierLetter || self == "ᐟ"
  }
}
