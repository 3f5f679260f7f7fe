import PhaseloopCLanes
import PhaseloopTile

// Glow is worked out on a coarse grid of cells, and stretched back over the pixels at the end.
extension VectorKernel {
  package func shrinkLight(in tile: Tile, cellSize: Int, into cells: Planes) {
    switch cellSize {
    case 2: shrink(tile, cellSize: 2, into: cells)
    case 4: shrink(tile, cellSize: 4, into: cells)
    case 8: shrink(tile, cellSize: 8, into: cells)
    default: shrink(tile, cellSize: 16, into: cells)
    }
  }

  @inline(__always) private func shrink(_ tile: Tile, cellSize: Int, into cells: Planes) {
    let scale: Float = 1 / Float(255 * cellSize * cellSize)
    for cellRow in 0..<Tile.side / cellSize {
      // Down the rows first. The sums, which fit in 16 bits, take the place of the first two rows.
      let rows: UnsafeMutablePointer<Lanes> = tile.sources + cellRow * cellSize * Tile.columns
      for column in 0..<Tile.columns {
        var even: Lanes = .zero
        var odd: Lanes = .zero
        for row in 0..<cellSize {
          even &+= rows[row * Tile.columns + column] & 0x00FF_00FF
          odd &+= halves_down8(rows[row * Tile.columns + column])
        }
        rows[column] = even
        rows[Tile.columns + column] = odd
      }
      let sums: UnsafePointer<UInt32> = UnsafeRawPointer(rows).assumingMemoryBound(to: UInt32.self)
      let line: UnsafeMutablePointer<Float> = cells.start + cellRow * cells.rowStep
      for cell in 0..<Tile.side / cellSize {
        var even: UInt32 = 0
        var odd: UInt32 = 0
        for x in cell * cellSize..<(cell + 1) * cellSize {
          even = even &+ sums[x]
          odd = odd &+ sums[Tile.side + x]
        }
        line[cell] = Float(even & 0xFFFF) * scale
        line[cell + cells.planeStep] = Float(odd & 0xFFFF) * scale
        line[cell + 2 * cells.planeStep] = Float(even >> 16) * scale
      }
    }
  }

  package func convolve(
    _ values: UnsafePointer<Float>, step: Int, weights: UnsafeBufferPointer<Float>,
    into result: UnsafeMutablePointer<Float>, count: Int
  ) {
    // Two vectors at a time share each weight, and hide each other's latency.
    for pair in 0..<(count + 15) / 16 {
      var first: Floats = .zero
      var second: Floats = .zero
      for tap in 0..<weights.count {
        first += load(values + pair * 16 + tap * step) as Floats * weights[tap]
        second += load(values + pair * 16 + 8 + tap * step) as Floats * weights[tap]
      }
      store(first, at: result + pair * 16)
      store(second, at: result + pair * 16 + 8)
    }
  }

  package func shapeHalo(
    tight: Planes, wide: Planes, wideMix: Float, glow: Float, into cells: HaloCells, count: Int
  ) {
    for vector in 0..<(count + 7) / 8 {
      let x: Int = vector * 8
      @inline(__always) func near(_ plane: Int) -> Floats { load(tight.start + plane * tight.planeStep + x) }
      @inline(__always) func far(_ plane: Int) -> Floats {
        let above: Floats = load(wide.start + plane * wide.planeStep + x)
        return above + (load(wide.start + plane * wide.planeStep + wide.rowStep + x) as Floats - above)
          * wideMix
      }
      @inline(__always) func peak(_ a: Floats, _ b: Floats, _ c: Floats) -> Floats {
        lanes_max(lanes_max(a, b), c)
      }
      let crowding: Floats = peak(far(0), far(1), far(2))
      // Like an eye, the halo adapts where there is much light about, so a dense figure keeps its lines.
      let gain: Floats = glow / lanes_sqrt(1 + crowding * 60)
      @inline(__always) func light(_ plane: Int) -> Floats { (near(plane) * 2.6 + far(plane) * 7) * gain }
      // One factor for all three channels compresses the halo without bleaching its hue.
      let scale: Floats = 65535 / (1 + peak(light(0), light(1), light(2)))
      // Only what stands out from its surroundings burns toward white.
      let core: Floats =
        ((peak(near(0), near(1), near(2)) - crowding * 0.9) * 3.2).clampedToUnit * min(0.85, 1.4 * glow)
      store(
        lanes_truncate(light(0) * scale) | lanes_up(lanes_truncate(light(2) * scale), 16), at: cells.even + x)
      store(lanes_truncate(light(1) * scale) | lanes_up(lanes_truncate(core * 65535), 16), at: cells.odd + x)
    }
  }

  package func hasHalo(_ cells: HaloCells) -> Bool {
    let count: Int = Tile.side / cells.cellSize
    for row in -1...count {
      var seen: UInt32 = 0
      for x in -1...count { seen |= cells.even[row * cells.rowStep + x] | cells.odd[row * cells.rowStep + x] }
      if seen & 0xFFF0_FFF0 != 0 { return true }
    }
    return false
  }

  package func addHalo(
    _ cells: HaloCells, to picture: Swatch, heat: UnsafePointer<SIMD8<UInt8>>?, dither: UnsafePointer<Lanes>,
    in tile: Tile
  ) {
    let size: Int = cells.cellSize
    // The two rows of cells around the current row of pixels, stretched to pixels, borrow `sources`.
    var above: UnsafeMutablePointer<UInt32> =
      UnsafeMutableRawPointer(tile.sources).assumingMemoryBound(to: UInt32.self) + 16
    var below: UnsafeMutablePointer<UInt32> = above + 2 * Self.stretchedRow
    stretch(cells, row: -1, into: above)
    for cellRow in 0...Tile.side / size {
      stretch(cells, row: cellRow, into: below)
      let top: Int = cellRow * size - size / 2
      for row in max(top, 0)..<min(top + size, Tile.side) {
        let weight = UInt32(truncatingIfNeeded: (2 * (row - top) + 1) * (32768 / size))
        let lower = Pixels(level: Lanes(repeating: weight))
        let upper = Pixels(level: Lanes(repeating: 65536 - weight))
        for column in 0..<Tile.columns {
          let x: Int = column * 8
          let index: Int = row * Tile.columns + column
          var halo =
            Pixels(even: load(above + x), odd: load(above + Self.stretchedRow + x)) * upper
            + Pixels(even: load(below + x), odd: load(below + Self.stretchedRow + x)) * lower
          if let heat {
            let level: Lanes = lanes_up(lanes_widen(heat[index]), 8)
            halo = halo + Pixels(level: halves_scale(halves_scale(level, level), lanes_down(halo.odd, 16)))
          }
          let under = Pixels(packed: picture[row, column])
          tile.pixels[index] = (under + under.inverse * halo.withoutAlpha).packed(threshold: dither[row & 7])
        }
      }
      (above, below) = (below, above)
    }
  }

  /// Room for a tile's width and what the stores at both ends spill.
  @inline(__always) private static var stretchedRow: Int { Tile.side + 32 }

  /// Interpolates a row of cells between their centres. Small cells overwrite each other's spare lanes.
  @inline(__always) private func stretch(
    _ cells: HaloCells, row: Int, into pixels: UnsafeMutablePointer<UInt32>
  ) {
    let size: Int = cells.cellSize
    let even: UnsafeMutablePointer<UInt32> = cells.even + row * cells.rowStep
    let odd: UnsafeMutablePointer<UInt32> = cells.odd + row * cells.rowStep
    for part in 0..<(size + 7) / 8 {
      let weight: Lanes =
        lanes_truncate(lanes_counting_from(Float(part * 8) + 0.5) * (65536 / Float(size))) & 0xFFFF
      let toRight = Pixels(level: weight)
      let toLeft = Pixels(level: 65536 &- weight)
      for cell in 0...Tile.side / size {
        let blend =
          Pixels(even: Lanes(repeating: even[cell - 1]), odd: Lanes(repeating: odd[cell - 1])) * toLeft
          + Pixels(even: Lanes(repeating: even[cell]), odd: Lanes(repeating: odd[cell])) * toRight
        let x: Int = cell * size - size / 2 + part * 8
        store(blend.even, at: pixels + x)
        store(blend.odd, at: pixels + Self.stretchedRow + x)
      }
    }
  }
}
