import PhaseloopBase
import PhaseloopCZlib

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

package enum PNG {
  /// `pixels` are RGBA with straight alpha. Without `hasAlpha` the file has three channels.
  package static func encode(_ pixels: [UInt32], size: PixelSize, hasAlpha: Bool) throws -> [UInt8] {
    let channels: Int = hasAlpha ? 4 : 3
    let rowLength: Int = 1 + size.width * channels
    var rows: [UInt8] = Array(repeating: 0, count: rowLength * size.height)
    for y in 0..<size.height {
      // Filter 1 stores each byte less its left neighbour.
      rows[y * rowLength] = 1
      var left: SIMD4<UInt8> = .zero
      for x in 0..<size.width {
        let pixel: SIMD4<UInt8> = unsafeBitCast(pixels[y * size.width + x], to: SIMD4<UInt8>.self)
        for channel in 0..<channels {
          rows[y * rowLength + 1 + x * channels + channel] = pixel[channel] &- left[channel]
        }
        left = pixel
      }
    }
    var length: uLong = compressBound(uLong(rows.count))
    var packed: [UInt8] = Array(repeating: 0, count: Int(length))
    guard compress2(&packed, &length, rows, uLong(rows.count), 3) == Z_OK else {
      throw Problem.failure("out of memory for a PNG")
    }
    let header: [UInt8] = bigEndian(size.width) + bigEndian(size.height) + [8, hasAlpha ? 6 : 2, 0, 0, 0]
    let signature: [UInt8] = [0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A]
    return signature + chunk("IHDR", header[...]) + chunk("IDAT", packed[..<Int(length)]) + chunk("IEND", [])
  }

  /// The picture as a URL that holds it.
  static func address(of pixels: [UInt32], size: PixelSize) throws -> String {
    "data:image/png;base64," + Data(try encode(pixels, size: size, hasAlpha: true)).base64EncodedString()
  }

  private static func chunk(_ name: String, _ body: ArraySlice<UInt8>) -> [UInt8] {
    let named: [UInt8] = Array(name.utf8) + body
    return bigEndian(body.count) + named + bigEndian(Int(crc32(0, named, uInt(named.count))))
  }

  private static func bigEndian(_ value: Int) -> [UInt8] {
    [24, 16, 8, 0].map { UInt8(truncatingIfNeeded: value >> $0) }
  }
}
