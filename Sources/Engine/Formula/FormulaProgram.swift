/// Formulas as one list of steps, in which whatever they have in common stands once.
final class FormulaProgram: Sendable {
  struct Step: Sendable {
    /// A call's arguments are earlier steps. None is `now`.
    let kind: Formula.Node.Kind
    /// Whether it reads the present, as all inside `now(…)` does.
    let isPresent: Bool
    let inputs: Inputs
    /// Where its values are kept, if it has one for each sample, and otherwise -1.
    let column: Int32
  }

  /// What a step depends on: a bit for each variable, and then the same again for the present ones.
  struct Inputs: OptionSet, Hashable {
    /// Every step counts as reading this, so a change to it makes all stale. The variables' bits must stay below it.
    static let anything: Inputs = Inputs(rawValue: 1 << 29)
    static let dials: Inputs = Inputs(rawValue: 1 << 30)
    static let bands: Inputs = Inputs(rawValue: 1 << 31)
    static let ofPoints: Inputs = [Inputs(.sample), Inputs(.near)]

    let rawValue: UInt64

    var present: Inputs { Inputs(rawValue: rawValue << 32) }
  }

  let steps: [Step]
  /// The last step of each formula.
  let roots: [Int32]
  let inputs: Inputs
  let columnCount: Int

  init(_ formulas: [[Formula.Node]]) {
    var list = StepList()
    roots = formulas.map { list.add(formula: $0) }
    (steps, columnCount) = (list.steps, Int(list.columnCount))
    inputs = steps.reduce([]) { $0.union($1.inputs) }
  }
}

private struct StepList {
  private typealias Inputs = FormulaProgram.Inputs

  private struct Key: Hashable {
    let kind: Formula.Node.Kind
    let isPresent: Bool
  }

  /// What is being drawn is the same for an echo and for the present.
  private static let timeless: Inputs = [.ofPoints, Inputs(.i), Inputs(.n), Inputs(.age)]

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
    let own = Inputs(readBy: kind)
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

extension FormulaProgram.Inputs {
  init(_ variable: Variable) { self.init(rawValue: variable.bit) }

  /// Beside its arguments.
  fileprivate init(readBy kind: Formula.Node.Kind) {
    switch kind {
    case .constant, .function: self = []
    case .variable(let variable): self.init(variable)
    case .dial: self = .dials
    case .call(.band, _): self = .bands
    case .call(let operation, _): self = operation.hiddenInput.map(Self.init) ?? []
    }
  }
}
