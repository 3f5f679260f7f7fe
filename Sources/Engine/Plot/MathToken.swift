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
    "sec": "(1/cos(#))", "csc": "(1/sin(#))", "cot": "(1/tan(#))", "arcsin": "asin(#)", "arccos": "acos(#)",
    "arctan": "atan(#)", "sgn": "sign(#)", "sinc": "(sin(#)/(#))", "cbrt": "(sign(#)*abs(#)^(1/3))",
    "lg": "log10(#)", "tg": "tan(#)", "ctg": "(1/tan(#))", "cosec": "(1/sin(#))", "coth": "(1/tanh(#))",
    "sech": "(1/cosh(#))", "csch": "(1/sinh(#))", "asinh": "log(# + hypot(#, 1))",
    "acosh": "log(# + sqrt((#)^2 - 1))",
    "atanh": "(log((1 + (#))/(1 - (#)))/2)",
  ]
  /// The words of formulas that a plot knows. Any other is free, and becomes a dial, however the language grows.
  private static let variables: [String] = [
    "t", "phase", "level", "bass", "mid", "treble", "beat", "energy", "listening", "beats", "bpm", "i", "n",
    "aspect",
    "age",
  ]
  private static let operations: [String] = Operation.functions.filter { $0.value <= .band }.map(\.key)
  private static let functions: [String] = (operations + derived.keys).sorted {
    ($1.count, $0) < ($0.count, $1)
  }
  private static let constants: [String] = ["pi", "tau"]
  private static let raised: [Character: Character] = Dictionary(
    uniqueKeysWithValues: zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻ˣ", "0123456789-x"))
  private static let symbols: [Character: MathToken] = [
    "π": .name("pi"), "√": .function("sqrt"), "∛": .function("cbrt"), "½": .number("0.5"),
    "¼": .number("0.25"),
  ]
  private static let plain: [Character: Character] = Dictionary(
    uniqueKeysWithValues: zip("×·⋅∙÷−–[{]}", "****/--(())"))

  var isName: Bool {
    if case .name = self { true } else { false }
  }

  static func isBuiltIn(_ name: String) -> Bool {
    (variables + operations + constants + ["x", "u", "e", "π"]).contains(name)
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
        let mark = rest.starts(with: "e-") || rest.starts(with: "e+") ? 2 : 1
        if rest.first?.lowercased() == "e", rest.dropFirst(mark).first?.isDigit == true {
          digits += rest.prefix(mark)
          rest = rest.dropFirst(mark)
          digits += take(while: \.isDigit)
        }
        found = [.number(digits)]
      } else if raised[first] != nil {
        let power = String(take { raised[$0] != nil }.compactMap { raised[$0] })
        let isProduct = power.last == "x" && power.dropLast().last?.isDigit == true
        found = [.exponent(isProduct ? "(\(power.dropLast())*x)" : power)]
      } else if let symbol = symbols[first] {
        found = [symbol]
        rest.removeFirst()
      } else if first.isLetter {
        var word = take { $0.isLetter && $0 != "π" && $0 != "ˣ" }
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
        found = first.isWhitespace ? [] : [.sign(plain[first] ?? first)]
        rest.removeFirst()
      }
      tokens += found.map { ($0, column) }
    }
    return tokens
  }

  /// In "asinx" or "kx", names stand side by side.
  private static func split(_ word: String, before next: Character) throws -> [MathToken] {
    if word.last?.isDigit == true, word.count(where: \.isLetter) == 1 { return [.name(word)] }
    var tokens: [MathToken] = []
    var rest = word[...]
    while let first = rest.first {
      let known = (functions + constants).first(where: rest.lowercased().hasPrefix)
      let name = known ?? (first == "X" ? "x" : String(first))
      tokens.append(functions.contains(name) ? .function(name) : .name(name))
      rest = rest.dropFirst(name.count)
    }
    let free = tokens.count {
      if case .name(let name) = $0 { !(constants + ["x", "t"]).contains(name) } else { false }
    }
    let hasFunction = tokens.contains { if case .function = $0 { true } else { false } }
    var endsInFunction = false
    if case .function = tokens.last { endsInFunction = true }
    let isVariable = variables.contains(word)
    let isWord = free > 2 || (word.count > 3 && free > 1)
    // A misspelt function must not become a product of dials.
    let isOdd = free > 1 || !endsInFunction && (free > 0 || hasFunction)
    if !isVariable, next == "(" ? word.count > 2 && isOdd : isWord && (next.isLetter || next.isDigit) {
      throw Problem.badInput("unknown function \(quoted(word))" + suggestion(for: word, among: functions))
    }
    return isWord || isVariable ? [.name(word)] : tokens
  }
}

extension Character {
  fileprivate var isDigit: Bool { ("0"..."9").contains(self) && isASCII }
}
