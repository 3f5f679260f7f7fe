/// How much one frame may cost, so that no scene can hang the program. Past it, the frame is thinned.
package struct WorkBudget: Sendable {
  /// The window would rather thin a frame than stall.
  package static let live: WorkBudget = WorkBudget(
    points: DrawList.mostVertices, pixelWork: 1, showsThinned: true)
  /// An export can wait. It refuses a frame that is thinned even so.
  package static let export: WorkBudget = WorkBudget(
    points: 4 * DrawList.mostVertices, pixelWork: 16, showsThinned: false)

  package let points: Int
  /// The rasteriser's, as a multiple of the window's.
  package let pixelWork: Int
  package let showsThinned: Bool
}

extension DrawList {
  /// Keeps about this share of its lines, from all over it. What lies over them, such as text, stays.
  package mutating func thin(to share: Double) {
    // A line that alone is more than is kept of them all is cut short instead.
    let longest = max(2, Int(Double(vertices.count) * share / 4))
    var credit = 0.0
    for index in items.indices where items[index].paint.plane != .overlay {
      credit += Double(items[index].vertices.count) * share
      items[index].vertices = items[index].vertices.prefix(longest)
      let count = Double(items[index].vertices.count)
      if count <= credit { credit -= count } else { items[index].paint.alpha = 0 }
    }
  }
}
