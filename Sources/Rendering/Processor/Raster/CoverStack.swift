import PhaseloopBase
import PhaseloopPainting
import PhaseloopTile

/// Flat fills that each cover a whole tile, one over another. Worked out for one pixel, they cost as much as one.
struct CoverStack {
  private var blend: Blend?
  /// Premultiplied, from 0 to 255, in the target's channel order.
  private var color: SIMD4<Float> = .zero

  func takes(_ brush: Brush) -> Bool { blend == nil || blend == brush.blend }

  mutating func add(_ brush: Brush) {
    let bytes = unsafeBitCast(brush.color, to: SIMD4<UInt8>.self)
    let own = SIMD4(Float(bytes.x), Float(bytes.y), Float(bytes.z), 255) * brush.alpha
    color = own + color * (brush.blend == .add ? 1 : 1 - brush.alpha)
    blend = brush.blend
  }

  /// Empties the stack, and returns one brush that does what all of it would.
  mutating func take() -> Brush? {
    guard let blend else { return nil }
    defer { self = CoverStack() }
    let alpha = min(1, color.w / 255)
    func byte(_ channel: Float) -> UInt32 { UInt32(min(255, channel / max(alpha, 1e-30) + 0.5)) }
    var brush = Brush(
      color: byte(color.x) | byte(color.y) << 8 | byte(color.z) << 16 | 255 << 24, alpha: alpha, blend: blend)
    brush.carries = alpha < Brush.faint
    if blend == .normal { brush.transparency = alpha > 0.999 ? 0 : 1 - alpha }
    return brush
  }
}
