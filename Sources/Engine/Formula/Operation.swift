import PhaseloopBase

/// An operator or function of the formula language.
enum Operation: CaseIterable, Comparable, Sendable {
  case add, subtract, multiply, divide, remainder, negate
  case less, atMost, greater, atLeast, equal, unequal
  /// `noise` with three arguments.
  case planeNoise
  case sin, cos, tan, asin, acos, atan, atan2, sinh, cosh, tanh, asinh, acosh, atanh
  case exp, log, log2, log10, pow, sqrt, cbrt, hypot
  case abs, sign, floor, ceil, round, fract, min, max, clamp, mix, step, smoothstep, `if`
  case lfo, saw, noise, terrain, random, pulse, band
  case swirlX, swirlY
  /// The second argument is a meter's position.
  case ago, soft
  /// Whatever evaluates it gives its argument the present variables.
  case now

  static let functions: [String: Operation] = Dictionary(
    uniqueKeysWithValues: allCases.drop { $0 != .sin }.map { ("\($0)".lowercased(), $0) } + [
      ("ln", .log), ("mod", .remainder),
    ])

  var argumentCount: ClosedRange<Int> {
    switch self {
    case .add, .subtract, .multiply, .divide, .remainder, .atan2, .pow, .hypot, .min, .max, .step, .ago: 2...2
    case .less, .atMost, .greater, .atLeast, .equal, .unequal: 2...2
    case .clamp, .mix, .smoothstep, .if, .planeNoise, .swirlX, .swirlY: 3...3
    case .lfo, .saw, .pulse, .soft: 1...2
    case .noise: 1...3
    default: 1...1
    }
  }

  /// As so many plain operations.
  var cost: Int { [.planeNoise, .swirlX, .swirlY].contains(self) ? PlaneNoise.cost : 1 }

  /// Whether its value only ever changes in jumps.
  var isStepped: Bool {
    (Self.less...Self.unequal).contains(self)
      || [.sign, .floor, .ceil, .round, .step, .random].contains(self)
  }

  /// What it reads beside its arguments.
  var hiddenInput: Variable? {
    switch self {
    case .lfo, .saw, .noise, .planeNoise, .swirlX, .swirlY: .t
    case .pulse, .ago, .soft: .beats
    case .band: .meter(.level)
    default: nil
    }
  }

  /// Arguments that were left out are 0.
  @inline(__always) func apply(_ a: Double, _ b: Double, _ c: Double, _ variables: borrowing Variables)
    -> Double
  {
    switch self {
    case .lfo: PhaseloopBase.sin(tau * (variables.cycles(of: a).count + b))
    case .saw: flooredRemainder(variables.cycles(of: a).count + b, 1)
    case .noise: Noise(period: a, variables).value(at: b)
    case .pulse: variables.pulse(every: a, shift: b)
    case .band: variables.band(at: a)
    case .ago, .soft: MeterReader(Meter(position: b), isSoft: self == .soft, variables).value(secondsAgo: a)
    case .planeNoise, .swirlX, .swirlY: PlaneNoise(period: a, variables).value(self, x: b, y: c)
    default: apply(a, b, c)
    }
  }

  /// For one that has no `hiddenInput`.
  @inline(__always) func apply(_ a: Double, _ b: Double, _ c: Double) -> Double {
    switch self {
    case .add: a + b
    case .subtract: a - b
    case .multiply: a * b
    case .divide: a / b
    case .remainder: flooredRemainder(a, b)
    case .negate: -a
    case .less: a < b ? 1 : 0
    case .atMost: a <= b ? 1 : 0
    case .greater: a > b ? 1 : 0
    case .atLeast: a >= b ? 1 : 0
    case .equal: a == b ? 1 : 0
    case .unequal: a != b ? 1 : 0
    case .if: a.isNaN ? a : a != 0 ? b : c
    case .sin: PhaseloopBase.sin(a)
    case .cos: PhaseloopBase.cos(a)
    case .tan: PhaseloopBase.tan(a)
    case .asin: PhaseloopBase.asin(a)
    case .acos: PhaseloopBase.acos(a)
    case .atan: PhaseloopBase.atan(a)
    case .atan2: PhaseloopBase.atan2(a, b)
    case .sinh: PhaseloopBase.sinh(a)
    case .cosh: PhaseloopBase.cosh(a)
    case .tanh: PhaseloopBase.tanh(a)
    case .asinh: PhaseloopBase.asinh(a)
    case .acosh: PhaseloopBase.acosh(a)
    case .atanh: PhaseloopBase.atanh(a)
    case .cbrt: PhaseloopBase.cbrt(a)
    case .exp: PhaseloopBase.exp(a)
    case .log: PhaseloopBase.log(a)
    case .log2: PhaseloopBase.log2(a)
    case .log10: PhaseloopBase.log10(a)
    case .pow: b == 2 ? a * a : b == 4 ? (a * a) * (a * a) : PhaseloopBase.pow(a, b)
    case .sqrt: a.squareRoot()
    case .hypot: PhaseloopBase.hypot(a, b)
    case .abs: a.magnitude
    case .sign: a > 0 ? 1 : a < 0 ? -1 : a
    case .floor: a.rounded(.down)
    case .ceil: a.rounded(.up)
    case .round: a.rounded()
    case .fract: a - a.rounded(.down)
    case .min: b < a ? b : a
    case .max: b > a ? b : a
    case .clamp: a < b ? b : a > c ? c : a
    case .mix: PhaseloopBase.mix(a, b, c)
    case .step: b < a ? 0 : 1
    case .smoothstep: ease((c - a) / (b - a))
    case .terrain: Noise(period: 1, Variables()).value(at: a)
    case .random: Noise.random(seed: a)
    case .now: a
    case .lfo, .saw, .noise, .pulse, .band, .planeNoise, .swirlX, .swirlY, .ago, .soft: .nan
    }
  }
}

extension Meter {
  @inline(__always) init(position: Double) { self = Meter(rawValue: Int(position)) ?? .level }
}
