import PhaseloopBase

/// Recursive descent over: comparison → sum → product → signed → power → atom.
struct FormulaParser {
  private var text: [Unicode.Scalar] = []
  private var vocabulary: Vocabulary = Vocabulary()
  /// The node of each `let` that has been read, and the names of those being read, outermost first.
  private var defined: [String: Int32] = [:]
  private var defining: [String] = []
  private let scope: Variable.Scope
  private var offset: Int = 0
  private var depth: Int = 0
  private var nodes: [Formula.Node] = []

  private static let constants: [String: Double] = ["pi": .pi, "π": .pi, "tau": tau, "e": M_E]
  private static let variables: [String: Variable] = Dictionary(
    uniqueKeysWithValues: Variable.allCases.flatMap { (variable: Variable) in
      variable.names.map { ($0.lowercased(), variable) }
    })

  static func parse(_ text: String, in scope: Variable.Scope, vocabulary: Vocabulary) throws -> [Formula.Node]
  {
    var parser = FormulaParser(scope: scope)
    let root = try parser.read(text, with: vocabulary)
    guard parser.nodes[Int(root)].cost <= Formula.mostOperations else {
      throw Problem.badInput(
        "with its lets written out, the formula passes the limit of \(Formula.mostOperations) operations")
    }
    return parser.nodes
  }

  static func isName(_ text: String) -> Bool {
    text.unicodeScalars.first?.isLetter == true && text.unicodeScalars.allSatisfy(\.isInName)
  }

  /// Reads a whole text, and comes back to the one that it was in.
  private mutating func read(_ formula: String, with names: Vocabulary) throws -> Int32 {
    let outer = (text, offset, vocabulary)
    defer { (text, offset, vocabulary) = outer }
    (text, offset, vocabulary) = (Array(formula.unicodeScalars), 0, names)
    guard text.count <= Formula.longestText else {
      throw Problem.badInput("the formula is longer than the limit of \(Formula.longestText) characters")
    }
    let root = try comparison()
    guard let extra = peek() else { return root }
    let place = offset
    let word = extra.isLetter ? take(while: \.isInName) : String(extra)
    throw problem(
      extra == ","
        ? "a comma outside a function; write numbers with a decimal point, as in 1.5"
        : extra == ")"
          ? "this ) closes nothing" : "expected an operator such as * before \(quoted(word))", at: place)
  }

  private mutating func comparison() throws -> Int32 {
    let left = try sum()
    guard let operation = try comparator() else { return left }
    let node = call(operation, [left, try sum()])
    let place = offset
    guard try comparator() == nil else {
      throw problem("comparisons do not chain; write (a < b)*(b < c)", at: place)
    }
    return node
  }

  private mutating func comparator() throws -> Operation? {
    if skip("<") { return skip("=") ? .atMost : .less }
    if skip(">") { return skip("=") ? .atLeast : .greater }
    if let sign = skip(["≤": .atMost, "≥": .atLeast, "≠": .unequal]) { return sign }
    guard let operation = skip(["=": .equal, "!": .unequal]) else { return nil }
    guard skip("=") else { throw problem("write == or != to compare", at: offset - 1) }
    return operation
  }

  private mutating func sum() throws -> Int32 {
    var left: Int32 = try product()
    while let operation = skip(["+": .add, "-": .subtract, "−": .subtract]) {
      left = call(operation, [left, try product()])
    }
    return left
  }

  private mutating func product() throws -> Int32 {
    var left: Int32 = try signed()
    while let operation = skip(["*": .multiply, "/": .divide, "%": .remainder]) {
      left = call(operation, [left, try signed()])
    }
    return left
  }

  /// Every kind of nesting passes through here, so this is where depth is counted.
  private mutating func signed() throws -> Int32 {
    guard depth <= Formula.deepestNesting else {
      throw problem("nested deeper than the limit of \(Formula.deepestNesting)")
    }
    depth += 1
    defer { depth -= 1 }
    if skip("-") || skip("−") { return call(.negate, [try signed()]) }
    if skip("+") { return try signed() }
    let base: Int32 = try atom()
    return skip("^") ? call(.pow, [base, try signed()]) : base
  }

  private mutating func atom() throws -> Int32 {
    guard let first = peek() else { throw problem("the formula ends where a value is expected") }
    if skip("(") {
      let inner: Int32 = try comparison()
      guard skip(")") else { throw problem("expected )") }
      return inner
    }
    if first.isNumber || first == "." { return try number() }
    guard first.isLetter else { throw problem("expected a value, not \(quoted(String(first)))") }
    let start: Int = offset
    let name: String = take(while: \.isInName).lowercased()
    return skip("(") ? try function(name, at: start) : try value(name, at: start)
  }

  private mutating func number() throws -> Int32 {
    let start: Int = offset
    var digits: String = take { $0.isNumber || $0 == "." }
    func ahead(_ distance: Int) -> Unicode.Scalar {
      offset + distance < text.count ? text[offset + distance] : " "
    }
    let exponentStart: Int = ahead(1) == "+" || ahead(1) == "-" ? 2 : 1
    if ahead(0) == "e" || ahead(0) == "E", ahead(exponentStart).isNumber {
      digits += ahead(1) == "-" ? "e-" : "e"
      offset += exponentStart
      digits += take(while: \.isNumber)
    }
    guard let value = Double(decimal: digits) else {
      throw problem("\(quoted(digits)) is not a finite number", at: start)
    }
    return add(.constant(value))
  }

  private mutating func value(_ name: String, at start: Int) throws -> Int32 {
    if let dial = vocabulary.dials.firstIndex(of: name) { return add(.dial(dial)) }
    if let definition = vocabulary.definitions[name] { return try expand(name, to: definition, at: start) }
    guard !vocabulary.outOfReach.contains(name) else {
      throw problem("a dial's value cannot read the scene's own \(quoted(name))", at: start)
    }
    if let builtIn = Vocabulary.builtInLets.first(where: { $0.name == name }) {
      guard scope != .nothing else { throw problem("this key cannot read \(quoted(name))", at: start) }
      return try read(builtIn.formula, with: Vocabulary())
    }
    if let value = Self.constants[name] { return add(.constant(value)) }
    if Operation.functions[name] != nil {
      throw problem("\(name) is a function; write \(name)(…)", at: start)
    }
    guard let variable = Self.variables[name] else {
      let lets = scope != .nothing ? Vocabulary.builtInLets.map(\.name) : []
      let known = vocabulary.names + scope.names + lets + ["pi", "tau", "e"]
      throw problem("unknown name \(quoted(name))" + suggestion(for: name, among: known), at: start)
    }
    guard scope.knows(variable) else { throw problem("this key cannot read \(quoted(name))", at: start) }
    return add(.variable(variable))
  }

  /// Reads a `let` in place of its name, once however often it is used.
  private mutating func expand(_ name: String, to definition: String, at start: Int) throws -> Int32 {
    if let node = defined[name] { return node }
    if let first = defining.firstIndex(of: name) {
      let cycle = (defining[first...] + [name]).joined(separator: " → ")
      throw problem("these lets go round in a cycle: \(cycle)", at: start)
    }
    defining.append(name)
    let node = try read(definition, with: vocabulary)
    defining.removeLast()
    defined[name] = node
    return node
  }

  private mutating func function(_ name: String, at start: Int) throws -> Int32 {
    guard let operation = Operation.functions[name] else {
      throw problem(
        "unknown function \(quoted(name))" + suggestion(for: name, among: Operation.functions.keys.sorted()),
        at: start)
    }
    var arguments: [Int32] = []
    var lastStart = offset
    if peek() != ")" {
      repeat {
        _ = peek()
        lastStart = offset
        arguments.append(try comparison())
      } while skip(",")
    }
    guard skip(")") else { throw problem("expected a comma or )") }
    guard operation.argumentCount.contains(arguments.count) else {
      let wanted: String = operation.argumentCount.map(String.init).joined(separator: " or ")
      throw problem(
        "\(name) takes \(wanted) argument\(wanted == "1" ? "" : "s"), not \(arguments.count)", at: start)
    }
    if operation == .ago || operation == .soft {
      return try lookBack(operation, arguments, meterAt: lastStart)
    }
    return call(operation == .noise && arguments.count == 3 ? .planeNoise : operation, arguments)
  }

  /// The last argument names a meter, of which only the past is read.
  private mutating func lookBack(_ operation: Operation, _ arguments: [Int32], meterAt place: Int) throws
    -> Int32
  {
    guard let last = arguments.last, case .variable(.meter(let meter)) = nodes[Int(last)].kind else {
      throw problem("\(operation) looks back at a built-in meter, as in \(operation)(0.5, kick)", at: place)
    }
    let seconds = arguments.count > 1 ? arguments[0] : add(.constant(0))
    return call(operation, [seconds, add(.constant(Double(meter.rawValue)))])
  }

  private mutating func call(_ operation: Operation, _ arguments: [Int32]) -> Int32 {
    var positions = SIMD3<Int32>(repeating: -1)
    for (slot, argument) in arguments.enumerated() { positions[slot] = argument }
    return add(.call(operation, positions))
  }

  private mutating func add(_ kind: Formula.Node.Kind) -> Int32 {
    nodes.append(Formula.Node(kind, after: nodes))
    return Int32(nodes.count - 1)
  }

  // MARK: Characters

  private mutating func peek() -> Unicode.Scalar? {
    while offset < text.count, text[offset].isWhitespace { offset += 1 }
    return offset < text.count ? text[offset] : nil
  }

  private mutating func skip(_ character: Unicode.Scalar) -> Bool {
    guard peek() == character else { return false }
    offset += 1
    return true
  }

  private mutating func skip(_ operators: KeyValuePairs<Unicode.Scalar, Operation>) -> Operation? {
    operators.first { skip($0.key) }?.value
  }

  private mutating func take(while belongs: (Unicode.Scalar) -> Bool) -> String {
    let taken = text[offset...].prefix(while: belongs)
    offset += taken.count
    return String(String.UnicodeScalarView(taken))
  }

  /// The message shows the formula around the place, with a caret under it.
  private func problem(_ message: String, at place: Int? = nil) -> Problem {
    let column: Int = place ?? offset
    let start: Int = max(0, column - 40)
    let excerpt: String = text[start...].prefix(76).map { $0.value < 0x20 ? " " : String($0) }.joined()
    return .badInput(
      "column \(column + 1) of \(defining.last.map { "the let " + quoted($0) } ?? "the formula"): \(message)\n  \(excerpt)\n  \("^".padded(toLeft: column - start + 1))"
    )
  }
}

extension Unicode.Scalar {
  fileprivate var isNumber: Bool { ("0"..."9").contains(self) }
  fileprivate var isLetter: Bool { isASCII ? (0x61...0x7A).contains(value | 0x20) : properties.isAlphabetic }
  fileprivate var isInName: Bool { isLetter || isNumber || self == "_" }
  fileprivate var isWhitespace: Bool { isASCII ? value <= 0x20 : properties.isWhitespace }
}
