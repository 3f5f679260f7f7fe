import PhaseloopBase
import PhaseloopEngine

/// A command line, taken apart.
package struct Invocation {
  package let verb: Verb
  package private(set) var operands: [String] = []
  private var values: [String: [String]] = [:]

  package init(_ arguments: [String]) throws {
    let named: Verb? = arguments.first.flatMap { $0.isEmpty ? nil : Verb(rawValue: $0) }
    verb = named ?? .play
    var rest: ArraySlice<String> = arguments.dropFirst(named == nil ? 0 : 1)
    while let word = rest.popFirst() {
      if word == "--" {
        operands += rest
        break
      }
      // A function may start with a minus sign.
      let isFunction =
        verb == .plot && !word.hasPrefix("--") && !["-o", "-h"].contains(word.prefix { $0 != "=" })
      if word.hasPrefix("-"), word != "-", !isFunction {
        try read(word, rest: &rest)
      } else {
        operands.append(word)
      }
    }
    guard has(.help) || has(.version) || verb.form.count.contains(operands.count) else {
      let cause: String =
        operands.count < verb.form.count.lowerBound
        ? "something is missing" : "\(quoted(operands[1])) is one word too many"
      throw Problem.badInput("\(cause); usage: \(verb.usage)")
    }
  }

  private mutating func read(_ word: String, rest: inout ArraySlice<String>) throws {
    let name = String(word.prefix { $0 != "=" })
    func isMeant(_ flag: Flag) -> Bool { name == "--" + flag.name || name == flag.letter.map { "-" + $0 } }
    guard let flag = verb.flags.first(where: isMeant) else {
      if let other = Verb.allCases.first(where: { $0.flags.contains(where: isMeant) }) {
        throw Problem.badInput("\(name) is an option of `\(other.usage)`, not of `\(verb.command)`")
      }
      throw Problem.badInput(
        "unknown option \(quoted(name))" + suggestion(for: name, among: verb.flags.map { "--" + $0.name }))
    }
    let attached: String? = name == word ? nil : String(word.dropFirst(name.count + 1))
    guard flag.value != nil || attached == nil else { throw Problem.badInput("\(name) takes no value") }
    let isLeftOut = flag.isValueOptional && attached == nil && rest.first?.hasPrefix("-") != false
    guard let kind = flag.value, !isLeftOut else {
      values[flag.name] = []
      return
    }
    guard let value = attached ?? rest.popFirst(), !value.isEmpty else {
      throw Problem.badInput("\(name) needs a value: \(kind)")
    }
    values[flag.name, default: []].append(value)
  }

  /// Takes a flag's value back, as the operand that it was meant to be.
  package mutating func makeOperand(of flag: Flag) {
    operands += all(flag).suffix(1)
    values[flag.name] = []
  }

  /// Makes this a call of another command, which must have a use for every flag but `--range`.
  package func handed(to other: Verb, operand: String) throws -> Invocation {
    if let name = values.keys.sorted().first(where: { name in
      !(other.flags + [.range]).contains { $0.name == name }
    }) {
      throw Problem.badInput(
        "--\(name) \(other == .play ? "needs -o OUT" : "is for the window, and not for -o")")
    }
    var handed = self
    handed.operands = [operand]
    return handed
  }

  package func has(_ flag: Flag) -> Bool { values[flag.name] != nil }

  package func all(_ flag: Flag) -> [String] { values[flag.name] ?? [] }

  /// Given twice, the later value counts.
  package func text(_ flag: Flag) -> String? { values[flag.name]?.last }

  package func choice<Choice: RawRepresentable<String>>(_ flag: Flag) throws -> Choice? {
    guard let text = text(flag) else { return nil }
    guard let choice = flag.choices.first(where: text.trimmed.matches) else {
      let choices = flag.choices.dropLast().joined(separator: ", ") + " or " + (flag.choices.last ?? "")
      throw Problem.badInput("--\(flag.name): \(quoted(text)) is not \(choices)")
    }
    return Choice(rawValue: choice)
  }

  package func number(_ flag: Flag, in limits: ClosedRange<Double>) throws -> Double? {
    try flag.isTime ? field(flag)?.seconds(in: limits) : field(flag)?.number(in: limits)
  }

  package func integer(_ flag: Flag, in limits: ClosedRange<Int>) throws -> Int? {
    try field(flag)?.integer(in: limits)
  }

  /// A number is read, and refused, as one in a file is.
  private func field(_ flag: Flag) -> Field? { text(flag).map { Field(JSON($0), source: "--" + flag.name) } }

  /// In bytes. A megabyte is a million of them, which is the smaller of its two meanings.
  package func byteCount(_ flag: Flag) throws -> Int? {
    guard let text = text(flag) else { return nil }
    let units: [String: Double] = [
      "": 1, "b": 1, "k": 1e3, "kb": 1e3, "m": 1e6, "mb": 1e6, "g": 1e9, "gb": 1e9, "kib": 0x1p10,
      "mib": 0x1p20, "gib": 0x1p30,
    ]
    let digits = text.prefix { $0.isNumber || $0 == "." }
    guard let number = Double(decimal: digits),
      let unit = units[text.dropFirst(digits.count).trimmed.lowercased()],
      (1...1e15).contains(number * unit)
    else {
      throw Problem.badInput("--\(flag.name): \(quoted(text)) is not a size such as 8MB, 2.5MB or 500kB")
    }
    return Int(number * unit)
  }

  package func size() throws -> PixelSize? {
    guard let text = text(.size) else { return nil }
    let spelled: String = Flag.namedSizes.first { $0.key.matches(text) }?.value ?? text
    let sides: [Double?] = spelled.split(omittingEmptySubsequences: false) { "xX×".contains($0) }.map {
      Double(decimal: $0)
    }
    guard sides.count == 2, let width = sides[0], let height = sides[1], width == width.rounded(),
      height == height.rounded()
    else {
      throw Problem.badInput(
        "--size: \(quoted(text)) is not WIDTHxHEIGHT, or one of \(Flag.size.choices.joined(separator: ", "))")
    }
    guard [width, height].allSatisfy((1...Double(PixelSize.longestSide)).contains) else {
      throw Problem.badInput(
        "--size: \(text) is outside the limits of 1x1 to \(PixelSize.longestSide)x\(PixelSize.longestSide)")
    }
    return PixelSize(width: Int(width), height: Int(height))
  }
}
