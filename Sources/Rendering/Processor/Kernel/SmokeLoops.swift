import PhaseloopCLanes
import PhaseloopTile

// Here `Pixels` hold cells of smoke, whose channels have 15 bits.
extension VectorKernel {
  package func carrySmoke(
    from source: SmokeCells, to target: SmokeCells, rows: Range<Int>, step: SmokeStep, scratch: SmokeCells
  ) {
    // Three carried rows take turns, and so do their blurs. Beyond the picture, its last row stands in.
    @inline(__always) func carried(_ y: Int, blurs: Bool = false) -> UnsafeMutablePointer<UInt32> {
      scratch.cell(x: 0, y: min(max(y, 0), source.height - 1) % 3 + (blurs ? 3 : 0))
    }
    for y in rows.lowerBound - 1..<rows.upperBound + 1 {
      if y >= 0, y < source.height {
        carry(row: y, from: source, to: carried(y), blurs: carried(y, blurs: true), step: step)
      }
      guard y > rows.lowerBound else { continue }
      settle(
        carried(y - 1), between: carried(y - 2), carried(y), blurs: carried(y - 1, blurs: true),
        into: target.cell(x: 0, y: y - 1), step: step)
    }
  }

  /// For every eight cells, `blurs` gets a vector of how much to sharpen them across, and one for down.
  @inline(__always) private func carry(
    row y: Int, from source: SmokeCells, to cells: UnsafeMutablePointer<UInt32>,
    blurs: UnsafeMutablePointer<UInt32>, step: SmokeStep
  ) {
    let spacing = SmokeCells.nodeSpacing
    // Counted from the border, which is all that anything from further out finds.
    let right = Floats(repeating: Float(source.width + 1))
    let bottom = Floats(repeating: Float(source.height + 1))
    let above = UnsafeRawPointer(step.drifts + y / spacing * step.nodesPerRow)
    for node in 0..<step.nodesPerRow - 1 {
      let upper = above.loadUnaligned(fromByteOffset: 8 * node, as: SIMD4<Float>.self)
      let lower = above.loadUnaligned(fromByteOffset: 8 * (node + step.nodesPerRow), as: SIMD4<Float>.self)
      let drifts = upper + (lower - upper) * (Float(y % spacing) / Float(spacing))
      let start = SIMD2(Float(node * spacing + 1), Float(y + 1)) - drifts.lowHalf
      let slope = SIMD2(1, 0) - (drifts.highHalf - drifts.lowHalf) / Float(spacing)
      @inline(__always) func eight(from first: Int) {
        let along = lanes_counting_from(Float(first))
        let fromX = lanes_min(lanes_max(start.x + along * slope.x, .zero), right)
        let fromY = lanes_min(lanes_max(start.y + along * slope.y, .zero), bottom)
        let places = lanes_truncate(fromY) &* UInt32(source.rowStep) &+ lanes_truncate(fromX)
        let across = fraction(of: fromX)
        let down = fraction(of: fromY)
        let mixed = read(source, at: places, across: across, down: down)
        let offset = 2 * (node * spacing + first)
        store(mixed.0, at: cells + offset)
        store(mixed.1, at: cells + offset + 8)
        store(sharpening(after: across), at: blurs + offset)
        store(sharpening(after: down), at: blurs + offset + 8)
      }
      eight(from: 0)
      eight(from: 8)
    }
    // Beyond the picture, its last column stands in too.
    for half in 0..<2 {
      cells[half - 2] = cells[half]
      cells[2 * source.width + half] = cells[2 * source.width - 2 + half]
    }
  }

  /// Reading a fraction f of the way between two cells spreads a share of f(1 - f)/2 to each neighbour. Four fifths of
  /// that is taken back. With all of it, edges would ring.
  @inline(__always) private func sharpening(after share: Lanes) -> Lanes {
    halves_scale(halves_scale(share, share ^ 0x7FFF_7FFF), Lanes(repeating: 0xCCCC_CCCC))
  }

  /// Sharpens and fades one carried row.
  @inline(__always) private func settle(
    _ row: UnsafePointer<UInt32>, between above: UnsafePointer<UInt32>, _ below: UnsafePointer<UInt32>,
    blurs: UnsafePointer<UInt32>, into target: UnsafeMutablePointer<UInt32>, step: SmokeStep
  ) {
    let kept = halves_repeat(Lanes(repeating: step.kept))
    let lost = halves_repeat(Lanes(repeating: step.lost))
    for vector in 0..<2 * (step.nodesPerRow - 1) {
      @inline(__always) func four(isLast: Bool) {
        let offset = 16 * vector + (isLast ? 8 : 0)
        let own: Lanes = load(row + offset)
        @inline(__always) func gain(
          _ first: UnsafePointer<UInt32>, _ second: UnsafePointer<UInt32>, axis: Int
        ) -> Lanes {
          let excess = halves_subtract(
            own, halves_down(halves_add(load(first + offset), load(second + offset)), 1))
          return halves_scale_rounded(excess, cells_each(load(blurs + 16 * vector + 8 * axis), isLast))
        }
        let half = halves_add(gain(row - 2, row + 2, axis: 0), gain(above, below, axis: 1))
        var cells = cells_change(own, halves_add(half, half), 0x7F80)
        if step.isInk { cells = cells_negative(cells) }
        cells = halves_subtract_clamped(halves_scale_rounded(cells, kept), lost)
        store(step.isInk ? cells_negative(cells) : cells, at: target + offset)
      }
      four(isLast: false)
      four(isLast: true)
    }
  }

  /// What lies between four cells, at eight places. A smooth field mostly carries neighbours alike, which is quicker.
  @inline(__always) private func read(_ source: SmokeCells, at places: Lanes, across: Lanes, down: Lanes) -> (
    Lanes, Lanes
  ) {
    let below = 2 * source.rowStep
    guard cells_are_in_a_row(places) else {
      let mixed = Pixels(source.start, at: places, across: across).toward(
        Pixels(source.start + below, at: places, across: across), down)
      return (cells_first(mixed.even, mixed.odd), cells_last(mixed.even, mixed.odd))
    }
    @inline(__always) func four(isLast: Bool) -> Lanes {
      let start = source.start + 2 * Int(places[0]) + (isLast ? 8 : 0)
      let weight = cells_each(across, isLast)
      return between(
        between(load(start), load(start + 2), weight),
        between(load(start + below), load(start + below + 2), weight), cells_each(down, isLast))
    }
    return (four(isLast: false), four(isLast: true))
  }

  package func addSmoke(
    _ patches: UnsafePointer<SmokePatch>, count: Int, to cells: SmokeCells, rows: Range<Int>
  ) {
    for index in 0..<count {
      let patch = patches[index]
      let top = min(min(patch.now.y, patch.now.w), min(patch.before.y, patch.before.w)) - patch.radius
      let bottom = max(max(patch.now.y, patch.now.w), max(patch.before.y, patch.before.w)) + patch.radius
      guard top < Float(rows.upperBound), bottom > Float(rows.lowerBound - 1) else { continue }
      let own = cells_first(Lanes(repeating: patch.color.x), Lanes(repeating: patch.color.y))
      // Light takes each channel a little past its own colour, by its share of that channel. So it adds up, and
      // burns toward white only where it is dense.
      let color =
        patch.isAdded ? between(own, Lanes(repeating: 0x7F80_7F80), Lanes(repeating: 0x2000_2000)) : own
      let shares = patch.isAdded ? halves_add(own, own) : Lanes(repeating: .max)
      for back in 0..<Int(patch.puffs.y) {
        let piece = patch.now + (patch.before - patch.now) * ((Float(back) + 0.5) / Float(patch.puffs.y))
        let step = (piece.highHalf - piece.lowHalf) / Float(patch.puffs.x)
        for along in 0..<Int(patch.puffs.x) {
          puff(
            at: piece.lowHalf + step * (Float(along) + 0.5), of: patch, color: color, shares: shares,
            in: cells, rows: rows)
        }
      }
    }
    // The loops write whole vectors, and so past the last column.
    for y in rows { store(SIMD4<UInt32>.zero, at: cells.cell(x: cells.width, y: y)) }
  }

  /// Along each axis it falls off as (1 - d²)². A sharper shape would show the puffs as a moiré.
  @inline(__always) private func puff(
    at centre: SIMD2<Float>, of patch: SmokePatch, color: Lanes, shares: Lanes, in cells: SmokeCells,
    rows: Range<Int>
  ) {
    let inverse = 1 / patch.radius
    var x = Int(max(0, centre.x - patch.radius + 1))
    let right = min(Float(cells.width), centre.x + patch.radius)
    let top = max(rows.lowerBound, Int(centre.y - patch.radius + 1))
    let bottom = min(Float(rows.upperBound), centre.y + patch.radius)
    while Float(x) < right {
      let away = cells_counting_from(Float(x) - centre.x) * inverse
      let within = lanes_max(1 - away * away, .zero)
      let across = within * within * (patch.density * 32767)
      var y = top
      while Float(y) < bottom {
        let down = (Float(y) - centre.y) * inverse
        let weight = halves_repeat(lanes_truncate(across * ((1 - down * down) * (1 - down * down))))
        let place = cells.cell(x: x, y: y)
        store(between(load(place), color, halves_scale(weight, shares)), at: place)
        y += 1
      }
      x += 4
    }
  }

  package func blendSmoke(
    _ smoke: SmokeView, over under: Swatch, swapsRedAndBlue: Bool, dither: UnsafePointer<Lanes>, in tile: Tile
  ) {
    let cells = smoke.cells
    let opacity = Pixels(level: Lanes(repeating: UInt32(smoke.opacity * 65535)))
    @inline(__always) func place(_ pixels: Floats, scale: Float, count: Int) -> Floats {
      lanes_min(lanes_max((pixels + 0.5) * scale - 0.5, .zero), Floats(repeating: Float(count - 1)))
    }
    // The tile's sources are free. They hold each row's cell and weight, and then one column of stretched rows.
    let rows = UnsafeMutableRawPointer(tile.sources).assumingMemoryBound(to: UInt32.self)
    let weights = rows + Tile.side
    let stretched = tile.sources + 2 * Tile.columns
    for eighth in 0..<Tile.columns {
      let y = place(
        lanes_counting_from(Float(tile.y + 8 * eighth)), scale: smoke.scale.y, count: cells.height)
      store(lanes_truncate(y), at: rows + 8 * eighth)
      store(fraction(of: y), at: weights + 8 * eighth)
    }
    let top = Int(rows[0])
    let count = min(Int(rows[Tile.side - 1]) - top + 2, Tile.vectorCount / 2 - Tile.columns)

    for column in 0..<Tile.columns {
      let x = place(lanes_counting_from(Float(tile.x + 8 * column)), scale: smoke.scale.x, count: cells.width)
      let places = lanes_truncate(x)
      let across = fraction(of: x)
      var seen = Lanes.zero
      for row in 0..<count {
        let start = cells.cell(x: 0, y: top + row)
        var line = Pixels(start, at: places, across: across)
        // The next tile's cells lie too far apart for the processor to see them coming.
        lanes_prefetch(start + 2 * Int(places[0]) + 80)
        if swapsRedAndBlue { line.even = halves_swap(line.even) }
        if smoke.opacity < 1 { line = line * opacity }
        stretched[2 * row] = line.even
        stretched[2 * row + 1] = line.odd
        seen |= line.odd
      }
      let pixels = tile.pixels + column
      guard lanes_any(seen) else {
        for row in 0..<Tile.side { pixels[row * Tile.columns] = under[row, column] }
        continue
      }
      for row in 0..<Tile.side {
        let above = stretched + 2 * min(Int(rows[row]) - top, count - 2)
        let half = Pixels(even: above[0], odd: above[1]).toward(
          Pixels(even: above[2], odd: above[3]), Lanes(repeating: weights[row]))
        let source = half + half
        let ground = Pixels(packed: under[row, column])
        pixels[row * Tile.columns] = (ground - ground * source.alpha + source).packed(threshold: dither[row])
      }
    }
  }
}

/// `weight` is in 32768ths, in both halves.
@inline(__always) private func between(_ first: Lanes, _ second: Lanes, _ weight: Lanes) -> Lanes {
  halves_add(first, halves_scale_rounded(halves_subtract(second, first), weight))
}

/// As a weight.
@inline(__always) private func fraction(of place: Floats) -> Lanes {
  halves_repeat(lanes_truncate(place * 32768) & 0x7FFF)
}

extension Pixels {
  /// Eight cells, each mixed with the one to its right.
  @inline(__always) fileprivate init(_ cells: UnsafePointer<UInt32>, at places: Lanes, across: Lanes) {
    even = between(cells_gather(cells, places, 0), cells_gather(cells, places, 2), across)
    odd = between(cells_gather(cells, places, 1), cells_gather(cells, places, 3), across)
  }

  @inline(__always) fileprivate func toward(_ other: Pixels, _ weight: Lanes) -> Pixels {
    Pixels(even: between(even, other.even, weight), odd: between(odd, other.odd, weight))
  }
}
