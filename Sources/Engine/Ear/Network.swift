/// A small neural network that is given one moment at a time, and remembers the ones before.
///
/// It has the same units at each of its places, such as each pitch. A layer looks at the present and at one earlier moment.
/// With several places, it also looks at the others, by how far above or below they lie.
struct Network: Sendable {
  typealias Lanes = SIMD8<Float>

  /// Rows of weights, whose lengths are padded to whole tiles.
  struct Matrix: Sendable {
    /// This many lanes are summed side by side, so that no addition waits for the one before it.
    private static let tile: Int = 3

    let rows: Int
    let stride: Int
    private(set) var lanes: [Lanes]

    init(rows: Int, columns: Int, next: () -> Float) {
      self.rows = rows
      let tiles = (columns + 8 * Self.tile - 1) / (8 * Self.tile)
      stride = tiles * Self.tile
      lanes = Array(repeating: .zero, count: rows * stride)
      for row in 0..<rows {
        for column in 0..<columns { lanes[row * stride + column / 8][column % 8] = next() }
      }
    }

    /// Adds the product of each run of `rows` inputs to a run of `sums`. The runs start `spacing` inputs apart.
    func add(times inputs: UnsafeRawPointer, spacing: Int, to sums: inout [Lanes]) {
      let inputs = inputs.assumingMemoryBound(to: Float.self)
      lanes.withUnsafeBufferPointer { (lanes: UnsafeBufferPointer<Lanes>) in
        for start in Swift.stride(from: 0, to: sums.count, by: Self.tile) {
          var (first, second, third) = (sums[start], sums[start + 1], sums[start + 2])
          let own = inputs + start / stride * spacing
          var index = start % stride
          for row in 0..<rows {
            first += lanes[index] * own[row]
            second += lanes[index &+ 1] * own[row]
            third += lanes[index &+ 2] * own[row]
            index &+= stride
          }
          (sums[start], sums[start + 1], sums[start + 2]) = (first, second, third)
        }
      }
    }
  }

  struct Weights: Sendable {
    struct Layer: Sendable {
      /// How many moments back it looks.
      let gap: Int
      let present: Matrix
      let earlier: Matrix
      let others: Matrix
      let biases: [Lanes]
      /// By distance, how much the first eight units of another place count.
      let reach: Matrix
    }

    let places: Int
    let first: Matrix
    let firstBiases: [Lanes]
    let layers: [Layer]
    let last: Matrix
    let lastBiases: [Lanes]

    /// Two characters of `text` are one weight, in 512ths from -4.
    init(_ text: StaticString, inputs: Int, places: Int, width: Int, gaps: [Int]) {
      var digits = text.withUTF8Buffer(Array.init).lazy.filter { $0 >= 48 }.makeIterator()
      func digit() -> Float { Float((digits.next() ?? 48) - 48) }
      func matrix(_ rows: Int, _ columns: Int = width) -> Matrix {
        Matrix(rows: rows, columns: columns) { (64 * digit() + digit()) / 512 - 4 }
      }
      func atEachPlace(_ row: Matrix) -> [Lanes] { Array(repeatElement(row.lanes, count: places).joined()) }
      let shared = places > 1 ? 8 : 0
      self.places = places
      first = matrix(inputs)
      firstBiases = matrix(places).lanes
      layers = gaps.map {
        Layer(
          gap: $0, present: matrix(width), earlier: matrix(width), others: matrix(shared),
          biases: atEachPlace(matrix(1)), reach: matrix(2 * places - 1, shared))
      }
      last = matrix(width, Lanes.scalarCount)
      lastBiases = atEachPlace(matrix(1, Lanes.scalarCount))
    }
  }

  private let weights: Weights
  /// For each layer, what it was given at its last moments.
  private var memories: [[[Lanes]]]
  private var moment: Int = 0

  init(_ weights: Weights) {
    self.weights = weights
    memories = weights.layers.map { Array(repeating: $0.biases.map { _ in .zero }, count: $0.gap) }
  }

  /// The inputs are those of one place after another. Each place gets eight scores.
  mutating func answer(_ inputs: [Float]) -> [Lanes] {
    let width = 8 * weights.first.stride
    var units = weights.firstBiases
    weights.first.add(times: inputs, spacing: weights.first.rows, to: &units)
    for index in units.indices { units[index] = Self.rectified(units[index]) }
    for (number, layer) in weights.layers.enumerated() {
      var sums = layer.biases
      layer.present.add(times: units, spacing: width, to: &sums)
      layer.earlier.add(times: memories[number][moment % layer.gap], spacing: width, to: &sums)
      if weights.places > 1 {
        layer.others.add(times: gathered(units, by: layer.reach), spacing: 8, to: &sums)
      }
      memories[number][moment % layer.gap] = units
      for index in units.indices { sums[index] = units[index] + Self.rectified(sums[index]) }
      units = sums
    }
    moment += 1
    var scores = weights.lastBiases
    weights.last.add(times: units, spacing: width, to: &scores)
    return (0..<weights.places).map { scores[$0 * weights.last.stride] }
  }

  /// What each place sees of all the places.
  private func gathered(_ units: [Lanes], by reach: Matrix) -> [Lanes] {
    let places = weights.places
    var sums = Array(repeating: Lanes.zero, count: places)
    reach.lanes.withUnsafeBufferPointer { [stride = reach.stride] (reach: UnsafeBufferPointer<Lanes>) in
      sums.withUnsafeMutableBufferPointer { (sums: inout UnsafeMutableBufferPointer<Lanes>) in
        for other in 0..<places {
          let seen = units[other * weights.first.stride]
          for place in 0..<places { sums[place] += seen * reach[(other &- place &+ places &- 1) &* stride] }
        }
      }
    }
    return sums
  }

  @inline(__always) private static func rectified(_ sums: Lanes) -> Lanes {
    sums.replacing(with: 0, where: sums .< 0)
  }
}
