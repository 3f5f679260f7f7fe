import PhaseloopBase
import PhaseloopCImages
import PhaseloopPosix

package enum PNG {
  /// `pixels` are RGBA with straight alpha. Without `hasAlpha` the file has three channels.
  package static func encode(
    _ pixels: [UInt32], size: PixelSize, hasAlpha: Bool, note: (keyword: String, text: String)? = nil
  ) throws -> [UInt8] {
    var (bytes, length): (UnsafeMutablePointer<CChar>?, Int) = (nil, 0)
    defer { free(bytes) }
    guard
      encode_png(
        pixels, UInt32(size.width), UInt32(size.height), hasAlpha, note?.keyword, note?.text, &bytes, &length)
    else {
      throw Problem.failure("out of memory for a PNG")
    }
    return Array(UnsafeRawBufferPointer(start: bytes, count: length))
  }

  /// The text that a file has under a keyword.
  package static func note(_ keyword: String, in path: String, longest: Int) -> [UInt8]? {
    guard let text = read_png_text(path.systemName, keyword, longest) else { return nil }
    defer { free(text) }
    return Array(UnsafeRawBufferPointer(start: text, count: strlen(text)))
  }

  /// The picture as a URL that holds it.
  package static func address(of pixels: [UInt32], size: PixelSize) throws -> String {
    "data:image/png;base64," + Data(try encode(pixels, size: size, hasAlpha: true)).base64EncodedString()
  }
}
