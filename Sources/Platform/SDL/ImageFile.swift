import CSDL2
import PhaseloopBase
import Posix

extension Bitmap {
  /// Reads any format that SDL_image knows.
  package static func read(_ path: String) throws(SDLError) -> Bitmap {
    let surface: UnsafeMutablePointer<SDL_Surface> = try unwrap(
      IMG_Load(path), "\(path): the picture cannot be read")
    let start: [UInt8] = (try? File(reading: path).read(upTo: 1 << 16, at: 0)) ?? []
    let isCMYK: Bool =
      start.starts(with: [0xFF, 0xD8])
      && surface.pointee.format.pointee.format == SDL_PIXELFORMAT_ARGB8888.rawValue
    var bitmap = try Bitmap(consuming: surface)
    if isCMYK {
      // SDL_image hands over the four inks as if they were BGRA. Premultiplying has applied the black.
      bitmap = Bitmap(size: bitmap.size, pixels: bitmap.pixels.map { $0.byteSwapped >> 8 | 0xFF00_0000 })
    }
    return bitmap.upright(accordingTo: start)
  }

  /// Frees the surface.
  convenience init(consuming surface: UnsafeMutablePointer<SDL_Surface>) throws(SDLError) {
    defer { SDL_FreeSurface(surface) }
    let rgba: UnsafeMutablePointer<SDL_Surface> = try unwrap(
      SDL_ConvertSurfaceFormat(surface, SDL_PIXELFORMAT_ABGR8888.rawValue, 0),
      "the picture cannot be converted")
    defer { SDL_FreeSurface(rgba) }
    let size = PixelSize(width: Int(rgba.pointee.w), height: Int(rgba.pointee.h))
    guard size.area > 0, let start = rgba.pointee.pixels else {
      throw SDLError(message: "the picture has no pixels")
    }
    var pixels: [UInt32] = Array(repeating: 0, count: size.area)
    for y in 0..<size.height {
      let row: UnsafeMutablePointer<UInt32> = (start + y * Int(rgba.pointee.pitch)).assumingMemoryBound(
        to: UInt32.self)
      for x in 0..<size.width {
        let alpha: UInt32 = row[x] >> 24
        let weight: UInt32 = alpha + alpha >> 7
        pixels[y * size.width + x] =
          ((row[x] & 0xFF_00FF) * weight) >> 8 & 0xFF_00FF | ((row[x] & 0xFF00) * weight) >> 8 & 0xFF00
          | alpha << 24
      }
    }
    self.init(size: size, pixels: pixels)
  }
}
