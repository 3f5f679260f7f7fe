import PhaseloopBase

/// Works formulas out as a spreadsheet does: it keeps the value of each step, until something that the step reads has
/// changed. So the keys of a layer share their lets, and its copies share all that does not read `i`.
final class Worksheet {
  typealias Column = UnsafeMutablePointer<Double>
  typealias Inputs = FormulaProgram.Inputs

  fileprivate struct Cell {
    let step: FormulaProgram.Step
    var value: Double = 0
  }

  /// Every step counts as reading this, so a change to it makes all stale.
  fileprivate static var anything: Inputs { Inputs(rawValue: 1 << 29) }
  /// Before the steps' own columns lie the samples, the nears, and room for three arguments.
  fileprivate static var spareColumns: Int { 5 }

  /// Plain pointers, so that the hot loops pass through no class.
  fileprivate struct Memory {
    var cells: UnsafeMutableBufferPointer<Cell> = .allocate(capacity: 0)
    /// For each step: what it reads, and which of those have changed since it was worked out.
    var inputs: UnsafeMutableBufferPointer<UInt64> = .allocate(capacity: 0)
    var changes: UnsafeMutableBufferPointer<UInt64> = .allocate(capacity: 0)
    var columns: UnsafeMutableBufferPointer<Double> = .allocate(capacity: 0)
    /// What the values were worked out from: a formula's own variables, and the present ones.
    let moments: UnsafeMutablePointer<Variables> = .allocate(capacity: 2)
    var stepCount: Int = 0
    var sampleCount: Int = 0
    var isPrecise: Bool = false
  }

  private var program: FormulaProgram?
  private var memory: Memory = Memory()

  init() { memory.moments.initialize(repeating: Variables(), count: 2) }

  deinit {
    memory.cells.deallocate()
    memory.inputs.deallocate()
    memory.changes.deallocate()
    memory.columns.deallocate()
    memory.moments.deallocate()
  }

  /// A formula that changes from point to point has no one value, and gives NaN.
  func value(of formula: Formula, _ variables: UnsafePointer<Variables>) -> Double {
    guard !formula.variesByPoint else { return .nan }
    let changed = load(formula.program, variables)
    memory.mark(changed)
    memory.refresh(formula.root)
    return memory.cells[Int(formula.root)].value
  }

  /// With `isPrecise`, sines have all their digits.
  func evaluate(
    _ formula: Formula, at samples: UnsafeBufferPointer<Double>, nears: UnsafeBufferPointer<Double>,
    _ variables: UnsafePointer<Variables>, isPrecise: Bool, into results: Column
  ) {
    var changed = load(formula.program, variables)
    let needed = (Self.spareColumns + formula.program.columnCount) * samples.count
    if samples.count != memory.sampleCount || isPrecise != memory.isPrecise || needed > memory.columns.count {
      memory.columns.reserve(needed)
      memory.columns.baseAddress?.initialize(repeating: 0, count: 2 * samples.count)
      (memory.sampleCount, memory.isPrecise) = (samples.count, isPrecise)
      changed.formUnion(.ofPoints)
    }
    if memory.replace(column: 0, with: samples) { changed.formUnion(Inputs(.sample)) }
    if memory.replace(column: 1, with: nears) { changed.formUnion(Inputs(.near)) }
    memory.mark(changed)
    memory.refresh(formula.root)
    results.update(from: memory.values(of: formula.root, slot: 0), count: samples.count)
  }

  /// Returns what has changed. Variables are large, so they are compared where they lie.
  private func load(_ program: FormulaProgram, _ variables: UnsafePointer<Variables>) -> Inputs {
    var changed: Inputs = []
    if program !== self.program {
      self.program = program
      memory.load(program.steps)
      changed = Self.anything
    }
    let (own, present) = (memory.moments, memory.moments + 1)
    if variables.pointee.loopLength != own.pointee.loopLength
      || variables.pointee.loopBeats != own.pointee.loopBeats
    {
      own.update(repeating: variables.pointee, count: 2)
      changed = Self.anything
    }
    let wanted = program.inputs.subtracting(.ofPoints)
    let readings = Variables.readings(in: variables, atPresent: false)
    changed.formUnion(
      Self.update(own, from: readings, where: Inputs(rawValue: wanted.rawValue & 0xFFFF_FFFF)))
    let now = Variables.readings(in: variables, atPresent: variables.pointee.isEcho)
    return changed.union(
      Self.update(present, from: now, where: Inputs(rawValue: wanted.rawValue >> 32)).present)
  }

  @inline(__always) private static func update(
    _ moment: UnsafeMutablePointer<Variables>, from readings: UnsafeRawPointer, where wanted: Inputs
  ) -> Inputs {
    typealias Layout = MemoryLayout<Variables.Readings>
    let known = UnsafeMutableRawPointer(mutating: Variables.readings(in: moment, atPresent: false))
    var changed: Inputs = []
    @inline(__always) func take(_ input: Inputs, at offset: Int?, bytes: Int) {
      guard let offset, memcmp(known + offset, readings + offset, bytes) != 0 else { return }
      (known + offset).copyMemory(from: readings + offset, byteCount: bytes)
      changed.formUnion(input)
    }
    var left = wanted.subtracting([.dials, .bands]).rawValue
    while left != 0, case let index = left.trailingZeroBitCount {
      take(Inputs(rawValue: 1 << index), at: Layout.offset(of: \.values).map { $0 + 8 * index }, bytes: 8)
      left &= left - 1
    }
    if wanted.contains(.dials) {
      take(.dials, at: Layout.offset(of: \.dials), bytes: 8 * Vocabulary.mostDials)
    }
    if wanted.contains(.bands) {
      take(.bands, at: Layout.offset(of: \.bands), bytes: 4 * SoundFrame.bandCount)
    }
    return changed
  }
}

extension Variables {
  fileprivate static func readings(in variables: UnsafePointer<Variables>, atPresent: Bool)
    -> UnsafeRawPointer
  {
    UnsafeRawPointer(variables)
      + ((atPresent ? MemoryLayout<Self>.offset(of: \.present) : MemoryLayout<Self>.offset(of: \.readings))
        ?? 0)
  }
}

extension Worksheet.Memory {
  fileprivate mutating func load(_ steps: [FormulaProgram.Step]) {
    stepCount = steps.count
    cells.reserve(stepCount)
    inputs.reserve(stepCount)
    changes.reserve(stepCount)
    for (index, step) in steps.enumerated() {
      cells.initializeElement(at: index, to: Worksheet.Cell(step: step))
      inputs[index] = step.inputs.union(Worksheet.anything).rawValue
      changes[index] = 0
    }
  }

  fileprivate func mark(_ changed: FormulaProgram.Inputs) {
    guard !changed.isEmpty else { return }
    for index in 0..<stepCount { changes[index] |= inputs[index] & changed.rawValue }
  }

  /// Returns whether that changed it.
  fileprivate func replace(column index: Int, with values: UnsafeBufferPointer<Double>) -> Bool {
    guard !values.isEmpty, let start = values.baseAddress, case let count = min(values.count, sampleCount),
      memcmp(column(index), start, 8 * count) != 0
    else { return false }
    column(index).update(from: start, count: count)
    return true
  }

  @inline(__always) fileprivate func refresh(_ index: Int32) {
    if index >= 0, changes[Int(index)] != 0 { workOut(index) }
  }

  /// A step's value at each sample. One that has no column is repeated in the room for argument number `slot`.
  @inline(__always) fileprivate func values(of index: Int32, slot: Int) -> Worksheet.Column {
    guard index >= 0 else { return column(2 + slot) }
    let cell = cells[Int(index)]
    guard cell.step.column < 0 else {
      guard case .variable(let variable) = cell.step.kind else {
        return column(Worksheet.spareColumns + Int(cell.step.column))
      }
      return column(variable == .sample ? 0 : 1)
    }
    column(2 + slot).update(repeating: cell.value, count: sampleCount)
    return column(2 + slot)
  }

  @inline(__always) private func column(_ index: Int) -> Worksheet.Column {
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
        cells[Int(index)].value = value(of: operation, arguments, variables)
      } else {
        fill(column(Worksheet.spareColumns + Int(step.column)), with: operation, arguments, variables)
      }
    }
  }

  // These two are apart from the recursion, which would otherwise make room for them at every level.
  @inline(never) private func value(
    of operation: Operation, _ arguments: SIMD3<Int32>, _ variables: UnsafePointer<Variables>
  ) -> Double {
    func value(_ index: Int32) -> Double { index < 0 ? 0 : cells[Int(index)].value }
    let (a, b, c) = (value(arguments.x), value(arguments.y), value(arguments.z))
    return operation.hiddenInput == nil ? operation.apply(a, b, c) : Self.apply(operation, a, b, c, variables)
  }

  /// Apart again, since it copies the variables.
  @inline(never) private static func apply(
    _ operation: Operation, _ a: Double, _ b: Double, _ c: Double, _ variables: UnsafePointer<Variables>
  ) -> Double {
    operation.apply(a, b, c, variables.pointee)
  }

  @inline(never) private func fill(
    _ results: Worksheet.Column, with operation: Operation, _ arguments: SIMD3<Int32>,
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
    guard operation.hiddenInput == nil else { return columns.apply(operation, variables, into: results) }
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
