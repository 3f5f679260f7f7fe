import PhaseloopBase
import PhaseloopCLanes
import PhaseloopTile

/// Eight pixels with 16 bits a channel, where 0xFF00 is full. Each 32-bit lane of `even` holds a pixel's
/// first and third channels, and of `odd` its second and alpha, so no shuffle is ever needed.
struct Pixels {
  var even: Lanes
  var odd: Lanes
}

extension Pixels {
  @inline(__always) init(packed: Lanes) {
    even = halves_up8(packed)
    odd = packed & 0xFF00_FF00
  }

  /// The same 16-bit value in all four channels of each pixel.
  @inline(__always) init(level: Lanes) {
    even = halves_repeat(level)
    odd = even
  }

  /// Back to 8 bits a channel. `threshold` is 128 in each half to round, or a dither pattern.
  @inline(__always) func packed(threshold: Lanes = Lanes(repeating: 0x0080_0080)) -> Lanes {
    halves_down8(halves_add_clamped(even, threshold)) | halves_add_clamped(odd, threshold) & 0xFF00_FF00
  }

  @inline(__always) var alpha: Pixels { Pixels(level: lanes_down(odd, 16)) }
  @inline(__always) var withoutAlpha: Pixels { Pixels(even: even, odd: odd & 0xFFFF) }
  @inline(__always) var brightest: Lanes { halves_max(halves_max(even, lanes_down(even, 16)), odd) & 0xFFFF }

  /// Rescaled so that full is 0xFFFF, for use as a factor.
  @inline(__always) var asFactor: Pixels { self + Pixels(even: halves_down8(even), odd: halves_down8(odd)) }
  @inline(__always) var inverse: Pixels { Pixels(level: Lanes(repeating: 0xFF00)) - self }

  @inline(__always) static func + (a: Pixels, b: Pixels) -> Pixels {
    Pixels(even: halves_add_clamped(a.even, b.even), odd: halves_add_clamped(a.odd, b.odd))
  }

  @inline(__always) static func - (a: Pixels, b: Pixels) -> Pixels {
    Pixels(even: halves_subtract_clamped(a.even, b.even), odd: halves_subtract_clamped(a.odd, b.odd))
  }

  @inline(__always) static func * (a: Pixels, factor: Pixels) -> Pixels {
    Pixels(even: halves_scale(a.even, factor.even), odd: halves_scale(a.odd, factor.odd))
  }

  @inline(__always) func lighter(_ other: Pixels) -> Pixels {
    Pixels(even: halves_max(even, other.even), odd: halves_max(odd, other.odd))
  }

  @inline(__always) func darker(_ other: Pixels) -> Pixels {
    Pixels(even: halves_min(even, other.even), odd: halves_min(odd, other.odd))
  }

  /// These pixels with the premultiplied `source` blended over them. Added light leaves alpha alone.
  @inline(__always) func blending(_ source: Pixels, _ blend: Blend) -> Pixels {
    switch blend {
    case .normal: return source + self * source.alpha.inverse.asFactor
    case .add: return self + source.withoutAlpha
    case .screen: return self + source.withoutAlpha * inverse.asFactor
    case .multiply: return self - self * (source.alpha - source).asFactor
    case .overlay:
      // Both halves of the overlay formula are d + (2s - a) · min(d, 1 - d).
      let leeway: Pixels = darker(inverse).asFactor
      let rest: Pixels = source.alpha - source
      return self - rest * leeway + source * leeway
    }
  }
}

extension Tile {
  /// Blends `source` into eight pixels, and carries what does not fit their 8 bits over to the next item.
  @inline(__always) func accumulate(_ source: Pixels, _ blend: Blend, at index: Int) {
    let under = Pixels(packed: pixels[index])
    let carry = Pixels(even: carries[index] & 0x00FF_00FF, odd: halves_down8(carries[index]))
    var sum = carry
    if case .normal = blend {
      // Written so that no source takes exactly nothing away.
      sum = sum + (under - under * source.alpha.asFactor) + source
    } else {
      sum = sum + under.blending(source, blend)
    }
    pixels[index] = halves_down8(sum.even) | sum.odd & 0xFF00_FF00
    carries[index] = sum.even & 0x00FF_00FF | halves_up8(sum.odd)
  }
}

extension SIMD8<Float> {
  @inline(__always) var clampedToUnit: Floats { lanes_min(lanes_max(self, .zero), Floats(repeating: 1)) }
}

/// Eight values from an address of any alignment.
@inline(__always) func load<Vector: SIMD & BitwiseCopyable>(_ address: UnsafePointer<Vector.Scalar>) -> Vector
{
  UnsafeRawPointer(address).loadUnaligned(as: Vector.self)
}

@inline(__always) func store<Vector: SIMD & BitwiseCopyable>(
  _ vector: Vector, at address: UnsafeMutablePointer<Vector.Scalar>
) {
  UnsafeMutableRawPointer(address).storeBytes(of: vector, as: Vector.self)
}

extension Swatch {
  @inline(__always) subscript(row: Int, column: Int) -> Lanes { start[row * rowStep + column * columnStep] }
}
