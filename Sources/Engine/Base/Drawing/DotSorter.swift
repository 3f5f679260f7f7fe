/// Puts dots in the order to draw them: from far to near, and otherwise as they come. It keeps its memory.
package struct DotSorter {
  private static let digitBits: UInt32 = 11
  /// Depths closer than one over this count as the same, so that rounding cannot swap two dots.
  private static let fineness: Float = 4096

  /// Positions among the list's vertices, for all the items since it was last emptied.
  package private(set) var order: [Int32] = []
  private var keyed: [(key: UInt32, position: Int32)] = []
  private var spare: [(key: UInt32, position: Int32)] = []
  private var starts: [Int32] = []

  package init() {}

  package mutating func removeAll() { order.removeAll(keepingCapacity: true) }

  /// Adds one item's dots, less those that cannot be seen. Returns their places in `order`.
  package mutating func add(_ dots: ArraySlice<Vertex>) -> Range<Int> {
    let most = Float(1 << (2 * Self.digitBits) - 1)
    keyed.removeAll(keepingCapacity: true)
    for (position, dot) in zip(dots.indices, dots) where !dot.isGap && dot.opacity > 0 && dot.girth > 0 {
      keyed.append((UInt32((dot.depth * Self.fineness + most / 2).clamped(to: 0...most)), Int32(position)))
    }
    if let first = keyed.first?.key, keyed.contains(where: { $0.key != first }) {
      sort(byDigitAt: 0)
      sort(byDigitAt: Self.digitBits)
    }
    for dot in keyed { order.append(dot.position) }
    return order.count - keyed.count..<order.count
  }

  private mutating func sort(byDigitAt shift: UInt32) {
    func digit(_ key: UInt32) -> Int { Int(key >> shift & (1 << Self.digitBits - 1)) }
    starts.replaceSubrange(starts.indices, with: repeatElement(0, count: 1 << Self.digitBits + 1))
    for dot in keyed { starts[digit(dot.key) + 1] += 1 }
    for index in 1..<starts.count { starts[index] += starts[index - 1] }
    spare.replaceSubrange(spare.indices, with: keyed)
    for dot in keyed {
      spare[Int(starts[digit(dot.key)])] = dot
      starts[digit(dot.key)] += 1
    }
    swap(&keyed, &spare)
  }
}

extension DrawList {
  /// In the order to draw them.
  package func dots(of item: Item) -> [Vertex] {
    var sorter = DotSorter()
    return sorter.add(vertices[item.vertices]).map { vertices[Int(sorter.order[$0])] }
  }
}
