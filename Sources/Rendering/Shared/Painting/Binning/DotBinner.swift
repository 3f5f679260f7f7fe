import PhaseloopBase
import PhaseloopCLanes
import PhaseloopTile

/// Files dots under the tiles that they touch.
package struct DotBinner {
  private let item: Int32
  private let width: Float
  private let stops: UnsafeBufferPointer<Color>
  private let format: PixelFormat

  package init(item: Int32, width: Float, stops: UnsafeBufferPointer<Color>, format: PixelFormat) {
    (self.item, self.width, self.stops, self.format) = (item, width, stops, format)
  }

  package func bin(_ vertex: Vertex, into bins: inout Bins) {
    guard let dot = dot(for: vertex, spending: &bins) else { return }
    bins.segments.append(dot)
    for row in Int(dot.box.y) >> 6...Int(dot.box.w - 1) >> 6 {
      for column in Int(dot.box.x) >> 6...Int(dot.box.z - 1) >> 6 {
        bins.add(segment: bins.segments.count - 1, toTile: row * bins.grid.columns + column, item: item)
      }
    }
  }

  /// Nil if it lies off the picture.
  @inline(__always) package func dot(for vertex: Vertex, spending bins: inout Bins) -> Segment? {
    // A soft edge adds a twelfth to the squared radius. A dot that is too small for one is drawn fainter.
    let squaredRadius = width * vertex.girth * width * vertex.girth / 4
    let reach = max(squaredRadius - 1 / 12, 0.25).squareRoot() + 0.5
    let centre = SIMD2(vertex.x, vertex.y)
    let box = box_around(
      centre, centre, SIMD2(reach, reach), SIMD2(Float(bins.grid.size.width), Float(bins.grid.size.height)))
    guard box.x < box.z, box.y < box.w else { return nil }
    var color = stops.color(at: vertex.shade)
    var dot = Segment(
      start: centre, delta: SIMD2(reach, color.alpha * vertex.opacity * min(1, 3 * squaredRadius)))
    color.alpha = 1
    dot.color = format.pack(color)
    dot.box = box
    bins.budget -= 8 + Int(box.w - box.y) * (1 + Int(box.z - box.x) / 8)
    return dot
  }
}
