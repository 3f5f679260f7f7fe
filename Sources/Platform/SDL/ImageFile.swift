import PhaseloopBase
import PhaseloopCSDL2
import PhaseloopPosix

extension Bitmap {
  /// Reads any format that SDL_image knows, with no regard for colour profiles or orientation.
  package static func read(plain path: String) throws -> Bitmap {
    guard formats.isLoaded else {
      throw Problem.badInput(
        "\(path): is not a PNG, JPEG, WebP, GIF or TIFF, and other pictures need SDL2_image, "
          + "which is not installed (on Debian: apt install libsdl2-image-2.0-0)")
    }
    if isSVG(path), case let start = try File(reading: path).read(upTo: 1 << 20, at: 0),
      let lost = ["<use", "<clipPath", "<image"].first(where: { start.contains($0.utf8) })
    {
      warn("\(path): an SVG's \(lost)> is not understood; if it looks wrong, save it as a PNG")
    }
    return try Bitmap(
      consuming: try unwrap(formats.IMG_Load(path.systemName), "\(path): the picture cannot be read"))
  }

  /// An SVG, drawn again to fit a size. Nil for any other kind of file.
  package static func read(svg path: String, size: PixelSize) -> Bitmap? {
    guard isSVG(path), formats.isLoaded,
      let file = SDL_RWFromFile(path.systemName, "rb")
    else { return nil }
    defer { SDL_RWclose(file) }
    return formats.IMG_LoadSizedSVG_RW(file, Int32(size.width), Int32(size.height)).flatMap {
      try? Bitmap(consuming: $0)
    }
  }

  /// This is SDL_image's own test, made here so that the library is not loaded for any other picture.
  private static func isSVG(_ path: String) -> Bool {
    (try? File(reading: path).read(upTo: 4095, at: 0))?.prefix { $0 != 0 }.contains("<svg".utf8) == true
  }

  /// Frees the surface.
  convenience init(consuming surface: UnsafeMutablePointer<SDL_Surface>) throws {
    defer { SDL_FreeSurface(surface) }
    let rgba: UnsafeMutablePointer<SDL_Surface> = try unwrap(
      SDL_ConvertSurfaceFormat(surface, SDL_PIXELFORMAT_ABGR8888.rawValue, 0),
      "the picture cannot be converted")
    defer { SDL_FreeSurface(rgba) }
    let size = PixelSize(width: Int(rgba.pointee.w), height: Int(rgba.pointee.h))
    guard size.area > 0, let start = rgba.pointee.pixels else {
      throw Problem.badInput("the picture has no pixels")
    }
    let pixels = (0..<size.height).flatMap { (y: Int) in
      let row = (start + y * Int(rgba.pointee.pitch)).assumingMemoryBound(to: UInt32.self)
      return UnsafeBufferPointer(start: row, count: size.width).map(Self.premultiplied)
    }
    self.init(size: size, pixels: pixels)
  }
}

private let formats: SDLImage = loadSDLImage()
