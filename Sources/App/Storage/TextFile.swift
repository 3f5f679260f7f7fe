import PhaseloopBase
import PhaseloopPosix

/// Text files as editors save them: UTF-8 or UTF-16, with or without a byte-order mark.
package enum TextFile {
  package static let largestSize: Int = 4 << 20

  /// The file's text as UTF-8.
  package static func read(_ path: String) throws -> [UInt8] {
    try decode(try File(reading: path).read(upTo: largestSize + 1), source: path)
  }

  package static func decode(_ bytes: [UInt8], source: String) throws -> [UInt8] {
    guard bytes.count <= largestSize else {
      throw Problem.badInput("\(source): is larger than the limit of 4 MB")
    }
    if bytes.starts(with: [0xFF, 0xFE, 0, 0]) || bytes.starts(with: [0, 0]) {
      throw Problem.badInput("\(source): is not UTF-8 or UTF-16 text")
    }
    var text: [UInt8] = bytes
    if bytes.count >= 2, bytes[0] >= 0xFE || bytes[0] == 0 || bytes[1] == 0 {
      let high: Int = bytes[0] == 0xFE || bytes[0] == 0 ? 0 : 1
      let units: [UInt16] = stride(from: 0, to: bytes.count - 1, by: 2).map {
        UInt16(bytes[$0 + high]) << 8 | UInt16(bytes[$0 + 1 - high])
      }
      text = Array(String(decoding: units, as: UTF16.self).utf8)
    } else if String(validating: bytes, as: UTF8.self) == nil {
      let line: Int =
        bytes.split(separator: 0x0A, omittingEmptySubsequences: false)
        .prefix { String(validating: $0, as: UTF8.self) != nil }.count + 1
      throw Problem.badInput("\(source):\(line): is not UTF-8 or UTF-16 text; save the file as UTF-8")
    }
    return text.starts(with: [0xEF, 0xBB, 0xBF]) ? Array(text.dropFirst(3)) : text
  }
}
