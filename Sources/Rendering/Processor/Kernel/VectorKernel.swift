import PhaseloopCLanes
import PhaseloopTile

/// The rasteriser's hot loops, eight pixels at a time.
///
/// This folder is compiled twice: as `Kernel` for any processor, and through a link as `KernelAVX2`.
/// Keep it to pointers and SIMD. A standard-library function specialised here would be a weak symbol,
/// and its AVX2 copy could win at link time and crash an older processor.
package struct VectorKernel: TileKernel {
  package init() {}

  package func copy(_ swatch: Swatch, to window: TileWindow) {
    for row in 0..<window.height {
      let line = (window.start + row * window.bytesPerRow).assumingMemoryBound(to: UInt32.self)
      if window.width == Tile.side {
        // A tile's rows lie too far apart for the processor to see the next tile's coming.
        if window.bytesPerRow > Tile.side * 4 {
          for cacheLine in 4..<8 { lanes_prefetch(line + cacheLine * 16) }
        }
        for column in 0..<Tile.columns { store(swatch[row, column], at: line + column * 8) }
      } else {
        for column in 0..<window.width / 8 { store(swatch[row, column], at: line + column * 8) }
        for x in window.width & ~7..<window.width { line[x] = swatch[row, x >> 3][x & 7] }
      }
    }
  }

  package func blendImage(_ brush: Brush, rows: Range<Int>, swapsRedAndBlue: Bool, in tile: Tile) {
    let strength = Pixels(level: lanes_truncate(Floats(repeating: brush.alpha * 65535)))
    let tint: Pixels = Pixels(packed: Lanes(repeating: brush.color)).asFactor * strength
    for index in rows.lowerBound * Tile.columns..<rows.upperBound * Tile.columns {
      var source = Pixels(packed: tile.sources[index])
      if swapsRedAndBlue { source.even = halves_swap(source.even) }
      tile.pixels[index] = Pixels(packed: tile.pixels[index]).blending(source * tint, brush.blend).packed()
    }
  }

  package func expose(
    _ pixels: UnsafeMutablePointer<UInt32>, count: Int, share: Float,
    after shown: UnsafeMutablePointer<UInt32>, in glimpses: UnsafeMutablePointer<Glimpse>, begins: Bool
  ) {
    Glimpse.expose(pixels, count: count, share: share, after: shown, in: glimpses, begins: begins)
  }

  /// Added light has no alpha of its own, so it is given that of its brightest channel.
  package func straightenAlpha(in tile: Tile) {
    for index in 0..<Tile.vectorCount {
      let packed: Lanes = tile.pixels[index]
      let alpha: Lanes = halves_max(lanes_down(Pixels(packed: packed).brightest, 8), lanes_down(packed, 24))
      let gain: Floats = 255 / lanes_max(lanes_float(alpha), Floats(repeating: 1))
      @inline(__always) func channel(_ shift: UInt32) -> Lanes {
        lanes_up(lanes_truncate(lanes_float(lanes_down(packed, shift) & 255) * gain + 0.5), shift)
      }
      tile.pixels[index] = channel(0) | channel(8) | channel(16) | lanes_up(alpha, 24)
    }
  }
}
