import PhaseloopTile

/// A rectangle at any angle, around the pixels of one tile that a strip can touch. It counts from the tile's corner.
struct StripBox {
  static var wholeTile: StripBox { StripBox(from: .zero, to: SIMD2(repeating: side)) }
  private static var side: Float { Float(Tile.side) }

  private var centre: SIMD2<Float>
  /// A unit vector along it.
  private var axis: SIMD2<Float> = SIMD2(1, 0)
  /// Half of its length and width.
  private var half: SIMD2<Float>

  var area: Float { 4 * half.x * half.y }

  /// Both corners lie in the tile.
  @inline(__always) private init(from low: SIMD2<Float>, to high: SIMD2<Float>) {
    centre = (low + high) / 2
    half = (high - low) / 2
  }

  /// For a fill that is outside at the tile's corner. Each edge, a start and a step, covers only what is under it.
  @inline(__always) init(under edges: UnsafePointer<SIMD4<Float>>, count: Int) {
    var (left, top, right) = (Self.side, Self.side, Float(0))
    for edge in UnsafeBufferPointer(start: edges, count: count) {
      left = min(left, min(edge.x, edge.x + edge.z))
      right = max(right, max(edge.x, edge.x + edge.z))
      top = min(top, min(edge.y, edge.y + edge.w))
    }
    let low = SIMD2(max(left - 1, 0), max(top - 1, 0))
    self.init(from: low, to: SIMD2(max(low.x, min(right + 1, Self.side)), Self.side))
  }

  /// For a stroke. It lies along the way from the first segment to the last, unless an upright box is smaller.
  @inline(__always) init(around lines: UnsafePointer<SIMD4<Float>>, words: Int, step: Int, reach: Float) {
    let last = lines[words - step]
    let way = last.lowHalf + last.highHalf - lines[0].lowHalf
    let length = (way.x * way.x + way.y * way.y).squareRoot()
    let axis = length > 0.01 ? way * (1 / length) : SIMD2(1, 0)
    // Each point is measured across, down, along the axis and to its side, all at once.
    let (byX, byY) = (SIMD4(1, 0, axis.x, -axis.y), SIMD4(0, 1, axis.y, axis.x))
    let middle = (byX + byY) * (Self.side / 2)
    let spread = SIMD4(1, 1, abs(axis.x) + abs(axis.y), abs(axis.x) + abs(axis.y)) * (Self.side / 2)
    func least(_ a: SIMD4<Float>, _ b: SIMD4<Float>) -> SIMD4<Float> { a.replacing(with: b, where: b .< a) }
    func most(_ a: SIMD4<Float>, _ b: SIMD4<Float>) -> SIMD4<Float> { a.replacing(with: b, where: b .> a) }
    var (low, high) = (SIMD4<Float>(repeating: .infinity), SIMD4<Float>(repeating: -.infinity))
    for index in stride(from: 0, to: words, by: step) {
      let start = byX * lines[index].x + byY * lines[index].y
      let end = start + byX * lines[index].z + byY * lines[index].w
      (low, high) = (least(low, least(start, end)), most(high, most(start, end)))
    }
    low = least(most(low - reach, middle - spread), middle + spread)
    high = most(least(high + reach, middle + spread), low)
    self.init(from: low.lowHalf, to: high.lowHalf)
    let (turnedCentre, turnedHalf) = ((low + high).highHalf / 2, (high - low).highHalf / 2)
    guard turnedHalf.x * turnedHalf.y < half.x * half.y else { return }
    centre = axis * turnedCentre.x + SIMD2(-axis.y, axis.x) * turnedCentre.y
    (self.axis, half) = (axis, turnedHalf)
  }

  /// Three pairs of 16 bits. Lengths are in 64ths of a pixel, and the axis in 16,384ths.
  @inline(__always) var packed: SIMD4<UInt32> {
    func pair(_ value: SIMD2<Float>) -> UInt32 {
      UInt32(truncatingIfNeeded: Int32(value.x)) & 0xFFFF | UInt32(truncatingIfNeeded: Int32(value.y)) << 16
    }
    return SIMD4(pair(centre * 64), pair(half * 64 + 4), pair(axis * 16384), 0)
  }
}
