import PhaseloopBase

/// The values that a file gives to a list of parameters.
package struct Settings: Sendable {
  package private(set) var parameters: [Parameter] = []
  /// Nil where the file says nothing.
  private var given: [Value?] = []
  /// For each parameter that is a number, what it comes from.
  private(set) var drives: [Drive] = []
  /// The positions of those that are formulas.
  private(set) var formulaIndices: [Int] = []
  /// What each comes to with no formula and no offset.
  private(set) var constants: [Double] = []
  private var identities: [UInt64] = []
  /// For each last byte of an identity, a parameter that has it. Tracing looks up dozens for every copy of a layer.
  private var hints: [Int] = Array(repeating: 0, count: 256)

  init(_ parameters: [Parameter]) {
    for parameter in parameters { append(parameter, value: nil) }
    for index in identities.indices.reversed() { hints[Int(identities[index] & 255)] = index }
  }

  /// Reads every member of `object` but those in `otherKeys`, which the caller reads.
  init(_ parameters: [Parameter], reading object: Field, otherKeys: [String], in vocabulary: Vocabulary)
    throws
  {
    self.init(parameters)
    for (key, field) in try object.members() where !otherKeys.contains(where: key.matches) {
      guard let index = index(ofKey: key) else {
        throw field.unknownKey(key, among: parameters.map(\.key) + otherKeys)
      }
      store(try parameters[index].read(field, in: vocabulary), at: index)
    }
    shareWork()
  }

  mutating func append(_ parameter: Parameter, value: Value?) {
    parameters.append(parameter)
    given.append(value)
    drives.append(Drive(parameter, given: value))
    identities.append(parameter.identity)
    constants.append(0)
    self[parameters.count - 1] = value
  }

  private mutating func store(_ value: Value?, at index: Int) {
    given[index] = value
    drives[index] = Drive(parameters[index], given: value)
    constants[index] = drives[index].resting
  }

  private mutating func shareWork() {
    let indices = given.indices.filter { given[$0]?.formula != nil }
    for (index, formula) in zip(indices, Formula.sharingWork(formulas)) {
      store(.formula(formula), at: index)
    }
    formulaIndices = drives.indices.filter { drives[$0].formula != nil }
  }

  @inline(__always) package func index(of parameter: Parameter) -> Int? {
    let hint = hints[Int(parameter.identity & 255)]
    return hint < identities.count && identities[hint] == parameter.identity
      ? hint : identities.firstIndex(of: parameter.identity)
  }

  /// For a parameter that the code knows to be there. No file can make this trap.
  func declaredIndex(of parameter: Parameter) -> Int {
    guard let index = index(of: parameter) else { preconditionFailure("\(parameter.key) is not declared") }
    return index
  }

  /// Dials come last, and win over a key of the same name.
  package func index(ofKey key: String) -> Int? {
    if parameters.last?.dial == nil, let index = parameters.firstIndex(where: { $0.key == key }) {
      return index
    }
    return parameters.lastIndex { $0.key.matches(key) }
  }

  package subscript(index: Int) -> Value? {
    get { given[index] ?? parameters[index].fallback }
    set {
      let changesFormulas = given[index]?.formula != nil || newValue?.formula != nil
      store(newValue, at: index)
      if changesFormulas { shareWork() }
    }
  }

  package subscript(parameter: Parameter) -> Value? {
    get { index(of: parameter).flatMap { self[$0] } }
    set { self[declaredIndex(of: parameter)] = newValue }
  }

  func isGiven(_ parameter: Parameter) -> Bool { index(of: parameter).flatMap { given[$0] } != nil }

  package var formulas: [Formula] { given.compactMap { $0?.formula } }

  /// Without dials, which are written with their declarations.
  var members: [JSON.Member] {
    zip(parameters, given).compactMap { (parameter: Parameter, value: Value?) in
      parameter.dial != nil ? nil : value.map { (parameter.key, parameter.json($0)) }
    }
  }

  // MARK: Values that do not move

  func flag(_ parameter: Parameter) -> Bool {
    if case .flag(true) = self[parameter] { true } else { false }
  }

  func choice<Choice: CaseIterable & RawRepresentable>(_ parameter: Parameter, or fallback: Choice) -> Choice
  where Choice.RawValue: BinaryInteger {
    guard case .option(let index) = self[parameter] else { return fallback }
    return Choice(rawValue: Choice.RawValue(index)) ?? fallback
  }

  func number(_ parameter: Parameter) -> Double { drives[declaredIndex(of: parameter)].constant }

  func colors(_ parameter: Parameter) -> [Color]? {
    if case .colors(let colors) = self[parameter] { colors } else { nil }
  }

  func text(_ parameter: Parameter) -> String {
    if case .text(let text) = self[parameter] { text } else { "" }
  }

  func numbers(_ parameter: Parameter) -> [Double] {
    if case .numbers(let numbers) = self[parameter] { numbers } else { [] }
  }
}
