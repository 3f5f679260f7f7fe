import PhaseloopBase

/// Evaluates formulas over whole arrays of samples: each operation is one tight loop, and whatever does
/// not depend on the sample is worked out only once a block.
package struct FormulaSampler: Sendable {
  private typealias Register = UnsafeMutablePointer<Double>
  private static let blockSize: Int = 256

  private var registers: [Double] = []

  package init() {}

  /// Replaces `results` with the formula's value at each of `samples`.
  package mutating func evaluate(
    _ formula: Formula, at samples: [Double], _ variables: Variables, into results: inout [Double]
  ) {
    if let function = formula.function {
      results = samples.map { function($0, variables[.t]) }
      return
    }
    let needed: Int = (formula.nodes[formula.nodes.count - 1].registers + 2) * Self.blockSize
    if registers.count < needed { registers = Array(repeating: 0, count: needed) }
    results.removeAll(keepingCapacity: true)
    registers.withUnsafeMutableBufferPointer { (registers: inout UnsafeMutableBufferPointer<Double>) in
      guard let first = registers.baseAddress else { return }
      withUnsafePointer(to: variables) { (variables: UnsafePointer<Variables>) in
        for start in stride(from: 0, to: samples.count, by: Self.blockSize) {
          let block = Block(
            formula: formula, samples: samples[start...].prefix(Self.blockSize), variables: variables)
          block.evaluate(Int32(formula.nodes.count - 1), into: first)
          results.append(contentsOf: UnsafeBufferPointer(start: first, count: block.samples.count))
        }
      }
    }
  }

  private struct Block {
    let formula: Formula
    let samples: ArraySlice<Double>
    /// They are too large to copy for every block.
    let variables: UnsafePointer<Variables>

    /// Leaves the node's values in `a`, and may use the registers after it.
    func evaluate(_ index: Int32, into a: Register) {
      guard varies(index) else {
        return a.update(repeating: formula.value(of: index, variables.pointee), count: samples.count)
      }
      guard case .call(let operation, let arguments) = formula.nodes[Int(index)].kind else {
        _ = UnsafeMutableBufferPointer(start: a, count: samples.count).update(fromContentsOf: samples)
        return
      }
      guard operation != .now else { return evaluateAtPresent(arguments.x, into: a) }
      evaluate(arguments.x, into: a)
      if arguments.y >= 0 { evaluate(arguments.y, into: a + blockSize) }
      if arguments.z >= 0 { evaluate(arguments.z, into: a + 2 * blockSize) }
      apply(operation, arguments, to: a)
    }

    @inline(never) private func evaluateAtPresent(_ index: Int32, into a: Register) {
      withUnsafePointer(to: variables.pointee.atPresent) {
        Block(formula: formula, samples: samples, variables: $0).evaluate(index, into: a)
      }
    }

    private func varies(_ index: Int32) -> Bool { formula.nodes[Int(index)].reads(.sample) }

    private func apply(_ operation: Operation, _ arguments: SIMD3<Int32>, to a: Register) {
      let b: Register = a + blockSize
      let c: Register = a + 2 * blockSize
      let count: Int = samples.count
      switch operation {
      case .add: for k in 0..<count { a[k] += b[k] }
      case .subtract: for k in 0..<count { a[k] -= b[k] }
      case .multiply: for k in 0..<count { a[k] *= b[k] }
      case .divide: for k in 0..<count { a[k] /= b[k] }
      case .sin where isModest(a): for k in 0..<count { a[k] = bounded(fastSine(a[k])) }
      case .cos where isModest(a): for k in 0..<count { a[k] = bounded(fastCosine(a[k])) }
      case .pow where !varies(arguments.y) && b[0] == 2: for k in 0..<count { a[k] *= a[k] }
      case .abs: for k in 0..<count { a[k] = abs(a[k]) }
      case .negate: for k in 0..<count { a[k] = -a[k] }
      case .min: for k in 0..<count { a[k] = b[k] < a[k] ? b[k] : a[k] }
      case .max: for k in 0..<count { a[k] = b[k] > a[k] ? b[k] : a[k] }
      case .smoothstep: for k in 0..<count { a[k] = ease((c[k] - a[k]) / (b[k] - a[k])) }
      case .terrain:
        let noise = Noise(period: 1, Variables())
        var cell = Noise.Cell()
        for k in 0..<count { a[k] = noise.value(at: a[k], reusing: &cell) }
      case .noise where !varies(arguments.x):
        let noise = Noise(period: a[0], variables.pointee)
        var cell = Noise.Cell()
        for k in 0..<count { a[k] = noise.value(at: b[k], reusing: &cell) }
      case .swirlX where !varies(arguments.x), .swirlY where !varies(arguments.x):
        PlaneNoise(period: a[0], variables.pointee).values(
          operation == .swirlX ? .swirlX : .swirlY, x: b, y: c, into: a, count: count)
      default:
        if arguments.y < 0 { b.update(repeating: 0, count: count) }
        for k in 0..<count { a[k] = operation.apply(a[k], b[k], c[k], variables.pointee) }
      }
    }

    /// A hair past 1 would leave asin(sin(x)) with no value at its corners.
    @inline(__always) private func bounded(_ sine: Double) -> Double {
      let capped = sine > 1 ? 1 : sine
      return capped < -1 ? -1 : capped
    }

    /// Whether the angles are small enough for `fastSine` to stay far inside a pixel.
    private func isModest(_ angles: Register) -> Bool {
      var large: Int = 0
      for k in 0..<samples.count { large &+= abs(angles[k]) > 1e9 ? 1 : 0 }
      return large == 0
    }
  }
}
