import PhaseloopBase

/// Takes away the constant offset that some inputs add. Sound that has none passes unchanged, where the meters' filter
/// would tilt a bass note on the scope.
struct OffsetRemover: Sendable {
  /// The most blocks that are averaged.
  private static let memory: Int = Tick.count(in: 1)
  /// It takes a few periods of the lowest note to tell that from an offset.
  private static let leastBlocks: Int = Tick.count(in: 0.2)

  private var blocks: Int = 0
  private var mean: SIMD2<Double> = .zero
  private var power: SIMD2<Double> = .zero

  mutating func clean(_ block: [Sample]) -> [Sample] {
    guard !block.isEmpty else { return block }
    var (sum, squares) = (SIMD2<Double>.zero, SIMD2<Double>.zero)
    for sample in block {
      let value = SIMD2(Double(sample.x), Double(sample.y))
      sum += value
      squares += value * value
    }
    blocks = min(blocks + 1, Self.memory)
    mean += (sum / Double(block.count) - mean) / Double(blocks)
    power += (squares / Double(block.count) - power) / Double(blocks)
    // Digital silence has no offset, whatever came before it.
    guard blocks >= Self.leastBlocks, squares != .zero, any(mean * mean .> 0.02 * power + 1) else {
      return block
    }
    func less(_ value: Int16, _ offset: Double) -> Int16 { Int16(clamping: Int(value) - Int(offset)) }
    return block.map { Sample(less($0.x, mean.x), less($0.y, mean.y)) }
  }
}
