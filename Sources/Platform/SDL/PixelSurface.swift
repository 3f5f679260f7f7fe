import PhaseloopBase
import PhaseloopCSDL2

/// Shows a window what the processor has drawn, through SDL's renderer and one texture.
package final class PixelSurface {
  /// Whether presenting may wait for the display.
  package let isAccelerated: Bool
  private let window: Window
  private let renderer: OpaquePointer
  private var texture: (pointer: OpaquePointer, size: PixelSize)?

  package init(in window: Window) throws {
    self.window = window
    let timing = window.kind.isSynchronized ? SDL_RENDERER_PRESENTVSYNC.rawValue : 0
    let fast: OpaquePointer? =
      window.video.hasGPU
      ? SDL_CreateRenderer(window.handle, -1, SDL_RENDERER_ACCELERATED.rawValue | timing) : nil
    isAccelerated = fast != nil
    renderer = try unwrap(
      fast ?? SDL_CreateRenderer(window.handle, -1, SDL_RENDERER_SOFTWARE.rawValue),
      "the window cannot be drawn in")
  }

  deinit { SDL_DestroyRenderer(renderer) }

  /// Lends `draw` the texture's own memory, as rows of BGRA, and then shows it in a box of the window.
  package func draw(
    size: PixelSize, in box: (corner: SIMD2<Int>, size: PixelSize),
    _ draw: (_ pixels: UnsafeMutableRawPointer, _ bytesPerRow: Int) -> Void
  ) throws {
    let texture: OpaquePointer = try self.texture(size: size)
    var pixels: UnsafeMutableRawPointer? = nil
    var pitch: Int32 = 0
    try check(SDL_LockTexture(texture, nil, &pixels, &pitch), "the window's texture cannot be drawn in")
    if let pixels { draw(pixels, Int(pitch)) }
    SDL_UnlockTexture(texture)
    if box.size != window.pixelSize {
      SDL_SetRenderDrawColor(renderer, 0, 0, 0, window.kind.isTransparent ? 0 : 255)
      SDL_RenderClear(renderer)
    }
    var place = SDL_Rect(
      x: Int32(box.corner.x), y: Int32(box.corner.y), w: Int32(box.size.width), h: Int32(box.size.height))
    try check(SDL_RenderCopy(renderer, texture, nil, &place), "the frame cannot be shown")
  }

  package func present() { SDL_RenderPresent(renderer) }

  private func texture(size: PixelSize) throws -> OpaquePointer {
    if let texture, texture.size == size { return texture.pointer }
    if let old = texture.take() { SDL_DestroyTexture(old.pointer) }
    let pointer: OpaquePointer = try unwrap(
      SDL_CreateTexture(
        renderer, (window.kind.isTransparent ? SDL_PIXELFORMAT_ARGB8888 : SDL_PIXELFORMAT_RGB888).rawValue,
        Int32(SDL_TEXTUREACCESS_STREAMING.rawValue), Int32(size.width), Int32(size.height)),
      "no texture of \(size) can be made")
    // In software, smooth stretching would cost most of what a lower resolution saves.
    if isAccelerated { SDL_SetTextureScaleMode(pointer, SDL_ScaleModeLinear) }
    SDL_SetTextureBlendMode(pointer, SDL_BLENDMODE_NONE)
    texture = (pointer, size)
    return pointer
  }
}
