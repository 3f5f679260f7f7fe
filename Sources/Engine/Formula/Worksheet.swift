import PhaseloopBase

/// Works formulas out as a spreadsheet does: it keeps the value of each step, until something that the step reads has
/// changed. So the keys of a layer share their lets, and its copies share all that does not read `i`.
final class Worksheet {
  private var program: FormulaProgram?
  private var cells: Cells = Cells()

  deinit { cells.deallocate() }

  /// A formula that changes from point to point has no one value, and gives NaN.
  func value(of formula: Formula, _ variables: UnsafePointer<Variables>) -> Double {
    guard !formula.variesByPoint else { return .nan }
    let changed = load(formula.program, variables)
    cells.mark(changed)
    cells.refresh(formula.root)
    return cells.value(of: formula.root)
  }

  /// With `isPrecise`, sines have all their digits.
  func evaluate(
    _ formula: Formula, at samples: UnsafeBufferPointer<Double>, nears: UnsafeBufferPointer<Double>,
    _ variables: UnsafePointer<Variables>, isPrecise: Bool, into results: Cells.Column
  ) {
    var changed = load(formula.program, variables)
    if cells.fit(columns: formula.program.columnCount, ofLength: samples.count, isPrecise: isPrecise) {
      changed.formUnion(.ofPoints)
    }
    if cells.replace(column: 0, with: samples) { changed.formUnion(Dependencies(.sample)) }
    if cells.replace(column: 1, with: nears) { changed.formUnion(Dependencies(.near)) }
    cells.mark(changed)
    cells.refresh(formula.root)
    results.update(from: cells.values(of: formula.root, slot: 0), count: samples.count)
  }

  /// Returns what has changed. Variables are large, so they are compared where they lie.
  private func load(_ program: FormulaProgram, _ variables: UnsafePointer<Variables>) -> Dependencies {
    var changed: Dependencies = []
    if program !== self.program {
      self.program = program
      cells.load(program.steps)
      changed = .anything
    }
    let (own, present) = (cells.moments, cells.moments + 1)
    if variables.pointee.loopLength != own.pointee.loopLength
      || variables.pointee.loopBeats != own.pointee.loopBeats
    {
      own.update(repeating: variables.pointee, count: 2)
      changed = .anything
    }
    if program.readsPast, !variables.pointee.past.isCopy(of: own.pointee.past) {
      (own.pointee.past, present.pointee.past) = (variables.pointee.past, variables.pointee.past)
      changed.formUnion([.past, Dependencies.past.present])
    }
    let wanted = program.inputs.subtracting(.ofPoints)
    let readings = Variables.readings(in: variables, atPresent: false)
    changed.formUnion(
      Self.update(own, from: readings, where: Dependencies(rawValue: wanted.rawValue & 0xFFFF_FFFF)))
    let now = Variables.readings(in: variables, atPresent: variables.pointee.isEcho)
    return changed.union(
      Self.update(present, from: now, where: Dependencies(rawValue: wanted.rawValue >> 32)).present)
  }

  @inline(__always) private static func update(
    _ moment: UnsafeMutablePointer<Variables>, from readings: UnsafeRawPointer, where wanted: Dependencies
  ) -> Dependencies {
    typealias Layout = MemoryLayout<Variables.Readings>
    let known = UnsafeMutableRawPointer(mutating: Variables.readings(in: moment, atPresent: false))
    var changed: Dependencies = []
    @inline(__always) func take(_ input: Dependencies, at offset: Int?, bytes: Int) {
      guard wanted.contains(input), let offset, memcmp(known + offset, readings + offset, bytes) != 0
      else { return }
      (known + offset).copyMemory(from: readings + offset, byteCount: bytes)
      changed.formUnion(input)
    }
    var left = wanted.subtracting([.meters, .dials, .bands, .past]).rawValue
    while left != 0, case let index = left.trailingZeroBitCount {
      take(
        Dependencies(rawValue: 1 << index), at: Layout.offset(of: \.plain).map { $0 + 8 * index }, bytes: 8)
      left &= left - 1
    }
    take(.meters, at: Layout.offset(of: \.meters), bytes: 8 * Meter.Values.scalarCount)
    take(.past, at: Layout.offset(of: \.ticksAgo), bytes: 8)
    take(.dials, at: Layout.offset(of: \.dials), bytes: 8 * Vocabulary.mostDials)
    take(.bands, at: Layout.offset(of: \.bands), bytes: 4 * SoundFrame.bandCount)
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
