/// Cuts lines and polygons down to a rectangle.
package struct Clipper {
  private let low: SIMD2<Double>
  private let high: SIMD2<Double>

  package init(from low: SIMD2<Double>, to high: SIMD2<Double>) {
    self.low = low
    self.high = high
  }

  /// The unbroken pieces of a stroke that lie inside.
  package func lines(_ vertices: ArraySlice<Vertex>) -> [[Vertex]] {
    (0..<4).reduce(vertices.split(whereSeparator: \.isGap).map(Array.init)) { (runs: [[Vertex]], side: Int) in
      runs.flatMap { cut($0, at: side, lifting: true).split(whereSeparator: \.isGap).map(Array.init) }
    }
  }

  /// A fill's polygons, which run along the edge where they would leave.
  package func polygons(_ vertices: ArraySlice<Vertex>) -> [[Vertex]] {
    vertices.split(whereSeparator: \.isGap).map { (run: ArraySlice<Vertex>) in
      (0..<4).reduce(Array(run)) { cut($0, at: $1, lifting: false) }
    }.filter { $0.count > 2 }
  }

  /// How far inside one of the four sides a vertex lies.
  private func depth(of vertex: Vertex, at side: Int) -> Double {
    let value = Double(side % 2 == 0 ? vertex.x : vertex.y)
    return side < 2 ? value - low[side] : high[side - 2] - value
  }

  private func cut(_ run: [Vertex], at side: Int, lifting: Bool) -> [Vertex] {
    var kept: [Vertex] = []
    var previous = lifting ? run.first : run.last
    for vertex in run {
      let here = depth(of: vertex, at: side)
      if let previous, case let there = depth(of: previous, at: side), (here < 0) != (there < 0) {
        kept.append(previous.mixed(with: vertex, there / (there - here)))
        if lifting, here < 0 { kept.append(.gap) }
      }
      if here >= 0 { kept.append(vertex) }
      previous = vertex
    }
    return kept
  }
}
