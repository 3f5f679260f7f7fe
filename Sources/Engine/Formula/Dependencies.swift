/// What a value depends on. The low half is a formula's own moment, and the high half the present, as `now(…)` reads it.
/// Meters all change at once, and so share a bit, however many there are.
struct Dependencies: OptionSet, Hashable, Sendable {
  /// Every step of a program counts as reading this, so a change to it makes all stale.
  static let anything: Dependencies = Dependencies(rawValue: 1 << Variables.Plain.scalarCount)
  static let meters: Dependencies = Dependencies(rawValue: anything.rawValue << 1)
  static let dials: Dependencies = Dependencies(rawValue: anything.rawValue << 2)
  static let bands: Dependencies = Dependencies(rawValue: anything.rawValue << 3)
  static let past: Dependencies = Dependencies(rawValue: anything.rawValue << 4)
  static let ofPoints: Dependencies = [Dependencies(.sample), Dependencies(.near)]

  let rawValue: UInt64

  var present: Dependencies { Dependencies(rawValue: rawValue << 32) }
}

extension Dependencies {
  @inline(__always) init(_ variable: Variable) {
    self = variable.slot.map { Dependencies(rawValue: 1 << $0) } ?? .meters
  }

  /// Beside its arguments.
  init(of kind: Formula.Node.Kind) {
    switch kind {
    case .constant: self = []
    case .function: self = [Dependencies(.sample), Dependencies(.t)]
    case .variable(let variable): self.init(variable)
    case .dial: self = .dials
    case .call(.band, _): self = .bands
    case .call(.ago, _), .call(.soft, _): self = [.past, Dependencies(.beats), Dependencies(.bpm)]
    case .call(let operation, _): self = operation.hiddenInput.map(Self.init) ?? []
    }
  }
}
