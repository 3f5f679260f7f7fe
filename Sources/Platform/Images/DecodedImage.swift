import PhaseloopBase
import PhaseloopCImages
import PhaseloopPosix

/// A picture as its file stores it, with what the file says of how to show it.
package final class DecodedImage: CallbackContext {
  private(set) var size: PixelSize = PixelSize(width: 0, height: 0)
  /// RGBA with straight alpha, or else inks.
  private(set) var pixels: UnsafeMutableBufferPointer<UInt32> = .init(start: nil, count: 0)
  private var hasInks: Bool = false
  var profile: ColorProfile?
  var orientation: Int?
  var failure: String?

  /// Nil for anything but a PNG, JPEG, WebP, GIF or TIFF. Of an animation, the first frame.
  package init?(path: String) throws {
    let file = try File(reading: path)
    let start = try file.read(upTo: 12, at: 0)
    let isRead: Bool
    if start.starts(with: [0x89, 0x50, 0x4E, 0x47]) {
      isRead = decode(path, with: decode_png)
    } else if start.starts(with: [0xFF, 0xD8]) {
      isRead = decode(path, with: decode_jpeg)
    } else if ["II*", "MM\0*", "II+", "MM\0+"].contains(where: { start.starts(with: $0.utf8) }) {
      isRead = decode(path, with: decode_tiff)
    } else if start.starts(with: "GIF8".utf8) {
      isRead = decodeGIF(path)
    } else if start.dropFirst(8).starts(with: "WEBP".utf8) {
      isRead = decodeWebP(try file.read(upTo: min(file.size ?? 0, 1 << 28)))
    } else {
      return nil
    }
    guard isRead, size.area > 0 else {
      throw Problem.badInput("\(path): the picture cannot be read: \(failure ?? "it is damaged or cut off")")
    }
  }

  deinit { pixels.deallocate() }

  /// Upright, and in sRGB. Ask only once.
  package func bitmap() -> Bitmap {
    let isConverted = profile?.convert(pixels, hasInks: hasInks) == true
    for index in pixels.indices where hasInks {
      // With no profile, the inks are taken as the opposites of red, green and blue, darkened by the black.
      pixels[index] = (isConverted ? pixels[index] : Bitmap.premultiplied(pixels[index])) | 0xFF00_0000
    }
    return Bitmap(size: size, pixels: pixels.map(Bitmap.premultiplied)).upright(orientation: orientation ?? 1)
  }

  /// Makes room for the pixels, all clear. A size past the limit is refused before anything is unpacked.
  func reserve(width: Int, height: Int) -> Bool {
    guard max(width, height) <= PixelSize.longestSide else {
      failure = "it is larger than the limit of \(PixelSize.longestSide)x\(PixelSize.longestSide)"
      return false
    }
    size = PixelSize(width: width, height: height)
    pixels = .allocate(capacity: size.area)
    pixels.initialize(repeating: 0)
    return true
  }

  func readExif(_ bytes: UnsafeBufferPointer<UInt8>) {
    let mark = Array("Exif\0\0".utf8)
    let marked = (bytes.starts(with: mark) ? [] : mark) + bytes
    guard orientation == nil, let exif = exif_data_new_from_data(marked, UInt32(marked.count)) else { return }
    defer { exif_data_unref(exif) }
    guard let entry = exif_content_get_entry(exif.pointee.ifd.0, EXIF_TAG_ORIENTATION)?.pointee,
      entry.size >= 2
    else { return }
    orientation = Int(exif_get_short(entry.data, exif_data_get_byte_order(exif)))
  }

  private func decode(
    _ path: String, with decoder: (UnsafeMutablePointer<FILE>?, UnsafePointer<ImageSink>?) -> Bool
  ) -> Bool {
    guard let file = fopen(path.systemName, "rbe") else { return false }
    defer { fclose(file) }
    var sink = ImageSink()
    sink.context = asContext
    sink.pixels = { context, width, height, hasInks in
      guard let image = DecodedImage.from(context), image.reserve(width: Int(width), height: Int(height))
      else {
        return nil
      }
      image.hasInks = hasInks
      return UnsafeMutableRawPointer(image.pixels.baseAddress)?.assumingMemoryBound(to: UInt8.self)
    }
    sink.profile = {
      DecodedImage.from($0)?.profile = ColorProfile(UnsafeBufferPointer(start: $1, count: $2))
    }
    sink.primaries = {
      DecodedImage.from($0)?.profile = ColorProfile(
        gamma: $1, points: Array(UnsafeBufferPointer(start: $2, count: 8)))
    }
    sink.exif = { DecodedImage.from($0)?.readExif(UnsafeBufferPointer(start: $1, count: $2)) }
    sink.orientation = { DecodedImage.from($0)?.orientation = Int($1) }
    sink.error = { DecodedImage.from($0)?.failure = $1.map { String(cString: $0) } }
    return decoder(file, &sink)
  }
}
