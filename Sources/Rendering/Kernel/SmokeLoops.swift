import PhaseloopCLanes
import PhaseloopTile

// Here `Pixels` hold cells of smoke, whose channels have 15 bits.
extension VectorKernel {
  package func carrySmoke(from source: SmokeCells, to target: SmokeCells, rows: Range<Int>, step: SmokeStep) {
    let spacing = SmokeCells.nodeSpacing
    let kept = halves_repeat(Lanes(repeating: step.kept))
    let lost = halves_repeat(Lanes(repeating: step.lost))
    // Counted from the border, which is all that anything from further out finds.
    let right = Floats(repeating: Float(source.width + 1))
    let bottom = Floats(repeating: Float(source.height + 1))
    for y in rows {
      let above = step.drifts + y / spacing * step.nodesPerRow
      let share = Float(y % spacing) / Float(spacing)
      @inline(__always) func drift(_ node: Int) -> SIMD2<Float> {
        above[node] + (above[node + step.nodesPerRow] - above[node]) * share
      }
      var left = drift(0)
      for node in 0..<step.nodesPerRow - 1 {
        let next = drift(node + 1)
        let slope = (next - left) / Float(spacing)
        for half in 0..<2 {
          let along = lanes_counting_from(Float(8 * half))
          let x = lanes_min(
            lanes_max(along * (1 - slope.x) + (Float(node * spacing + 1) - left.x), .zero), right)
          let from = lanes_min(lanes_max((Float(y + 1) - left.y) - along * slope.y, .zero), bottom)
          let places = lanes_truncate(from) &* UInt32(source.rowStep) &+ lanes_truncate(x)
          let across = fraction(of: x)
          let mixed = Pixels(source.start, at: places, across: across).toward(
            Pixels(source.start + 2 * source.rowStep, at: places, across: across), fraction(of: from))
          let even = halves_subtract_clamped(halves_scale_rounded(mixed.even, kept), lost)
          let odd = halves_subtract_clamped(halves_scale_rounded(mixed.odd, kept), lost)
          let cells = target.cell(x: node * spacing + 8 * half, y: y)
          store(cells_first(even, odd), at: cells)
          store(cells_last(even, odd), at: cells + 8)
        }
        left = next
      }
    }
  }

  package func addSmoke(
    _ patches: UnsafePointer<SmokePatch>, count: Int, to cells: SmokeCells, rows: Range<Int>
  ) {
    for index in 0..<count {
      let patch = patches[index]
      let top = min(min(patch.now.y, patch.now.w), min(patch.before.y, patch.before.w)) - patch.radius
      let bottom = max(max(patch.now.y, patch.now.w), max(patch.before.y, patch.before.w)) + patch.radius
      guard top < Float(rows.upperBound), bottom > Float(rows.lowerBound - 1) else { continue }
      let color = cells_first(Lanes(repeating: patch.color.x), Lanes(repeating: patch.color.y))
      for back in 0..<Int(patch.puffs.y) {
        let piece = patch.now + (patch.before - patch.now) * ((Float(back) + 0.5) / Float(patch.puffs.y))
        let step = (piece.highHalf - piece.lowHalf) / Float(patch.puffs.x)
        for along in 0..<Int(patch.puffs.x) {
          puff(
            at: piece.lowHalf + step * (Float(along) + 0.5), of: patch, color: color, in: cells, rows: rows)
        }
      }
    }
    // Both loops write whole vectors, and so past the last column.
    for y in rows { store(SIMD4<UInt32>.zero, at: cells.cell(x: cells.width, y: y)) }
  }

  /// A soft square, which falls off in a straight line along each axis.
  @inline(__always) private func puff(
    at centre: SIMD2<Float>, of patch: SmokePatch, color: Lanes, in cells: SmokeCells, rows: Range<Int>
  ) {
    let inverse = 1 / patch.radius
    var x = Int(max(0, centre.x - patch.radius + 1))
    let right = min(Float(cells.width), centre.x + patch.radius)
    let top = max(rows.lowerBound, Int(centre.y - patch.radius + 1))
    let bottom = min(Float(rows.upperBound), centre.y + patch.radius)
    while Float(x) < right {
      let across =
        lanes_max(1 - lanes_abs(cells_counting_from(Float(x) - centre.x)) * inverse, .zero)
        * (patch.density * 32767)
      var y = top
      while Float(y) < bottom {
        let weight = halves_repeat(lanes_truncate(across * max(0, 1 - abs(Float(y) - centre.y) * inverse)))
        let place = cells.cell(x: x, y: y)
        store(between(load(place), color, weight), at: place)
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
    for column in 0..<Tile.columns {
      let pixels = lanes_counting_from(Float(tile.x + 8 * column) + 0.5)
      let x = lanes_min(
        lanes_max(pixels * smoke.scale.x - 0.5, .zero), Floats(repeating: Float(cells.width - 1)))
      let places = lanes_truncate(x)
      let across = fraction(of: x)
      @inline(__always) func stretched(_ row: Int) -> Pixels {
        var line = Pixels(cells.cell(x: 0, y: row), at: places, across: across)
        // The next tile's cells lie too far apart for the processor to see them coming.
        lanes_prefetch(cells.cell(x: Int(places[0]) + 48, y: row))
        if swapsRedAndBlue { line.even = halves_swap(line.even) }
        return smoke.opacity < 1 ? line * opacity : line
      }
      var reached = -2
      var above = Pixels(level: .zero)
      var below = above
      for row in 0..<Tile.side {
        let y = min(max((Float(tile.y + row) + 0.5) * smoke.scale.y - 0.5, 0), Float(cells.height - 1))
        if Int(y) != reached {
          above = Int(y) == reached + 1 ? below : stretched(Int(y))
          reached = Int(y)
          below = stretched(reached + 1)
        }
        let half = above.toward(
          below, Lanes(repeating: UInt32(Int32((y - Float(reached)) * 32767)) &* 0x1_0001))
        let source = half + half
        let ground = Pixels(packed: under[row, column])
        tile.pixels[row * Tile.columns + column] =
          (ground - ground * source.alpha.asFactor + source).packed(threshold: dither[row])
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
