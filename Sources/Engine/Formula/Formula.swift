/// An arithmetic expression, compiled once. Evaluating it never traps: what has no value is NaN.
package final class Formula: Sendable {
  package static let longestText: Int = 4096
  package static let mostOperations: Int = 4096
  package static let deepestNesting: Int = 64

  struct Node: Sendable {
    enum Kind: Hashable, Sendable {
      case constant(Double)
      case variable(Variable)
      case dial(Int)
      /// A caller's own, of the sample and the time.
      case function
      /// The arguments are positions of earlier nodes, or -1.
      case call(Operation, SIMD3<Int32>)
    }

    let kind: Kind
    /// With those of its arguments.
    private(set) var reads: Dependencies
    /// The operations in one evaluation. A `let` counts each time that it is used.
    private(set) var cost: Int = 1
    /// Whether it could have a pole, a jump or an edge of its domain at some sample.
    private(set) var mayBreak: Bool

    init(_ kind: Kind, after nodes: [Node]) {
      self.kind = kind
      reads = Dependencies(of: kind)
      mayBreak = kind == .function
      guard case .call(let operation, let arguments) = kind else { return }
      cost = operation.cost
      let isHarmless = operation == .pow && nodes[Int(arguments.x)].isTame(raisedTo: nodes[Int(arguments.y)])
      for slot in 0..<3 where arguments[slot] >= 0 {
        let node = nodes[Int(arguments[slot])]
        let breaks = node.reads(.sample) && operation.mayBreak(atArgument: slot) && !isHarmless
        mayBreak = mayBreak || node.mayBreak || breaks
        reads.formUnion(node.reads)
        cost = min(cost + node.cost, mostOperations + 1)
      }
    }

    /// As in 2^x and x^2.
    private func isTame(raisedTo exponent: Node) -> Bool {
      constant.map { $0 > 0 } ?? exponent.constant.map { $0 == $0.rounded() } ?? false
    }

    var constant: Double? { if case .constant(let value) = kind { value } else { nil } }

    @inline(__always) func reads(_ variable: Variable) -> Bool { reads.contains(Dependencies(variable)) }

    var variesByPoint: Bool { reads(.sample) || reads(.near) }
  }

  package let text: String
  /// Children come before their parents, and the root is last.
  let nodes: [Node]
  /// Of a formula that is a Swift closure, and nothing else.
  let function: (@Sendable (_ x: Double, _ t: Double) -> Double)?

  /// For a `Worksheet`: the same as steps, among which other formulas may have theirs.
  let program: FormulaProgram
  let root: Int32

  /// Compiles `text`, which may read only the variables that are known in `scope`.
  package init(_ text: String, in scope: Variable.Scope = .curve, vocabulary: Vocabulary = Vocabulary())
    throws
  {
    self.text = text
    nodes = try FormulaParser.parse(text, in: scope, vocabulary: vocabulary)
    function = nil
    program = FormulaProgram([nodes])
    root = program.roots[0]
  }

  package init(function: @escaping @Sendable (_ x: Double, _ t: Double) -> Double) {
    text = "0"
    nodes = [Node(.function, after: [])]
    self.function = function
    program = FormulaProgram([nodes])
    root = program.roots[0]
  }

  private init(_ formula: Formula, program: FormulaProgram, root: Int32) {
    (text, nodes, function) = (formula.text, formula.nodes, formula.function)
    (self.program, self.root) = (program, root)
  }

  /// The same formulas in one program, so that a worksheet does their common work once.
  package static func sharingWork(_ formulas: [Formula]) -> [Formula] {
    let program = FormulaProgram(formulas.map(\.nodes))
    return zip(formulas, program.roots).map { Formula($0, program: program, root: $1) }
  }

  var top: Node { nodes[nodes.count - 1] }

  package func reads(_ variable: Variable) -> Bool {
    variable.slot == nil ? nodes.contains { $0.kind == .variable(variable) } : top.reads(variable)
  }

  var isConstant: Bool { top.reads.isEmpty }
  /// The house band follows it too.
  var readsBeat: Bool {
    reads(.beats) || reads(.bpm) || Meter.withStandIns.contains { $0 != .drive && reads(.meter($0)) }
  }
  var readsPast: Bool { top.reads.contains(.past) }
  /// Beyond whether there is any.
  var readsSound: Bool {
    top.reads.contains(.bands) || Meter.allCases.contains { $0 != .listening && reads(.meter($0)) }
  }

  var variesByPoint: Bool { top.variesByPoint }
  var movesByItself: Bool { reads(.t) || reads(.phase) || readsBeat || readsSound }

  func reads(dial: Int) -> Bool { nodes.contains { $0.kind == .dial(dial) } }

  /// Whether its value would jump if a dial moved smoothly. A step that only slides along a curve is no jump.
  func takesWholeSteps(ofDial dial: Int) -> Bool {
    var readsDial: [Bool] = []
    for node in nodes {
      guard case .call(let operation, let arguments) = node.kind else {
        readsDial.append(node.kind == .dial(dial))
        continue
      }
      let follows = (0..<3).map { arguments[$0] >= 0 && readsDial[Int(arguments[$0])] }
      readsDial.append(follows.contains(true))
      // What only wraps round as time runs is the scene's own motion, at the dial's speed.
      let wraps =
        [.fract, .remainder].contains(operation) && !node.reads(.t) && !node.reads(.beats)
        && !node.reads(.phase)
      if !node.variesByPoint,
        operation == .if ? follows[0] : follows.contains(true) && (operation.isStepped || wraps)
      {
        return true
      }
    }
    return false
  }

  /// A measure of the work in one evaluation.
  package var cost: Int { top.cost }

  /// Each function that repeats, with its period if that is fixed.
  var rhythms: [(operation: Operation, period: Double?)] {
    nodes.compactMap { (node: Node) in
      guard case .call(let operation, let arguments) = node.kind,
        operation.hiddenInput == .t || operation == .pulse
      else { return nil }
      return (
        operation, nodes[Int(arguments.x)].reads.isEmpty ? abs(value(of: arguments.x, Variables())) : nil
      )
    }
  }

  package func value(_ variables: borrowing Variables) -> Double {
    value(of: Int32(nodes.count - 1), variables)
  }

  /// Half of all nodes are leaves, and a call costs as much as an operation, so only operations are calls.
  @inline(__always) func value(of index: Int32, _ variables: borrowing Variables) -> Double {
    switch nodes[Int(index)].kind {
    case .constant(let value): value
    case .variable(let variable): variables[variable]
    case .dial(let dial): variables.readings.dials[dial]
    case .function: function?(variables[.sample], variables[.t]) ?? .nan
    case .call(let operation, let arguments): result(of: operation, arguments, variables)
    }
  }

  @inline(never) private func result(
    of operation: Operation, _ arguments: SIMD3<Int32>, _ variables: borrowing Variables
  ) -> Double {
    guard operation != .now else { return presentValue(of: arguments.x, variables) }
    return operation.apply(
      value(of: arguments.x, variables), arguments.y < 0 ? 0 : value(of: arguments.y, variables),
      arguments.z < 0 ? 0 : value(of: arguments.z, variables), variables)
  }

  /// Apart, so that only `now` makes room for a second set of variables.
  @inline(never) private func presentValue(of index: Int32, _ variables: borrowing Variables) -> Double {
    value(of: index, variables.atPresent)
  }
}
