/// Bytes as text, for the sound in a take and the pictures in an SVG.
package enum Base64 {
  private static let alphabet: [UInt8] = Array(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".utf8)
  private static let values: [Int] = (0...255).map { alphabet.firstIndex(of: $0) ?? -1 }

  package static func encode(_ bytes: [UInt8]) -> String {
    var text: [UInt8] = []
    text.reserveCapacity(bytes.count * 4 / 3 + 4)
    for start in stride(from: 0, to: bytes.count, by: 3) {
      let count: Int = min(3, bytes.count - start)
      let bits: Int = (0..<count).reduce(0) { $0 | Int(bytes[start + $1]) << (16 - 8 * $1) }
      for digit in 0..<4 {
        text.append(digit <= count ? alphabet[bits >> (18 - 6 * digit) & 63] : UInt8(ascii: "="))
      }
    }
    return String(decoding: text, as: UTF8.self)
  }

  package static func decode(_ text: String) -> [UInt8]? {
    var bytes: [UInt8] = []
    var bits: Int = 0
    var bitCount: Int = 0
    for character in text.utf8 where character != UInt8(ascii: "=") {
      let value: Int = values[Int(character)]
      guard value >= 0 else { return nil }
      bits = bits << 6 & 0xFFFF | value
      bitCount = bitCount + 6
      if bitCount >= 8 {
        bitCount -= 8
        bytes.append(UInt8(truncatingIfNeeded: bits >> bitCount))
      }
    }
    return bytes
  }
}
