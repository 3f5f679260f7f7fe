/// The last few values of something, oldest first.
struct History: Sendable {
  private(set) var values: [Float]

  init(count: Int, initial: Float = 0) { values = Array(repeating: initial, count: count) }

  mutating func push(_ value: Float) {
    values.removeFirst()
    values.append(value)
  }

  mutating func push(_ block: [Float]) {
    values.removeFirst(block.count)
    values.append(contentsOf: block)
  }

  var mean: Float { values.reduce(0, +) / Float(values.count) }
}
