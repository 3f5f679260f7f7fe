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

  /// `velocities` is given places from the middle, in halves of the shorter side.
  package mutating func addWind(over size: PixelSize, _ velocities: (Eight) -> Eight) {
    let reach = SIMD2<Float>(size.sides) / Float(1080 * size.unit)
    for first in stride(from: 0, to: nodes.count, by: 8) {
      var places: Eight = (.zero, .zero)
      for lane in 0..<8 {
        let (row, column) = (first + lane).quotientAndRemainder(dividingBy: columns)
        places.x[lane] = (2 * Float(column) / Float(columns - 1) - 1) * reach.x
        places.y[lane] = (2 * Float(row) / Float(rows - 1) - 1) * reach.y
      }
      let wind = velocities(places)
      for lane in 0..<min(8, nodes.count - first) {
        nodes[first + lane] = (nodes[first + lane] + SIMD2(wind.x[lane], wind.y[lane])).clamped(
          lowerBound: -Self.fastest * .one, upperBound: Self.fastest * .one)
      }
    }
  }

  func resembles(_ other: VelocityField) -> Bool {
    nodes.elementsEqual(other.nodes) { abs($0.x - $1.x) + abs($0.y - $1.y) < 1e-3 }
  }
}

/// Eight places or steps, which are worked out side by side.
package typealias Eight = (x: SIMD8<Float>, y: SIMD8<Float>)
