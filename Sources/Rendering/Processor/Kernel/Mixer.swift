import PhaseloopBase
import PhaseloopCLanes
import PhaseloopTile

/// Blends a brush into a tile. `specialized` makes its choices constants, so that the commonest kinds of brush
/// get loops with no choice left in them.
struct Mixer {
  let usesSources: Bool
  private let blend: Blend
  private let carries: Bool
  private let erases: Bool
  private let alpha: Float
  private let flat: Lanes

  @inline(__always) private init(
    _ brush: Brush, _ blend: Blend, sources: Bool, carries: Bool, erases: Bool = false
  ) {
    usesSources = sources
    self.blend = blend
    self.carries = carries
    self.erases = erases
    alpha = brush.alpha
    flat = Lanes(repeating: brush.color)
  }

  @inline(__always) static func specialized(for brush: Brush, _ loop: some MixingLoop) {
    switch (brush.erases ? .overlay : brush.blend, brush.usesSources, brush.carries) {
    case (.normal, false, false): loop.run(Mixer(brush, .normal, sources: false, carries: false))
    case (.normal, true, false): loop.run(Mixer(brush, .normal, sources: true, carries: false))
    case (.normal, false, true): loop.run(Mixer(brush, .normal, sources: false, carries: true))
    case (.add, false, false): loop.run(Mixer(brush, .add, sources: false, carries: false))
    case (.add, true, false): loop.run(Mixer(brush, .add, sources: true, carries: false))
    case (.add, false, true): loop.run(Mixer(brush, .add, sources: false, carries: true))
    default:
      loop.run(
        Mixer(brush, brush.blend, sources: brush.usesSources, carries: brush.carries, erases: brush.erases))
    }
  }

  /// The two commonest kinds of blending are done in 8 bits, with one rounded multiplication.
  @inline(__always) private var isNarrow: Bool {
    switch blend {
    case .add: !carries && !erases
    case .normal: !carries && !erases && !usesSources
    default: false
    }
  }

  /// Cover, 0...1, as a factor. Scaling by one of 16 bits rounds down twice, which a brush that carries makes up for.
  @inline(__always) func strength(of cover: Floats) -> Pixels {
    let scaled = cover * (alpha * (isNarrow ? 32767 : carries ? 65534 : 65535))
    return Pixels(level: lanes_truncate(carries ? scaled + 1 : scaled))
  }

  /// `source` counts only if it `usesSources`.
  @inline(__always) func mix(_ source: Lanes, strength: Pixels, at index: Int, in tile: Tile) {
    let source = usesSources ? source : flat
    let under = tile.pixels[index]
    if isNarrow, case .add = blend {
      let even = halves_scale_rounded(source & 0x00FF_00FF, strength.even)
      let odd = halves_scale_rounded(halves_down8(source) & 0xFF, strength.odd)
      tile.pixels[index] = bytes_add_clamped(under, even | halves_up8(odd))
    } else if isNarrow {
      // A flat brush is opaque, so each channel goes that share of the way to it.
      let even = halves_scale_rounded(
        halves_subtract(source & 0x00FF_00FF, under & 0x00FF_00FF), strength.even)
      let odd = halves_scale_rounded(halves_subtract(halves_down8(source), halves_down8(under)), strength.odd)
      tile.pixels[index] = halves_add(halves_add(under, even), halves_up8(odd))
    } else if carries {
      tile.accumulate(Pixels(packed: source) * strength, blend, at: index)
    } else if erases {
      tile.pixels[index] = (Pixels(packed: under) - Pixels(packed: under) * strength).packed()
    } else {
      tile.pixels[index] = Pixels(packed: under).blending(Pixels(packed: source) * strength, blend).packed()
    }
  }
}

/// A loop over the pixels that an item covers. A closure could not be made to inline.
protocol MixingLoop {
  func run(_ mixer: Mixer)
}
