import PhaseloopArtwork
import PhaseloopBase
import PhaseloopEngine
import PhaseloopFrames
import PhaseloopImages
import PhaseloopPainting
import PhaseloopRaster

/// The window's picture at one moment and at its full size, to be made into a PNG on another thread.
package struct Screenshot: Sendable {
  private let format: PixelFormat
  private let draw: @Sendable () -> FrameBuffer

  /// The compositor has composed the `snapshot`. If it draws fewer pixels than `size`, the picture is drawn again.
  package init(
    of snapshot: Snapshot, at position: Double, in live: Compositor, size: PixelSize, artwork: Artwork
  ) {
    if let painter = live.painter, painter.size == size {
      live.trace(snapshot)
      format = painter.format
      draw = { [frame = live.frame(at: position)] in frame }
      return
    }
    let format = live.painter?.format ?? .rgba
    let smoke = live.painter.flatMap { SmokeState(of: $0.smoke) }
    self.format = format
    draw = { [card = live.card, captions = live.captions] in
      let compositor = Compositor.preview(size: size, format: format, smoke: Smoke(), artwork: artwork)
      (compositor.card, compositor.captions) = (card, captions)
      if let smoke { compositor.painter?.smoke.carryOn(from: smoke) }
      return compositor.frame(of: snapshot)
    }
  }

  @Sendable package func png() throws -> [UInt8] {
    let frame = draw()
    let rgba = frame.pixels.map {
      format == .bgra ? $0 & 0xFF00_FF00 | $0 >> 16 & 0xFF | ($0 & 0xFF) << 16 : $0
    }
    return try PNG.encode(rgba, size: frame.size, hasAlpha: format == .transparent)
  }
}
