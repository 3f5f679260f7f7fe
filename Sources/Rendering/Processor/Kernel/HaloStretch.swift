import PhaseloopCLanes
import PhaseloopTile

/// The halo over eight pixels: its colour, and in both halves of `core` the gain of the white core.
private struct Halo {
  var even: Lanes
  var odd: Lanes
  var core: Lanes
}

extension Halo {
  /// A row of cells, interpolated between their centres for one column of vectors.
  @inline(__always) init(_ cells: HaloCells, row: Int, column: Int, size: Int) {
    let start = column * 8 + size / 2
    let places = lanes_truncate(lanes_counting_from(Float(start % size)) * (65536 / Float(size)))
    let weight = (places &+ UInt32(32768 / size)) & 0xFFFF
    let left = Pixels(cells, at: row * cells.rowStep + start / size - 1, size: size)
    let right = Pixels(cells, at: row * cells.rowStep + start / size, size: size)
    let blend = left * Pixels(level: 65536 &- weight) + right * Pixels(level: weight)
    self.init(even: blend.even, odd: blend.odd, core: blend.alpha.even)
  }

  /// The way to `other`, over two to the power of `bits`. Its halves may borrow from each other, which adding it
  /// to a halo undoes.
  @inline(__always) func step(to other: Halo, bits: UInt16) -> Halo {
    Halo(
      even: halves_down(other.even, bits) &- halves_down(even, bits),
      odd: halves_down(other.odd, bits) &- halves_down(odd, bits),
      core: halves_down(other.core, bits) &- halves_down(core, bits))
  }

  @inline(__always) mutating func advance(by step: Halo) {
    even &+= step.even
    odd &+= step.odd
    core &+= step.core
  }

  /// What screening adds to `under`, whose own `light` burns toward white.
  @inline(__always) func screening(_ under: Lanes, light: Lanes?, threshold: Lanes) -> Lanes {
    var color = Pixels(even: even, odd: odd)
    if let light {
      let pairs = halves_max(halves_up8(light), light & 0xFF00)
      let heat = halves_max(pairs, halves_swap(pairs))
      let white = halves_scale(halves_scale(heat, heat), core)
      color = color + Pixels(even: white, odd: white)
    }
    let added = Pixels(even: halves_up8(~under), odd: ~under & 0xFF00) * color
    return halves_down8(added.even &+ threshold) | (added.odd &+ threshold) & 0xFF00
  }
}

extension Pixels {
  @inline(__always) fileprivate init(_ cells: HaloCells, at offset: Int, size: Int) {
    self.init(
      even: lanes_spread(load(cells.even + offset), size), odd: lanes_spread(load(cells.odd + offset), size))
  }
}

extension VectorKernel {
  package func addHalo(
    _ cells: HaloCells, to picture: Swatch, over base: Swatch?, dither: UnsafePointer<Lanes>,
    scratch: UnsafeMutablePointer<Lanes>, into window: TileWindow
  ) {
    let stretch = HaloStretch(
      cells: cells, picture: picture, base: base ?? picture, hasCore: base != nil, dither: dither,
      above: UnsafeMutableRawPointer(scratch).assumingMemoryBound(to: Halo.self), window: window)
    switch cells.cellSize {
    case 2: stretch.run(cell: SIMD2<UInt8>.self)
    case 4: stretch.run(cell: SIMD4<UInt8>.self)
    case 8: stretch.run(cell: SIMD8<UInt8>.self)
    default: stretch.run(cell: SIMD16<UInt8>.self)
    }
  }
}

/// Stretches the cells of a halo over one tile's pixels.
private struct HaloStretch {
  let cells: HaloCells
  let picture: Swatch
  /// The picture without its light. Were it optional, Swift 6.0 would copy it through a weak symbol.
  let base: Swatch
  let hasCore: Bool
  let dither: UnsafePointer<Lanes>
  /// For each column, the halo at the centre of the cells above.
  let above: UnsafeMutablePointer<Halo>
  let window: TileWindow

  /// A cell is as many pixels wide as `Cell` is bytes. As a type, its size is sure to be a constant in the loops.
  @inline(never) func run<Cell>(cell: Cell.Type) {
    let size = MemoryLayout<Cell>.size
    for column in 0..<Tile.columns { above[column] = Halo(cells, row: -1, column: column, size: size) }
    for cellRow in 0...Tile.side / size {
      // Over a plain background, the steps through memory are constants too.
      if hasCore, base.columnStep == 0 {
        band(
          cellRow, size: size, of: Swatch(tile: picture.start), over: Swatch(rows: base.start), hasCore: true)
      } else if picture.columnStep == 0 {
        band(cellRow, size: size, of: Swatch(rows: picture.start), over: base, hasCore: false)
      } else {
        band(cellRow, size: size, of: picture, over: base, hasCore: hasCore)
      }
    }
  }

  /// The rows of pixels between the centres of two rows of cells. Half of the first band lies above the tile.
  @inline(__always) private func band(
    _ cellRow: Int, size: Int, of picture: Swatch, over base: Swatch, hasCore: Bool
  ) {
    let skipped = cellRow == 0 ? size / 2 : 0
    let count = cellRow == 0 || cellRow == Tile.side / size ? size / 2 : size
    let bits = UInt16(size.trailingZeroBitCount)
    let top = cellRow * size - size / 2 + skipped
    // A cache line on from this tile's cells.
    let coming = cellRow * cells.rowStep + Tile.side / size + 15
    lanes_prefetch(cells.even + coming)
    lanes_prefetch(cells.odd + coming)

    for column in 0..<Tile.columns {
      let below = Halo(cells, row: cellRow, column: column, size: size)
      var halo = above[column]
      let step = halo.step(to: below, bits: bits)
      halo.advance(by: halo.step(to: below, bits: bits + 1))
      above[column] = below
      if skipped > 0 { for _ in 0..<size / 2 { halo.advance(by: step) } }

      for row in top..<top &+ count {
        // What follows comes in meanwhile, since a burst of requests would be dropped.
        let target = window.start + row * window.bytesPerRow + column * 32
        lanes_prefetch(target + Tile.columns * 32)
        if hasCore { lanes_prefetch(picture.start + (row + 16) * Tile.columns + column) }
        let under = picture[row, column]
        let light = hasCore ? bytes_subtract_clamped(under, base[row, column]) : nil
        let pixels = bytes_add_clamped(under, halo.screening(under, light: light, threshold: dither[row]))
        target.storeBytes(of: pixels, as: Lanes.self)
        halo.advance(by: step)
      }
    }
  }
}
