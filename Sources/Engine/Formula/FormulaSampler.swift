import PhaseloopBase

/// Evaluates formulas over whole arrays of samples. A long array is cut into blocks, which workers can share.
package final class FormulaSampler: ParallelWork {
  private struct Job {
    let formula: Formula
    let samples: UnsafeBufferPointer<Double>
    let nears: UnsafeBufferPointer<Double>
    let variables: UnsafePointer<Variables>
    let results: Cells.Column
    let blockSize: Int
  }

  /// Fewer operations are done sooner than another thread wakes.
  private static let leastSharedWork: Int = 40_000
  /// A block's values should stay in the cache.
  private static let valuesInBlock: Int = 1 << 15
  private static let mostKeptBlocks: Int = 48

  var workers: (any Workers)? {
    didSet { spareSheets = (0..<(workers?.threadCount ?? 1)).map { _ in Worksheet() } }
  }
  /// Whether sines must have all their digits, as in a chart, which may magnify them without limit.
  var isPrecise: Bool = false
  /// One for each block, so that what one key or copy has worked out there serves the next.
  private var sheets: [Worksheet] = []
  /// One for each worker, for the blocks after those.
  private var spareSheets: [Worksheet] = [Worksheet()]
  private var job: Job?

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
    if results.count != samples.count { results.refill(count: samples.count) { _ in 0 } }
    let blockSize = min(max(Self.valuesInBlock / (1 + formula.program.columnCount), 32), 500) & ~1
    samples.withUnsafeBufferPointer { (samples: UnsafeBufferPointer<Double>) in
      nears.withUnsafeBufferPointer { (nears: UnsafeBufferPointer<Double>) in
        results.withUnsafeMutableBufferPointer { (results: inout UnsafeMutableBufferPointer<Double>) in
          guard let target = results.baseAddress else { return }
          withUnsafePointer(to: variables) {
            run(
              Job(
                formula: formula, samples: samples, nears: nears, variables: $0, results: target,
                blockSize: blockSize))
          }
        }
      }
    }
  }

  package func perform(piece: Int, worker: Int) {
    guard let job else { return }
    let sheet = piece < sheets.count ? sheets[piece] : spareSheets[worker]
    let start = piece * job.blockSize
    sheet.evaluate(
      job.formula, at: UnsafeBufferPointer(rebasing: job.samples[start...].prefix(job.blockSize)),
      nears: UnsafeBufferPointer(rebasing: job.nears.dropFirst(start).prefix(job.blockSize)), job.variables,
      isPrecise: isPrecise, into: job.results + start)
  }

  private func run(_ job: Job) {
    self.job = job
    defer { self.job = nil }
    let pieces = (job.samples.count + job.blockSize - 1) / job.blockSize
    while sheets.count < min(pieces, Self.mostKeptBlocks) { sheets.append(Worksheet()) }
    guard pieces > 1, job.samples.count * job.formula.cost > Self.leastSharedWork, let workers else {
      for piece in 0..<pieces { perform(piece: piece, worker: 0) }
      return
    }
    workers.run(self, pieces: pieces, moreFollows: true)
  }
}
