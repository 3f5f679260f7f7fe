extension JSONParser {
  mutating func string() throws -> String {
    let start: (Int32, Int32) = (line, column)
    var text: [UInt8] = []
    advance()
    while let byte = next, byte != 0x0A, byte != 0x0D {
      guard byte != 0 else { throw problem("text cannot hold a NUL character") }
      advance()
      if byte == UInt8(ascii: "\"") { return String(decoding: text, as: UTF8.self) }
      if byte == UInt8(ascii: "\\") { text += String(try escape()).utf8 } else { text.append(byte) }
    }
    let hasCurlyQuote: Bool = String(decoding: text, as: UTF8.self).contains("”")
    throw problem(
      "this text has no closing quote" + (hasCurlyQuote ? "; a curly quote ” is not one" : ""), at: start)
  }

  private mutating func escape() throws -> Unicode.Scalar {
    for (letter, meaning) in zip("\"\\/bfnrt", "\"\\/\u{8}\u{C}\n\r\t".unicodeScalars)
    where skip(String(letter)) {
      return meaning
    }
    guard skip("u") else { throw problem("an unknown escape; write a backslash as \\\\") }
    var code: UInt32 = try codeUnit()
    if (0xD800..<0xDC00).contains(code), skip("\\u") {
      let low = try codeUnit()
      if (0xDC00..<0xE000).contains(low) { code = 0x10000 + (code & 0x3FF) << 10 + low & 0x3FF }
    }
    guard code != 0, let scalar = Unicode.Scalar(code) else {
      throw problem("this \\u escape is not a character")
    }
    return scalar
  }

  private mutating func codeUnit() throws -> UInt32 {
    var code: UInt32 = 0
    for _ in 0..<4 {
      guard let digit = next.flatMap({ Character(Unicode.Scalar($0)).hexDigitValue }) else {
        throw unexpected("four hexadecimal digits after \\u")
      }
      code = code * 16 + UInt32(digit)
      advance()
    }
    return code
  }
}
