import PhaseloopBase

extension JSON {
  /// On one line.
  package var compact: String { text(separator: ",", colon: ":") }

  /// On one line, for people.
  var oneLine: String { text(separator: ", ", colon: ": ") }

  /// For people: what fits on a line stays on one.
  package var pretty: String { indented(by: "", isRoot: true) + "\n" }

  private func text(separator: String, colon: String) -> String {
    switch content {
    case .string(let text): Self.escaped(text)
    case .array(let elements):
      "[" + elements.map { $0.text(separator: separator, colon: colon) }.joined(separator: separator) + "]"
    case .object(let members):
      "{"
        + members.map { Self.escaped($0.key) + colon + $0.value.text(separator: separator, colon: colon) }
        .joined(separator: separator) + "}"
    case .null, .bool, .number: summary
    }
  }

  func indented(by indent: String, isRoot: Bool = false) -> String {
    let flat = oneLine
    if !isRoot && indent.count + flat.count <= 90 { return flat }
    let inner: String = indent + "  "
    switch content {
    case .array(let elements) where elements.allSatisfy(\.isNumber):
      let rows = stride(from: 0, to: elements.count, by: 8).map {
        inner + elements[$0...].prefix(8).map(\.summary).joined(separator: ", ")
      }
      return "[\n" + rows.joined(separator: ",\n") + "\n\(indent)]"
    case .array(let elements):
      return "[\n" + elements.map { inner + $0.indented(by: inner) }.joined(separator: ",\n") + "\n\(indent)]"
    case .object(let members):
      let lines: [String] = members.map { inner + Self.escaped($0.key) + ": " + $0.value.indented(by: inner) }
      return "{\n" + lines.joined(separator: ",\n") + "\n\(indent)}"
    default:
      return flat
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
