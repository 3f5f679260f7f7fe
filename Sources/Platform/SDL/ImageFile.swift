import PhaseloopBase
import PhaseloopCSDL2

extension Bitmap {
  /// Reads any format that SDL_image knows, with no regard for colour profiles or orientation.
  package static func read(plain path: String) throws(SDLError) -> Bitmap {
    try Bitmap(consuming: try unwrap(IMG_Load(path), "\(path): the picture cannot be read"))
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
      for x in 0..<size.width { pixels[y * size.width + x] = Self.premultiplied(row[x]) }
    }
    self.init(size: size, pixels: pixels)
  }
}
