/// A velocity at each node of an even mesh, whose corners are the picture's. It is in halves of the picture's shorter
/// side a second, with y down.
package struct VelocityField: Equatable, Sendable {
  /// Nothing flows faster along either axis.
  package static let fastest: Float = 30
  private static let stepsOnShorterSide: Double = 27
  private static let mostSteps: Double = 108

  package private(set) var columns: Int = 0
  package private(set) var rows: Int = 0
  /// Row by row from the top; empty where nothing flows.
  package var nodes: [SIMD2<Float>] = []

  /// Empties it, ready for the nodes of a picture of this size.
  package mutating func reset(for size: PixelSize) {
    func count(_ side: Int) -> Int {
      Int(min(Self.mostSteps, (Double(side) / size.unit / 1080 * Self.stepsOnShorterSide).rounded())) + 1
    }
    columns = count(size.width)
    rows = count(size.height)
    nodes.removeAll(keepingCapacity: true)
  }

  mutating func copy(_ other: VelocityField) {
    (columns, rows) = (other.columns, other.rows)
    nodes.replaceSubrange(nodes.indices, with: other.nodes)
  }

  /// `share` counts from the top left corner, in widths and heights. Beyond the picture the mesh's slope goes on.
  package func velocity(at share: SIMD2<Float>) -> SIMD2<Float> {
    guard !nodes.isEmpty else { return .zero }
    let x = share.x.clamped(to: -0.1...1.1) * Float(columns - 1)
    let y = share.y.clamped(to: -0.1...1.1) * Float(rows - 1)
    let column = Int(x).clamped(to: 0...columns - 2)
    let row = Int(y).clamped(to: 0...rows - 2)
    func along(_ start: Int) -> SIMD2<Float> {
      nodes[start] + (nodes[start + 1] - nodes[start]) * (x - Float(column))
    }
    let above = along(row * columns + column)
    return above + (along((row + 1) * columns + column) - above) * (y - Float(row))
  }

  /// Where only one of them flows, it goes on as it is.
  mutating func mix(_ first: VelocityField, _ second: VelocityField, _ amount: Float) {
    nodes += first.nodes.isEmpty ? second.nodes : first.nodes
    guard first.nodes.count == second.nodes.count else { return }
    for index in nodes.indices { nodes[index] += (second.nodes[index] - nodes[index]) * amount }
  }

  /// Adds a wind that blows from the middle, with this speed at a distance of 1.
  mutating func addOutflow(_ speed: Float, over size: PixelSize) { addWind(over: size) { $0 * speed } }

  /// `velocity` is given places from the middle, in halves of the shorter side.
  package mutating func addWind(over size: PixelSize, _ velocity: (SIMD2<Float>) -> SIMD2<Float>) {
    let reach = SIMD2(Float(size.width), Float(size.height)) / Float(1080 * size.unit)
    for index in nodes.indices {
      let share = SIMD2(Float(index % columns) / Float(columns - 1), Float(index / columns) / Float(rows - 1))
      nodes[index] = (nodes[index] + velocity((2 * share - 1) * reach)).clamped(
        lowerBound: -Self.fastest * .one, upperBound: Self.fastest * .one)
    }
  }

  func resembles(_ other: VelocityField) -> Bool {
    nodes.elementsEqual(other.nodes) { abs($0.x - $1.x) + abs($0.y - $1.y) < 1e-3 }
  }
}
