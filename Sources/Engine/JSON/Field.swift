import PhaseloopBase

/// Turns a path as a scene gives it into one from the root, so that a copy saved elsewhere still finds the file.
package typealias PathLocator = @Sendable (String) -> String

/// A value in a document, with the way to it. Every refusal names the file, line and key path.
package struct Field: Sendable {
  package let json: JSON
  package let source: String
  package let path: String
  let locate: PathLocator

  package init(_ json: JSON, source: String, path: String = "", locate: @escaping PathLocator = { $0 }) {
    self.json = json
    self.source = source
    self.path = path
    self.locate = locate
  }

  package init(
    parsing bytes: [UInt8], source: String, firstLine: Int = 1, locate: @escaping PathLocator = { $0 }
  ) throws {
    self.init(
      try JSONParser.parse(bytes, source: source, firstLine: firstLine), source: source, locate: locate)
  }

  package var place: String {
    source + (json.line > 0 ? ":\(json.line):\(json.column)" : "") + (path.isEmpty ? "" : ": \(path)")
  }

  package func problem(_ message: String) -> Problem { Problem.badInput(message).at(place) }

  package func mismatch(_ wanted: String) -> Problem { problem("expected \(wanted), not \(json.summary)") }

  // MARK: Objects and lists

  /// The members, less those that are null.
  package func members() throws -> [(key: String, field: Field)] {
    guard case .object(let members) = json.content else { throw mismatch("an object in { }") }
    return members.compactMap { (member: JSON.Member) in child(member).map { (member.key, $0) } }
  }

  package subscript(key: String) -> Field? {
    guard case .object(let members) = json.content else { return nil }
    return (members.first { $0.key == key } ?? members.first { $0.key.matches(key) }).flatMap(child)
  }

  private func child(_ member: JSON.Member) -> Field? {
    if case .null = member.value.content { return nil }
    let inner = path.isEmpty ? member.key : "\(path).\(member.key)"
    return Field(member.value, source: source, path: inner, locate: locate)
  }

  package func required(_ key: String) throws -> Field {
    if let field = self[key] { return field }
    for member in try members() where suggestion(for: member.key, among: [key]).hasSuffix("?") {
      throw member.field.unknownKey(member.key, among: [key])
    }
    throw problem("the key \"\(key)\" is missing")
  }

  package func allow(keys: [String]) throws {
    for member in try members() where !keys.contains(where: member.key.matches) {
      throw member.field.unknownKey(member.key, among: keys)
    }
  }

  package func unknownKey(_ key: String, among keys: [String]) -> Problem {
    problem("unknown key \(quoted(key))" + suggestion(for: key, among: keys))
  }

  package func elements(count: ClosedRange<Int> = 0...Int.max) throws -> [Field] {
    guard case .array(let elements) = json.content else { throw mismatch("a list in [ ]") }
    guard count.contains(elements.count) else {
      let wanted: String =
        count.lowerBound == count.upperBound
        ? "\(count.lowerBound)"
        : elements.count < count.lowerBound
          ? "at least \(count.lowerBound)" : "no more than the limit of \(count.upperBound)"
      throw problem("the list has \(elements.count) entries, and needs \(wanted)")
    }
    return elements.enumerated().map { Field($1, source: source, path: "\(path)[\($0)]", locate: locate) }
  }

  /// Refuses a file that a later release wrote. A file with no version is version 1.
  package func checkVersion(newest: Int) throws {
    guard let field = self["version"], case let version = try field.integer(in: 1...Int(Int32.max)),
      version > newest
    else { return }
    throw field.problem(
      "format version \(version) is newer than this phaseloop, which reads up to \(newest); upgrade it")
  }

  // MARK: Plain values

  package func string() throws -> String {
    switch json.content {
    case .string(let text): return text
    case .number(let number): return number.exact
    default: throw mismatch("text in quotes")
    }
  }

  /// The number, whether or not it is in quotes; nil for anything else.
  package var plainNumber: Double? {
    switch json.content {
    case .number(let number): number
    case .string(let text): Double(decimal: text.trimmed)
    default: nil
    }
  }

  package func number(in limits: ClosedRange<Double>) throws -> Double {
    try checked(plainNumber, in: limits, wanted: "a number")
  }

  package func seconds(in limits: ClosedRange<Seconds>) throws -> Seconds {
    try checked(Double(time: try string().trimmed), in: limits, wanted: "seconds, or a time such as 1:20")
  }

  private func checked(_ number: Double?, in limits: ClosedRange<Double>, wanted: String) throws -> Double {
    guard let number else {
      if case .string(let text) = json.content, text.contains(","),
        Double(decimal: text.filter { $0 != "," }) != nil
      {
        throw problem("\(quoted(text)) has a comma; write numbers with a decimal point, as in 1.5")
      }
      throw mismatch(wanted)
    }
    guard limits.contains(number) else {
      throw problem(
        "\(number.exact) is outside the limits of \(limits.lowerBound.exact) to \(limits.upperBound.exact)")
    }
    return number
  }

  package func integer(in limits: ClosedRange<Int>) throws -> Int {
    guard let whole = Int(exactly: try number(in: Double(limits.lowerBound)...Double(limits.upperBound)))
    else {
      throw mismatch("a whole number")
    }
    return whole
  }

  package func bool() throws -> Bool {
    if case .bool(let flag) = json.content { return flag }
    if case .string(let text) = json.content, let flag = Bool(text.trimmed.lowercased()) { return flag }
    throw mismatch("true or false")
  }

  /// The position of the text in `choices`.
  package func choice(among choices: [String], called noun: String = "value") throws -> Int {
    let text: String = try string().trimmed
    guard let index = choices.firstIndex(where: text.matches) else {
      throw problem("unknown \(noun) \(quoted(text))" + suggestion(for: text, among: choices))
    }
    return index
  }

  package func choice<Choice: CaseIterable & RawRepresentable<String>>(called noun: String) throws -> Choice {
    Array(Choice.allCases)[try choice(among: Choice.allCases.map(\.rawValue), called: noun)]
  }
}
