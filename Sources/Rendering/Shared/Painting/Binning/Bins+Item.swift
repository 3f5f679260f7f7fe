import PhaseloopBase
import PhaseloopTile

extension Bins {
  /// Files a stroke, a fill or an image under its `number`. Of a stroke, it may be only some `vertices`. `isSmooth` is for a GPU.
  package mutating func add(
    _ item: Item, vertices: Range<Int>, of list: borrowing DrawList, number: Int32 = 0, brush: Brush,
    format: PixelFormat, isSmooth: Bool
  ) {
    if case .image(let index) = item.form {
      return addCover(over: list.images[index].box(in: grid.size), item: number)
    }
    list.vertices[vertices].withUnsafeBufferPointer { (vertices: UnsafeBufferPointer<Vertex>) in
      guard item.form != .fill else {
        var binner = FillBinner(item: number)
        return binner.bin(vertices, into: &self)
      }
      list.stops[brush.usesSources ? item.paint.stops : 0..<0].withUnsafeBufferPointer {
        var binner = StrokeBinner(
          item: number, brush: brush, stops: $0, format: format, size: grid.size, isSmooth: isSmooth)
        binner.bin(vertices, into: &self)
      }
    }
  }
}
