import PhaseloopBase

extension JSON {
  /// On one line.
  package var compact: String { text(separator: ",", colon: ":") }

  /// On one line, for people.
  var oneLine: String { text(separator: ", ", colon: ": ") }

  /// For people: what fits on a line stays on one.
  package var pretty: String { indented(by: "", isRoot: true) + "\n" }

  private func text(separator: String, colon: String) -> String {
    func text(_ value: JSON) -> String { value.text(separator: separator, colon: colon) }
    return switch content {
    case .string(let text): Self.escaped(text)
    case .array(let elements): "[" + elements.map(text).joined(separator: separator) + "]"
    case .object(let members):
      "{" + members.map { Self.escaped($0.key) + colon + text($0.value) }.joined(separator: separator) + "}"
    case .null, .bool, .number: summary
    }
  }

  func indented(by indent: String, isRoot: Bool = false) -> String {
    let flat = oneLine
    if !isRoot && indent.count + flat.count <= 90 { return flat }
    let inner: String = indent + "  "
    func block(_ lines: [String]) -> String {
      "\n" + lines.map { inner + $0 }.joined(separator: ",\n") + "\n" + indent
    }
    switch content {
    case .array(let elements) where elements.allSatisfy(\.isNumber):
      let rows = stride(from: 0, to: elements.count, by: 8).map { elements[$0...].prefix(8).map(\.summary) }
      return "[\(block(rows.map { $0.joined(separator: ", ") }))]"
    case .array(let elements): return "[\(block(elements.map { $0.indented(by: inner) }))]"
    case .object(let members):
      return "{\(block(members.map { Self.escaped($0.key) + ": " + $0.value.indented(by: inner) }))}"
    default: return flat
    }
  }

  private var isNumber: Bool {
    if case .number = content { true } else { false }
  }

  private static func escaped(_ text: String) -> String {
    var bytes: [UInt8] = [0x22]
    for byte in text.utf8 {
      switch byte {
      case 0x22, 0x5C: bytes += [0x5C, byte]
      case 0x0A: bytes += "\\n".utf8
      case ..<0x20: bytes += ("\\u" + String(byte, radix: 16).padded(toLeft: 4, with: "0")).utf8
      default: bytes.append(byte)
      }
    }
    return String(decoding: bytes + [0x22], as: UTF8.self)
  }
}
