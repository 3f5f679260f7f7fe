import PhaseloopBase

/// A JSON value that remembers where it was typed, and the order of its keys.
package struct JSON: Sendable {
  package enum Content: Sendable {
    case null
    case bool(Bool)
    case number(Double)
    case string(String)
    case array([JSON])
    case object([Member])
  }

  package typealias Member = (key: String, value: JSON)

  package let content: Content
  /// From 1; 0 for a value that was not read from a file.
  var line: Int32 = 0
  var column: Int32 = 0
  /// Where it lies among the bytes of its file.
  var span: Range<Int32> = 0..<0
  /// In an object or a list there: where its key begins, if it has one, and where the comma after it is.
  var entryStart: Int32 = 0
  var comma: Int32?
}

extension JSON {
  package init(_ number: Double) { content = .number(number) }
  package init(_ number: Int) { content = .number(Double(number)) }
  package init(_ text: String) { content = .string(text) }
  package init(_ flag: Bool) { content = .bool(flag) }
  package init(_ elements: [JSON]) { content = .array(elements) }
  package init(_ range: ClosedRange<Double>) { self.init([JSON(range.lowerBound), JSON(range.upperBound)]) }
  package init(members: [Member]) { content = .object(members) }

  /// Nil where there are none, so that a file leaves the object out.
  static func ifAny(_ members: [Member]) -> JSON? { members.isEmpty ? nil : JSON(members: members) }

  /// Without those whose value is nil.
  package static func members(_ pairs: KeyValuePairs<String, JSON?>) -> [Member] {
    pairs.compactMap { (key: String, value: JSON?) in value.map { (key, $0) } }
  }

  package static func object(_ pairs: KeyValuePairs<String, JSON?>) -> JSON { JSON(members: members(pairs)) }

  /// This object with one member set, or added at its end.
  package func setting(_ key: String, to value: JSON) -> JSON {
    guard case .object(let members) = content else { return JSON(members: [(key, value)]) }
    return JSON(members: members.filter { !$0.key.matches(key) } + [(key, value)])
  }

  /// The value in a message, as in "expected a number, not a list".
  package var summary: String {
    switch content {
    case .null: "null"
    case .bool(let flag): "\(flag)"
    case .number(let number): number.exact
    case .string(let text): quoted(text)
    case .array: "a list"
    case .object: "an object"
    }
  }
}
