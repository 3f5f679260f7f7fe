import PhaseloopBase
import PhaseloopCLanes
import PhaseloopTile

/// Turns part of a stroke into segments, and files each under the tiles that it touches.
struct StrokeBinner {
  /// A GPU loses little by looking at a few more pixels around a stroke that reaches no farther than this.
  private static let looseReach: Float = 6

  private let item: Int32
  private let reach: Float
  private let isRibbon: Bool
  private let format: PixelFormat
  /// Empty when the stroke has one colour.
  private let stops: UnsafeBufferPointer<Color>
  /// For a GPU, which works out the colour at each pixel. A segment's `color` then holds the tints of its two ends.
  private let isSmooth: Bool
  private let colorStep: Float
  private let limit: SIMD2<Float>
  private var isPenDown: Bool = false
  /// For a ribbon: how far it has come, and how steeply its last segment grew or shrank.
  private var along: Float = 0
  private var slope: Float = 0

  init(
    item: Int32, brush: Brush, stops: UnsafeBufferPointer<Color>, format: PixelFormat, size: PixelSize,
    isSmooth: Bool
  ) {
    self.item = item
    self.isSmooth = isSmooth
    reach = brush.reach
    isRibbon = brush.isRibbon
    self.stops = stops
    self.format = format
    // Unless it is smooth, a segment has one colour, so neighbours must be close enough that no step shows.
    colorStep = stops.isEmpty ? .infinity : 1 / Float((isSmooth ? 16 : 64) * min(max(stops.count - 1, 1), 4))
    limit = SIMD2(size.sides)
  }

  mutating func bin(_ vertices: UnsafeBufferPointer<Vertex>, into bins: inout Bins) {
    let simplifier = Simplifier(
      vertices: vertices, colorStep: colorStep, girthStep: isRibbon ? 0.1 / reach : .infinity)
    let firstSegment: Int = bins.segments.count
    var start: Int = 0
    while start < vertices.count, !bins.isFull {
      guard !vertices[start].isGap else {
        start += 1
        continue
      }
      let end: Int = simplifier.chordEnd(from: start)
      let isLast: Bool = end + 1 == vertices.count || vertices[end + 1].isGap
      let from = SIMD2(vertices[start].x, vertices[start].y)
      let to = SIMD2(vertices[end].x, vertices[end].y)
      if stops.isEmpty, isWithinReach(from, to) {
        add(from: from, to: to, color: 0, isLast: isLast, into: &bins)
      } else {
        addChord(of: vertices, from: start, to: end, isLast: isLast, into: &bins)
      }
      if isLast { isPenDown = false }
      start = isLast ? end + 1 : end
    }
    // Simplifying and filing branch unpredictably. In a loop of their own, the square roots need not wait for that.
    var heading: SIMD2<Float> = .zero
    for index in firstSegment..<bins.segments.count {
      let own = isRibbon ? measure(&bins.segments.start[index]) : (reach: reach, flare: 0)
      if isSmooth, reach <= Self.looseReach {
        let segment = bins.segments.start + index
        segment.pointee.overhang.x = own.reach
        segment.pointee.box = box_around(
          segment.pointee.start, segment.pointee.start + segment.pointee.delta, SIMD2(own.reach, own.reach),
          limit)
      } else {
        bound(&bins.segments.start[index], reach: own.reach, flare: own.flare, heading: &heading)
      }
    }
    for index in firstSegment..<bins.segments.count where !bins.isFull { file(index, into: &bins) }
  }

  @inline(__always) private func isWithinReach(_ from: SIMD2<Float>, _ to: SIMD2<Float>) -> Bool {
    min(min(from.x, to.x), min(from.y, to.y)) >= -reach && max(from.x, to.x) <= limit.x + reach
      && max(from.y, to.y) <= limit.y + reach
  }

  /// For one that has to be clipped or coloured.
  private mutating func addChord(
    of vertices: UnsafeBufferPointer<Vertex>, from first: Int, to last: Int, isLast: Bool,
    into bins: inout Bins
  ) {
    let (start, end) = (vertices[first], vertices[last])
    var from = SIMD2<Float>(start.x, start.y)
    var to = SIMD2<Float>(end.x, end.y)
    var kept: ClosedRange<Float> = 0...1
    if !isWithinReach(from, to) {
      guard let part = visiblePart(from: from, to: to, in: limit, margin: reach) else {
        isPenDown = false
        return
      }
      let (origin, way) = (SIMD2<Double>(from), SIMD2<Double>(to) - SIMD2<Double>(from))
      (from, to) = (SIMD2(origin + way * part.lowerBound), SIMD2(origin + way * part.upperBound))
      kept = Float(part.lowerBound)...Float(part.upperBound)
    }
    guard !stops.isEmpty else { return add(from: from, to: to, color: 0, isLast: isLast, into: &bins) }
    guard isSmooth else {
      return addInSteps(start, end, from: from, to: to, kept: kept, isLast: isLast, into: &bins)
    }
    func ends(_ first: Float, _ second: Float) -> SIMD2<Float> {
      first + (second - first) * SIMD2(kept.lowerBound, kept.upperBound)
    }
    let (shades, opacities) = (ends(start.shade, end.shade), ends(start.opacity, end.opacity))
    add(
      from: from, to: to, color: Self.tint(shades.x, opacities.x) | Self.tint(shades.y, opacities.y) << 16,
      isLast: isLast, into: &bins)
    guard isRibbon else { return }
    let girths = width * ends(start.girth, end.girth)
    bins.segments.start[bins.segments.count - 1].girths = SIMD2(
      level(ofGirth: girths.x), level(ofGirth: girths.y))
  }

  /// Cuts a chord into segments of one colour each. `from` and `to` are the part of it that was `kept`.
  @inline(__always) private mutating func addInSteps(
    _ start: Vertex, _ end: Vertex, from: SIMD2<Float>, to: SIMD2<Float>, kept: ClosedRange<Float>,
    isLast: Bool, into bins: inout Bins
  ) {
    // Where a ribbon is thinner than a pixel, it is drawn one pixel wide, and fainter.
    let thinning =
      isRibbon && width * min(start.girth, end.girth) < 1 ? width * abs(end.girth - start.girth) / 4 : 0
    let change = abs(end.shade - start.shade) + abs(end.opacity - start.opacity) + thinning
    let pieces: Int = 1 + Int(min(change / colorStep * 0.999, (abs(to.x - from.x) + abs(to.y - from.y)) / 2))
    let step: Float = 1 / Float(pieces)
    for piece in 0..<pieces {
      func share(_ part: Float) -> Float {
        kept.lowerBound + (kept.upperBound - kept.lowerBound) * (Float(piece) + part) * step
      }
      func girth(_ part: Float) -> Float { width * (start.girth + (end.girth - start.girth) * share(part)) }
      let middle = share(0.5)
      var color: Color = stops.color(at: start.shade + (end.shade - start.shade) * middle)
      color.alpha *= start.opacity + (end.opacity - start.opacity) * middle
      if isRibbon { color.alpha *= girth(0.5).clamped(to: 0...1) }
      add(
        from: from + (to - from) * (Float(piece) * step), to: from + (to - from) * (Float(piece + 1) * step),
        color: format.pack(color), isLast: isLast && piece == pieces - 1, into: &bins)
      guard isRibbon else { continue }
      bins.segments.start[bins.segments.count - 1].girths = SIMD2(
        level(ofGirth: max(girth(0), 1)), level(ofGirth: max(girth(1), 1)))
    }
  }

  private var width: Float { 2 * reach - 1 }

  @inline(__always) private func level(ofGirth girth: Float) -> UInt16 {
    UInt16(((girth + 1) / (width + 1)).clamped(to: 0...1) * 65535)
  }

  /// Nine bits of shade, and seven of opacity above them.
  @inline(__always) private static func tint(_ shade: Float, _ opacity: Float) -> UInt32 {
    UInt32(shade.clamped(to: 0...1) * 511 + 0.5) | UInt32(opacity.clamped(to: 0...1) * 127 + 0.5) << 9
  }

  @inline(__always)
  private mutating func add(
    from: SIMD2<Float>, to: SIMD2<Float>, color: UInt32, isLast: Bool, into bins: inout Bins
  ) {
    var segment = Segment(start: from, delta: to - from)
    segment.overhang = SIMD2(isPenDown ? 0 : 1, isLast ? reach : 0.01)
    segment.color = color
    isPenDown = true
    bins.segments.append(segment)
  }

  /// Notes how far along its ribbon a segment lies. On a cone, pixels a `flare` of the reach beyond it can be nearest too.
  @inline(__always) private mutating func measure(_ segment: inout Segment) -> (reach: Float, flare: Float) {
    let length = (segment.delta.x * segment.delta.x + segment.delta.y * segment.delta.y).squareRoot()
    let ends = SIMD2(Float(segment.girths.x), Float(segment.girths.y)) * (reach / 65535)
    let before = slope
    slope = abs(ends.y - ends.x) / max(length, 1e-6)
    // A line that begins anew lies over all that came before.
    segment.along = along + 3 * reach * segment.overhang.x
    along = segment.along + length
    return (max(ends.x, ends.y, 1), min(1, slope + before))
  }

  /// Works out which pixels can be nearest to a segment. Its overhang comes in as 1 where a line begins with it.
  @inline(__always) private func bound(
    _ segment: inout Segment, reach: Float, flare: Float, heading: inout SIMD2<Float>
  ) {
    let delta = segment.delta
    let squaredLength = delta.x * delta.x + delta.y * delta.y
    let isDot = squaredLength < 1e-8
    segment.inverseSquaredLength = isDot ? 0 : 1 / squaredLength
    let direction = delta * squaredLength.squareRoot() * segment.inverseSquaredLength
    // A pixel beyond a segment's end is nearer to its neighbour, except in the wedge outside a bend.
    let cosine = heading.x * direction.x + heading.y * direction.y
    let sine = abs(heading.x * direction.y - heading.y * direction.x)
    let bend = cosine < 1e-6 ? 1 : max(sine, segment.overhang.x)
    segment.overhang.x = reach * min(1, bend + flare) + 0.01
    segment.overhang.y += reach * flare
    heading = direction

    let back = segment.start - direction * segment.overhang.x
    let front = segment.start + delta + direction * segment.overhang.y
    let side = isDot ? SIMD2(reach, reach) : SIMD2(abs(direction.y), abs(direction.x)) * reach
    segment.box = box_around(back, front, side, limit)
  }

  @inline(__always) private func file(_ index: Int, into bins: inout Bins) {
    let segment: Segment = bins.segments.start[index]
    guard segment.box.x < segment.box.z, segment.box.y < segment.box.w else { return }
    bins.budget -=
      8 + Int(segment.box.z - segment.box.x + segment.box.w - segment.box.y) * (1 + Int(reach) / 4)
    let left = Int(segment.box.x) >> 6
    let right = Int(segment.box.z - 1) >> 6
    let top = Int(segment.box.y) >> 6
    let bottom = Int(segment.box.w - 1) >> 6
    guard right - left + bottom - top < 2 else {
      return fileLong(index, in: (left...right, top...bottom), into: &bins)
    }
    bins.add(segment: index, toTile: top * bins.grid.columns + left, item: item)
    if left != right || top != bottom {
      bins.add(segment: index, toTile: bottom * bins.grid.columns + right, item: item)
    }
  }

  private func fileLong(
    _ index: Int, in tiles: (columns: ClosedRange<Int>, rows: ClosedRange<Int>), into bins: inout Bins
  ) {
    let segment: Segment = bins.segments.start[index]
    let (left, right) = (tiles.columns.lowerBound, tiles.columns.upperBound)
    for row in tiles.rows {
      var first: Int = left
      var last: Int = right
      if right - left > 1, abs(segment.delta.y) > 1 {
        // A long diagonal touches only a few tiles in each row of its box.
        let slope: Float = segment.delta.x / segment.delta.y
        let middle: Float =
          segment.start.x + (Float(row * Tile.side + Tile.side / 2) - segment.start.y) * slope
        let spread: Float = (Float(Tile.side / 2) + reach) * abs(slope) + reach
        first = max(left, Int(middle - spread) >> 6)
        last = min(right, Int(middle + spread) >> 6)
      }
      for column in first..<max(first, last + 1) {
        bins.add(segment: index, toTile: row * bins.grid.columns + column, item: item)
      }
    }
  }
}
