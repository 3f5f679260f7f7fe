import Diagnostics
import Drawing
import Formula
import JSON
import Numerics

/// The values that a file gives to a list of parameters.
package struct Settings: Sendable {
  package let parameters: [Parameter]
  /// Nil where the file says nothing.
  private(set) var given: [Value?]
  private let identities: [UInt64]

  init(_ parameters: [Parameter]) {
    self.parameters = parameters
    given = Array(repeating: nil, count: parameters.count)
    identities = parameters.map(\.identity)
  }

  /// Reads every member of `object` but those in `otherKeys`, which the caller reads.
  init(_ parameters: [Parameter], reading object: Field, otherKeys: [String], folder: String) throws {
    self.init(parameters)
    for (key, field) in try object.members() where !otherKeys.contains(where: key.matches) {
      guard let index = index(ofKey: key) else {
        throw field.unknownKey(key, among: parameters.map(\.key) + otherKeys)
      }
      given[index] = try parameters[index].read(field, folder: folder)
    }
  }

  package func index(of parameter: Parameter) -> Int? { identities.firstIndex(of: parameter.identity) }

  package func index(ofKey key: String) -> Int? {
    parameters.firstIndex { $0.key == key } ?? parameters.firstIndex { $0.key.matches(key) }
  }

  package subscript(index: Int) -> Value? {
    get { given[index] ?? parameters[index].fallback }
    set { given[index] = newValue }
  }

  package subscript(parameter: Parameter) -> Value? { index(of: parameter).flatMap { self[$0] } }

  package func isGiven(_ index: Int) -> Bool { given[index] != nil }

  package var formulas: [Formula] { given.compactMap { $0?.formula } }

  var members: [JSON.Member] {
    zip(parameters, given).compactMap { (parameter: Parameter, value: Value?) in
      value.map { JSON.Member(parameter.key, parameter.json($0)) }
    }
  }

  /// A number's value with an offset from the controls, within its limits. A formula that has no value
  /// gives the default.
  func number(at index: Int, offset: Double, _ variables: borrowing Variables) -> Double {
    var base: Double = .nan
    switch given[index] {
    case .number(let number): base = number
    case .formula(let formula): base = formula.value(copy variables)
    default: break
    }
    let parameter: Parameter = parameters[index]
    if base.isNaN, case .number(let fallback) = parameter.fallback { base = fallback }
    guard offset != 0 || given[index]?.formula != nil, case .number(let motion) = parameter.kind else {
      return base
    }
    return (base + offset).clamped(to: motion.limits)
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

  func integer(_ parameter: Parameter) -> Int {
    if case .number(let number) = self[parameter] { Int(number) } else { 0 }
  }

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
