import PhaseloopCLanes
import PhaseloopTile

// Glow is worked out on a coarse grid of cells, and stretched back over the pixels at the end.
extension VectorKernel {
  package func shrinkLight(in tile: Tile, over base: Swatch, cellSize: Int, into cells: Planes) {
    switch cellSize {
    case 2: shrink(tile, over: base, cellSize: 2, into: cells)
    case 4: shrink(tile, over: base, cellSize: 4, into: cells)
    case 8: shrink(tile, over: base, cellSize: 8, into: cells)
    default: shrink(tile, over: base, cellSize: 16, into: cells)
    }
  }

  /// Every sum fits in 16 bits, so a lane holds those of two channels.
  @inline(__always) private func shrink(_ tile: Tile, over base: Swatch, cellSize: Int, into cells: Planes) {
    let scale = 1 / Float(255 * cellSize * cellSize)
    let evens = tile.sources
    let odds = tile.sources + Tile.columns
    for cellRow in 0..<Tile.side / cellSize {
      for column in 0..<Tile.columns {
        var even: Lanes = .zero
        var odd: Lanes = .zero
        for row in cellRow * cellSize..<(cellRow + 1) * cellSize {
          let pixels = tile.pixels + row * Tile.columns + column
          let light = bytes_subtract_clamped(pixels.pointee, base[row, column])
          even &+= light & 0x00FF_00FF
          odd &+= halves_down8(light)
          // The next tile is drawn in the memory that follows.
          if column & 1 == 0 { lanes_prefetch(pixels + Tile.vectorCount) }
        }
        evens[column] = even
        odds[column] = odd
      }
      var count = Tile.columns
      for _ in 0..<cellSize.trailingZeroBitCount {
        count = max(1, count / 2)
        for pair in 0..<count {
          evens[pair] = lanes_add_pairs(evens[2 * pair], evens[2 * pair + 1])
          odds[pair] = lanes_add_pairs(odds[2 * pair], odds[2 * pair + 1])
        }
      }
      for vector in 0..<count {
        let line = cells.start + cellRow * cells.rowStep + vector * 8
        @inline(__always) func put(_ sums: Lanes, plane: Int) {
          let means = lanes_float(sums) * scale
          let place = line + plane * cells.planeStep
          if cellSize == 16 { store(means.lowHalf, at: place) } else { store(means, at: place) }
        }
        put(evens[vector] & 0xFFFF, plane: 0)
        put(odds[vector] & 0xFFFF, plane: 1)
        put(lanes_down(evens[vector], 16), plane: 2)
      }
    }
  }

  package func convolve(
    _ values: UnsafePointer<Float>, step: Int, weights: UnsafeBufferPointer<Float>,
    into result: UnsafeMutablePointer<Float>, count: Int
  ) {
    // Four vectors at a time share each weight, and hide each other's latency.
    let middle = weights.count / 2
    for start in stride(from: 0, to: count, by: 32) {
      var sums: (Floats, Floats, Floats, Floats) = (.zero, .zero, .zero, .zero)
      for tap in 0...middle {
        let before = values + start + tap * step
        let after = values + start + (2 * middle - tap) * step
        let weight = tap == middle ? weights[tap] / 2 : weights[tap]
        sums.0 += (load(before) as Floats + load(after)) * weight
        sums.1 += (load(before + 8) as Floats + load(after + 8)) * weight
        sums.2 += (load(before + 16) as Floats + load(after + 16)) * weight
        sums.3 += (load(before + 24) as Floats + load(after + 24)) * weight
      }
      store(sums.0, at: result + start)
      store(sums.1, at: result + start + 8)
      store(sums.2, at: result + start + 16)
      store(sums.3, at: result + start + 24)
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
}
