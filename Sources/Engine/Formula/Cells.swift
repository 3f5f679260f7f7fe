import PhaseloopBase

/// The values of a program's steps, and the loops that bring them up to date. They lie in plain memory, so that those loops
/// pass through no class. Its `Worksheet` frees it.
struct Cells {
  typealias Column = UnsafeMutablePointer<Double>

  private struct Cell {
    let step: FormulaProgram.Step
    var value: Double = 0
  }

  /// Before the steps' own columns lie the samples, the nears, and room for three arguments.
  private static var spareColumns: Int { 5 }

  /// What the values are worked out from: a formula's own variables, and then the present ones.
  let moments: UnsafeMutablePointer<Variables> = .allocate(capacity: 2)
  private var cells: UnsafeMutableBufferPointer<Cell> = .allocate(capacity: 0)
  /// For each step: what it reads, and which of those have changed since it was worked out.
  private var inputs: UnsafeMutableBufferPointer<UInt64> = .allocate(capacity: 0)
  private var changes: UnsafeMutableBufferPointer<UInt64> = .allocate(capacity: 0)
  private var columns: UnsafeMutableBufferPointer<Double> = .allocate(capacity: 0)
  private var stepCount: Int = 0
  private var sampleCount: Int = 0
  private var isPrecise: Bool = false

  init() { moments.initialize(repeating: Variables(), count: 2) }

  func deallocate() {
    moments.deinitialize(count: 2)
    moments.deallocate()
    cells.deallocate()
    inputs.deallocate()
    changes.deallocate()
    columns.deallocate()
  }

  /// Returns whether the columns have lost their values.
  mutating func fit(columns count: Int, ofLength length: Int, isPrecise: Bool) -> Bool {
    let needed = (Self.spareColumns + count) * length
    guard length != sampleCount || isPrecise != self.isPrecise || needed > columns.count else { return false }
    columns.reserve(needed)
    column(0).initialize(repeating: 0, count: 2 * length)
    (sampleCount, self.isPrecise) = (length, isPrecise)
    return true
  }

  func value(of index: Int32) -> Double { index < 0 ? 0 : cells[Int(index)].value }

  mutating func load(_ steps: [FormulaProgram.Step]) {
    stepCount = steps.count
    cells.reserve(stepCount)
    inputs.reserve(stepCount)
    changes.reserve(stepCount)
    for (index, step) in steps.enumerated() {
      cells.initializeElement(at: index, to: Cell(step: step))
      inputs[index] = step.inputs.union(.anything).rawValue
      changes[index] = 0
    }
  }

  func mark(_ changed: Dependencies) {
    guard !changed.isEmpty else { return }
    for index in 0..<stepCount { changes[index] |= inputs[index] & changed.rawValue }
  }

  /// Returns whether that changed it.
  func replace(column index: Int, with values: UnsafeBufferPointer<Double>) -> Bool {
    guard !values.isEmpty, let start = values.baseAddress, case let count = min(values.count, sampleCount),
      memcmp(column(index), start, 8 * count) != 0
    else { return false }
    column(index).update(from: start, count: count)
    return true
  }

  @inline(__always) func refresh(_ index: Int32) {
    if index >= 0, changes[Int(index)] != 0 { workOut(index) }
  }

  /// A step's value at each sample. One that has no column is repeated in the room for argument number `slot`.
  @inline(__always) func values(of index: Int32, slot: Int) -> Column {
    guard index >= 0 else { return column(2 + slot) }
    let cell = cells[Int(index)]
    guard cell.step.column < 0 else {
      guard case .variable(let variable) = cell.step.kind else {
        return column(Self.spareColumns + Int(cell.step.column))
      }
      return column(variable == .sample ? 0 : 1)
    }
    column(2 + slot).update(repeating: cell.value, count: sampleCount)
    return column(2 + slot)
  }

  @inline(__always) private func column(_ index: Int) -> Column {
    columns.baseAddress.unsafelyUnwrapped + index &* sampleCount
  }

  private func workOut(_ index: Int32) {
    changes[Int(index)] = 0
    let step = cells[Int(index)].step
    let variables = moments + (step.isPresent ? 1 : 0)
    switch step.kind {
    case .constant(let value): cells[Int(index)].value = value
    case .variable(let variable): cells[Int(index)].value = variables.pointee[variable]
    case .dial(let dial): cells[Int(index)].value = variables.pointee.readings.dials[dial]
    case .function: cells[Int(index)].value = .nan
    case .call(let operation, let arguments):
      refresh(arguments.x)
      refresh(arguments.y)
      refresh(arguments.z)
      if step.column < 0 {
        cells[Int(index)].value = result(of: operation, arguments, variables)
      } else {
        fill(column(Self.spareColumns + Int(step.column)), with: operation, arguments, variables)
      }
    }
  }

  // These two are apart from the recursion, which would otherwise make room for them at every level.
  @inline(never) private func result(
    of operation: Operation, _ arguments: SIMD3<Int32>, _ variables: UnsafePointer<Variables>
  ) -> Double {
    let (a, b, c) = (value(of: arguments.x), value(of: arguments.y), value(of: arguments.z))
    return operation.hiddenInput == nil ? operation.apply(a, b, c) : Self.apply(operation, a, b, c, variables)
  }

  /// Apart again, since it copies the variables.
  @inline(never) private static func apply(
    _ operation: Operation, _ a: Double, _ b: Double, _ c: Double, _ variables: UnsafePointer<Variables>
  ) -> Double {
    operation.apply(a, b, c, variables.pointee)
  }

  @inline(never) private func fill(
    _ results: Column, with operation: Operation, _ arguments: SIMD3<Int32>,
    _ variables: UnsafePointer<Variables>
  ) {
    func varies(_ index: Int32) -> Bool { index >= 0 && cells[Int(index)].step.column >= 0 }
    let columns = ArgumentColumns(
      a: values(of: arguments.x, slot: 0), b: values(of: arguments.y, slot: 1),
      c: values(of: arguments.z, slot: 2),
      count: sampleCount, varies: (varies(arguments.x), varies(arguments.y)))
    if arguments.y < 0, operation.argumentCount.upperBound > 1 {
      columns.b.update(repeating: 0, count: sampleCount)
    }
    guard operation.hiddenInput == nil else {
      return columns.apply(operation, variables, isPrecise: isPrecise, into: results)
    }
    columns.apply(operation, isPrecise: isPrecise, into: results)
  }
}

extension UnsafeMutableBufferPointer {
  /// For plain values, which are lost if it has to grow.
  fileprivate mutating func reserve(_ needed: Int) {
    guard needed > count else { return }
    deallocate()
    self = .allocate(capacity: needed)
  }
}
