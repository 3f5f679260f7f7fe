import PhaseloopBase

// A file's name is bytes, which need not be UTF-8. In a String, each byte of such a name that is not ASCII has a
// stand-in, so that the name finds its file again.
extension String {
  package init(systemName bytes: some Collection<UInt8>) {
    if let text = String(validating: bytes, as: UTF8.self), !text.hasStandIns {
      self = text
    } else {
      self = bytes.split(separator: UInt8(ascii: "/"), omittingEmptySubsequences: false).map { part in
        String(validating: part, as: UTF8.self).flatMap { $0.hasStandIns ? nil : $0 }
          ?? String(UnicodeScalarView(part.map(Unicode.Scalar.init(standingFor:))))
      }.joined(separator: "/")
    }
  }

  package init(systemName start: UnsafePointer<CChar>) {
    self.init(systemName: UnsafeRawBufferPointer(start: start, count: strlen(start)))
  }

  package var systemBytes: [UInt8] {
    hasStandIns ? unicodeScalars.flatMap { $0.strayByte.map { [$0] } ?? Array($0.utf8) } : Array(utf8)
  }

  /// For a C function.
  package var systemName: [CChar] { systemBytes.map(CChar.init(truncatingIfNeeded:)) + [0] }

  /// With the bytes that a URL writes as in %20.
  package var unescaped: String {
    var (bytes, rest) = ([UInt8](), systemBytes[...])
    while let byte = rest.popFirst() {
      let digits =
        byte == UInt8(ascii: "%")
        ? rest.prefix(2).compactMap { Character(Unicode.Scalar($0)).hexDigitValue } : []
      let isEscape = digits.count == 2 && digits != [0, 0]
      bytes.append(isEscape ? UInt8(16 * digits[0] + digits[1]) : byte)
      rest.removeFirst(isEscape ? 2 : 0)
    }
    return String(systemName: bytes)
  }

  private var hasStandIns: Bool { utf8.contains(0xF4) && unicodeScalars.contains { $0.strayByte != nil } }
}
