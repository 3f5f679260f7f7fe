/// Formulas as one list of steps, in which whatever they have in common stands once.
final class FormulaProgram: Sendable {
  struct Step: Sendable {
    /// A call's arguments are earlier steps. None is `now`.
    let kind: Formula.Node.Kind
    /// Whether it reads the present, as all inside `now(…)` does.
    let isPresent: Bool
    let inputs: Dependencies
    /// Where its values are kept, if it has one for each sample, and otherwise -1.
    let column: Int32
  }

  let steps: [Step]
  /// The last step of each formula.
  let roots: [Int32]
  let inputs: Dependencies
  let columnCount: Int

  var readsPast: Bool { !inputs.isDisjoint(with: [.past, Dependencies.past.present]) }

  init(_ formulas: [[Formula.Node]]) {
    var list = StepList()
    roots = formulas.map { list.add(formula: $0) }
    (steps, columnCount) = (list.steps, Int(list.columnCount))
    inputs = steps.reduce([]) { $0.union($1.inputs) }
  }
}

private struct StepList {
  private struct Key: Hashable {
    let kind: Formula.Node.Kind
    let isPresent: Bool
  }

  /// What is being drawn is the same for an echo and for the present.
  private static let timeless: Dependencies = [
    .ofPoints, Dependencies(.i), Dependencies(.n), Dependencies(.age),
  ]

  private(set) var steps: [FormulaProgram.Step] = []
  private(set) var columnCount: Int32 = 0
  private var places: [Key: Int32] = [:]

  /// Returns its last step. A node may be needed at two moments: 0 is the formula's own, and 1 the present.
  mutating func add(formula nodes: [Formula.Node]) -> Int32 {
    var isNeeded = [SIMD2<Int8>](repeating: .zero, count: nodes.count)
    isNeeded[nodes.count - 1][0] = 1
    for index in nodes.indices.reversed() {
      guard case .call(let operation, let arguments) = nodes[index].kind else { continue }
      let needs = operation == .now ? SIMD2(0, isNeeded[index].max()) : isNeeded[index]
      for slot in 0..<3 where arguments[slot] >= 0 { isNeeded[Int(arguments[slot])] |= needs }
    }
    var found = [SIMD2<Int32>](repeating: .zero, count: nodes.count)
    for index in nodes.indices {
      for moment in 0..<2 where isNeeded[index][moment] == 1 {
        switch nodes[index].kind {
        case .call(.now, let arguments): found[index][moment] = found[Int(arguments.x)][1]
        case .call(let operation, var arguments):
          for slot in 0..<3 where arguments[slot] >= 0 {
            arguments[slot] = found[Int(arguments[slot])][moment]
          }
          found[index][moment] = add(.call(operation, arguments), isPresent: moment == 1)
        case let leaf: found[index][moment] = add(leaf, isPresent: moment == 1)
        }
      }
    }
    return found[nodes.count - 1][0]
  }

  /// Returns the step's place, which it may have had already.
  private mutating func add(_ kind: Formula.Node.Kind, isPresent: Bool) -> Int32 {
    let own = Dependencies(of: kind)
    let key = Key(kind: kind, isPresent: isPresent && !own.isSubset(of: Self.timeless))
    if let known = places[key] { return known }
    var inputs = key.isPresent ? own.present : own
    if case .call(_, let arguments) = kind {
      for slot in 0..<3 where arguments[slot] >= 0 { inputs.formUnion(steps[Int(arguments[slot])].inputs) }
    }
    let varies = !inputs.isDisjoint(with: .ofPoints)
    steps.append(
      FormulaProgram.Step(
        kind: kind, isPresent: key.isPresent, inputs: inputs, column: varies ? columnCount : -1))
    columnCount += varies ? 1 : 0
    places[key] = Int32(steps.count - 1)
    return Int32(steps.count - 1)
  }
}
