import PhaseloopBase
import PhaseloopPosix

/// Text files as editors save them: UTF-8 or UTF-16, with or without a byte-order mark.
package enum TextFile {
  package static let largestSize: Int = 4 << 20

  /// The file's text as UTF-8.
  package static func read(_ path: String) throws -> [UInt8] {
    try decode(try File(reading: path).read(upTo: largestSize + 1), source: path)
  }

  /// The lines of a list of files. Bytes that are not UTF-8 are kept, as they are in a file's name.
  static func linesOfNames(in path: String) throws -> [String] {
    let bytes = try File(reading: path).read(upTo: largestSize + 1)
    let isBytewise = encoding(of: bytes) == .utf8 && bytes.count <= largestSize
    guard !isBytewise || !bytes.contains(0) else {
      throw Problem.badInput("\(path): is not text, as a list must be")
    }
    return (isBytewise ? bytes : try decode(bytes, source: path)).split { $0 == 0x0A || $0 == 0x0D }.map {
      String(systemName: $0.trimmingPrefix([0xEF, 0xBB, 0xBF]))
    }
  }

  /// Replaces the text of a file, which keeps its encoding and its byte-order mark.
  package static func write(_ text: [UInt8], to path: String) throws {
    let start = (try? File(reading: path).read(upTo: 3)) ?? []
    let isMarked = [[0xEF, 0xBB], [0xFF, 0xFE], [0xFE, 0xFF]].contains(start.prefix(2))
    let data = ((isMarked ? "\u{FEFF}" : "") + String(decoding: text, as: UTF8.self)).data(
      using: encoding(of: start))
    try PendingFile.write(data.map(Array.init) ?? text, to: path, overwrite: true)
  }

  package static func decode(_ bytes: [UInt8], source: String) throws -> [UInt8] {
    guard bytes.count <= largestSize else {
      throw Problem.badInput("\(source): is larger than the limit of 4 MB")
    }
    if bytes.starts(with: [0xFF, 0xFE, 0, 0]) || bytes.starts(with: [0, 0]) {
      throw Problem.badInput("\(source): is not UTF-8 or UTF-16 text")
    }
    guard let text = String(bytes: bytes, encoding: encoding(of: bytes)) else {
      let ending: UInt8 = bytes.contains(0x0A) ? 0x0A : 0x0D
      let line = bytes.split(separator: ending, omittingEmptySubsequences: false).prefix {
        String(validating: $0, as: UTF8.self) != nil
      }
      throw Problem.badInput(
        "\(source):\(line.count + 1): is not UTF-8 or UTF-16 text; save the file as UTF-8")
    }
    return Array(text.utf8.dropFirst(text.unicodeScalars.first == "\u{FEFF}" ? 3 : 0))
  }

  /// Without a byte-order mark, UTF-16 shows by the zero in its first character.
  private static func encoding(of bytes: [UInt8]) -> String.Encoding {
    guard bytes.count >= 2, bytes[0] >= 0xFE || bytes[0] == 0 || bytes[1] == 0 else { return .utf8 }
    return bytes[0] == 0xFE || bytes[0] == 0 ? .utf16BigEndian : .utf16LittleEndian
  }
}
