import PhaseloopBase

/// Merges the points of a polyline that add nothing visible, so that the cost of a curve follows its shape
/// and not its sampling.
struct Simplifier {
  let vertices: UnsafeBufferPointer<Vertex>
  /// Twice the area between a chord and its points, over the chord's length, stays below this many pixels.
  /// The points are then within about 0.07 px of the chord.
  var tolerance: Float = 0.1

  /// How far shade and opacity may change along one chord.
  var colorStep: Float = .infinity
  /// How far girth may stray from changing evenly along it.
  var girthStep: Float = .infinity

  /// The last vertex that one straight chord from `start` can stand in for; `start` itself before a gap.
  @inline(__always) func chordEnd(from start: Int) -> Int {
    guard start + 1 < vertices.count, !vertices[start + 1].isGap else { return start }
    let anchor: Vertex = vertices[start]
    var end: Int = start + 1
    var chordX: Float = vertices[end].x - anchor.x
    var chordY: Float = vertices[end].y - anchor.y
    var area: Float = 0
    var bulge: Float = 0
    while end + 1 < vertices.count, case let next = vertices[end + 1], !next.isGap {
      let x: Float = next.x - anchor.x
      let y: Float = next.y - anchor.y
      let squaredLength: Float = x * x + y * y
      area += abs(chordX * y - chordY * x)
      let along: Float = chordX * x + chordY * y
      if girthStep < .infinity {
        let even = anchor.girth + (next.girth - anchor.girth) * along / max(squaredLength, 1e-12)
        bulge += abs(vertices[end].girth - even)
      }
      guard area * area <= tolerance * tolerance * squaredLength,
        squaredLength >= chordX * chordX + chordY * chordY, along >= 0,
        abs(next.shade - anchor.shade) + abs(next.opacity - anchor.opacity) <= colorStep, bulge <= girthStep
      else { break }
      chordX = x
      chordY = y
      end = end + 1
    }
    return end
  }
}
