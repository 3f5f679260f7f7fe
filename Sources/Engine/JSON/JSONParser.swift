import PhaseloopBase

/// Reads JSON as people type it, with comments and trailing commas, and keeps every value's position.
package struct JSONParser {
  package static let deepestNesting: Int = 32

  private static let mostKeys: Int = 1024

  let bytes: [UInt8]
  let source: String
  var offset: Int = 0
  var line: Int32
  var column: Int32 = 1

  /// `bytes` are UTF-8, and `source` names them in messages.
  package static func parse(_ bytes: [UInt8], source: String, firstLine: Int = 1) throws -> JSON {
    var parser = JSONParser(bytes: bytes, source: source, line: Int32(clamping: firstLine))
    try parser.skipBlanks()
    guard parser.next != nil else { throw Problem.badInput("\(source): the file is empty") }
    let value: JSON = try parser.value(depth: 1)
    try parser.skipBlanks()
    guard parser.next == nil else { throw parser.unexpected("the end of the file") }
    return value
  }

  var next: UInt8? { offset < bytes.count ? bytes[offset] : nil }

  mutating func advance() {
    let byte: UInt8 = bytes[offset]
    offset += 1
    if byte == 0x0A || (byte == 0x0D && next != 0x0A) {
      line = line &+ 1
      column = 1
    } else if byte & 0xC0 != 0x80 {
      column &+= 1
    }
  }

  mutating func skip(_ text: String) -> Bool {
    guard next == text.utf8.first, bytes[offset...].starts(with: text.utf8) else { return false }
    for _ in text.utf8 { advance() }
    return true
  }

  func problem(_ message: String, at place: (line: Int32, column: Int32)? = nil) -> Problem {
    .badInput("\(source):\(place?.line ?? line):\(place?.column ?? column): \(message)")
  }

  func unexpected(_ wanted: String) -> Problem {
    guard let found = String(decoding: bytes[offset...].prefix(4), as: UTF8.self).unicodeScalars.first else {
      return problem("the file ends too soon; expected \(wanted)")
    }
    if "“”„‘’".unicodeScalars.contains(found) {
      return problem("a curly quote \(found); type a straight one: \"")
    }
    if found == "'" { return problem("a single quote; JSON needs double quotes: \"") }
    return problem("expected \(wanted), not \(quoted(String(found)))")
  }

  private mutating func skipBlanks() throws {
    while let byte = next {
      if byte == 0x20 || (0x09...0x0D).contains(byte) {
        advance()
      } else if skip("//") || skip("#") {
        while let byte = next, byte != 0x0A, byte != 0x0D { advance() }
      } else if skip("/*") {
        let start: (Int32, Int32) = (line, column - 2)
        while !skip("*/") {
          guard next != nil else { throw problem("this comment is never closed with */", at: start) }
          advance()
        }
      } else if !skip("\u{A0}") {
        return
      }
    }
  }

  private mutating func value(depth: Int) throws -> JSON {
    let start: (line: Int32, column: Int32) = (line, column)
    let first = offset
    let content: JSON.Content
    if next == UInt8(ascii: "{") || next == UInt8(ascii: "["), depth > Self.deepestNesting {
      throw problem("nested deeper than the limit of \(Self.deepestNesting)")
    } else if skip("{") {
      content = .object(try members(depth: depth))
    } else if skip("[") {
      var elements: [JSON] = []
      while try continues(until: "]", after: elements.last) {
        elements.append(try entry(startingAt: offset, depth: depth + 1))
      }
      content = .array(elements)
    } else if next == UInt8(ascii: "\"") {
      content = .string(try string())
    } else {
      content = try word()
    }
    return JSON(content: content, line: start.line, column: start.column, span: Int32(first)..<Int32(offset))
  }

  /// A value of an object or a list, with the comma after it.
  private mutating func entry(startingAt start: Int, depth: Int) throws -> JSON {
    var json = try value(depth: depth)
    try skipBlanks()
    json.entryStart = Int32(start)
    if skip(",") { json.comma = Int32(offset - 1) }
    return json
  }

  /// Steps over the bracket after the last entry.
  private mutating func continues(until bracket: String, after last: JSON?) throws -> Bool {
    try skipBlanks()
    if skip(bracket) { return false }
    guard last == nil || last?.comma != nil else { throw unexpected("a comma or \(bracket)") }
    return true
  }

  private mutating func members(depth: Int) throws -> [JSON.Member] {
    var members: [JSON.Member] = []
    var lines: [String: Int32] = [:]
    while try continues(until: "}", after: members.last?.value) {
      if let byte = next, (0x30...0x39).contains(byte), case .number(let whole)? = members.last?.value.content
      {
        throw problem("a decimal comma after \(whole.exact)? Write numbers with a point, as in 1.5")
      }
      guard next == UInt8(ascii: "\"") else { throw unexpected("a key in double quotes") }
      guard members.count < Self.mostKeys else {
        throw problem("more keys in one object than the limit of \(Self.mostKeys)")
      }
      let start: (Int32, Int32) = (line, column)
      let keyStart = offset
      let key: String = try string().trimmed
      if let first = lines.updateValue(line, forKey: key.lowercased()) {
        throw problem("the key \(quoted(key)) is given twice; the first is on line \(first)", at: start)
      }
      try skipBlanks()
      guard skip(":") else { throw unexpected("a colon after \(quoted(key))") }
      try skipBlanks()
      members.append((key, try entry(startingAt: keyStart, depth: depth + 1)))
    }
    return members
  }

  private mutating func word() throws -> JSON.Content {
    let start: (offset: Int, place: (Int32, Int32)) = (offset, (line, column))
    while let byte = next,
      (0x30...0x39).contains(byte) || (0x61...0x7A).contains(byte | 0x20) || "+-.".utf8.contains(byte)
    {
      advance()
    }
    guard offset > start.offset else { throw unexpected("a value") }
    let text = String(decoding: bytes[start.offset..<offset], as: UTF8.self)
    if let number = Double(decimal: text) { return .number(number) }
    if let flag = Bool(text.lowercased()) { return .bool(flag) }
    if text.matches("null") { return .null }
    let cause: String =
      Double(text) == nil
      ? "is not a value; text and formulas go in double quotes" : "is not a finite decimal number"
    throw problem("\(quoted(text)) \(cause)", at: start.place)
  }
}
