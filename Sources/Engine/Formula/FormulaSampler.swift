import PhaseloopBase

/// Evaluates formulas over whole arrays of samples: each operation is one tight loop, and whatever does
/// not depend on the sample is worked out only once a block.
package final class FormulaSampler: ParallelWork {
  private typealias Register = UnsafeMutablePointer<Double>

  private struct Job {
    let formula: Formula
    let samples: [Double]
    let nears: [Double]
    /// Each worker has so many registers.
    let registers: (start: Register, count: Int)
    let results: Register
    let isPrecise: Bool
  }

  private static let blockSize: Int = 256
  /// Fewer operations are done sooner than another thread wakes.
  private static let leastSharedWork: Int = 40_000

  var workers: (any Workers)?
  /// Whether sines must have all their digits, as in a chart, which may magnify them without limit.
  var isPrecise: Bool = false
  private var registers: [Double] = []
  private var job: Job?
  private var variables: Variables = Variables()

  package init() {}

  /// Replaces `results` with the formula's value at each of `samples`. One that reads `near` needs `nears` too.
  package func evaluate(
    _ formula: Formula, at samples: [Double], nears: [Double] = [], _ variables: Variables,
    into results: inout [Double]
  ) {
    if let function = formula.function {
      let time = variables[.t]
      results = samples.map { function($0, time) }
      return
    }
    let pieces = (samples.count + Self.blockSize - 1) / Self.blockSize
    let workers = pieces > 1 && samples.count * formula.cost > Self.leastSharedWork ? workers : nil
    let count = (formula.nodes[formula.nodes.count - 1].registers + 2) * Self.blockSize
    let needed = count * (workers?.threadCount ?? 1)
    if registers.count < needed { registers = Array(repeating: 0, count: needed) }
    if results.count != samples.count { results.refill(count: samples.count) { _ in 0 } }
    registers.withUnsafeMutableBufferPointer { (registers: inout UnsafeMutableBufferPointer<Double>) in
      results.withUnsafeMutableBufferPointer { (results: inout UnsafeMutableBufferPointer<Double>) in
        guard let start = registers.baseAddress, let target = results.baseAddress else { return }
        let job = Job(
          formula: formula, samples: samples, nears: nears, registers: (start, count), results: target,
          isPrecise: isPrecise)
        guard let workers else {
          for piece in 0..<pieces { Self.perform(piece: piece, of: job, worker: 0, variables) }
          return
        }
        self.job = job
        self.variables = variables
        workers.run(self, pieces: pieces, moreFollows: true)
        self.job = nil
      }
    }
  }

  package func perform(piece: Int, worker: Int) {
    if let job { Self.perform(piece: piece, of: job, worker: worker, variables) }
  }

  private static func perform(piece: Int, of job: Job, worker: Int, _ variables: borrowing Variables) {
    let start = piece * blockSize
    let block = Block(
      formula: job.formula, samples: job.samples[start...].prefix(blockSize),
      nears: job.nears.dropFirst(start).prefix(blockSize), isPrecise: job.isPrecise)
    let first = job.registers.start + worker * job.registers.count
    block.evaluate(Int32(job.formula.nodes.count - 1), variables, into: first)
    (job.results + start).update(from: first, count: block.samples.count)
  }

  private struct Block {
    let formula: Formula
    let samples: ArraySlice<Double>
    let nears: ArraySlice<Double>
    let isPrecise: Bool

    /// Leaves the node's values in `a`, and may use the registers after it.
    func evaluate(_ index: Int32, _ variables: borrowing Variables, into a: Register) {
      guard varies(index) else {
        return a.update(repeating: formula.value(of: index, variables), count: samples.count)
      }
      guard case .call(let operation, let arguments) = formula.nodes[Int(index)].kind else {
        let given = formula.nodes[Int(index)].reads(.near) ? nears : samples
        _ = UnsafeMutableBufferPointer(start: a, count: samples.count).update(fromContentsOf: given)
        return
      }
      guard operation != .now else { return evaluateAtPresent(arguments.x, variables, into: a) }
      evaluate(arguments.x, variables, into: a)
      if arguments.y >= 0 { evaluate(arguments.y, variables, into: a + blockSize) }
      if arguments.z >= 0 { evaluate(arguments.z, variables, into: a + 2 * blockSize) }
      apply(operation, arguments, variables, to: a)
    }

    @inline(never) private func evaluateAtPresent(
      _ index: Int32, _ variables: borrowing Variables, into a: Register
    ) {
      evaluate(index, variables.atPresent, into: a)
    }

    private func varies(_ index: Int32) -> Bool { formula.nodes[Int(index)].variesByPoint }

    private func apply(
      _ operation: Operation, _ arguments: SIMD3<Int32>, _ variables: borrowing Variables, to a: Register
    ) {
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
      case .sqrt: for k in 0..<count { a[k].formSquareRoot() }
      case .random: for k in 0..<count { a[k] = Noise.random(seed: a[k]) }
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
        let noise = Noise(period: a[0], variables)
        var cell = Noise.Cell()
        for k in 0..<count { a[k] = noise.value(at: b[k], reusing: &cell) }
      case .swirlX where !varies(arguments.x), .swirlY where !varies(arguments.x),
        .planeNoise where !varies(arguments.x):
        PlaneNoise(period: a[0], variables).values(
          .init(operation), x: b, y: c, into: a, count: count)
      default:
        if arguments.y < 0 { b.update(repeating: 0, count: count) }
        for k in 0..<count { a[k] = operation.apply(a[k], b[k], c[k], variables) }
      }
    }

    /// A hair past 1 would leave asin(sin(x)) with no value at its corners.
    @inline(__always) private func bounded(_ sine: Double) -> Double {
      let capped = sine > 1 ? 1 : sine
      return capped < -1 ? -1 : capped
    }

    /// Whether the angles are small enough for `fastSine` to stay far inside a pixel.
    private func isModest(_ angles: Register) -> Bool {
      guard !isPrecise else { return false }
      var large: Int = 0
      for k in 0..<samples.count { large &+= abs(angles[k]) > 1e9 ? 1 : 0 }
      return large == 0
    }
  }
}
