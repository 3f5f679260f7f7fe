import PhaseloopBase

/// All that a formula may come to over a stretch of samples. Both ends are NaN where it has no value at all.
struct Bounds {
  let low: Double
  let high: Double

  init(_ first: Double, _ second: Double) {
    low = second < first ? second : first
    high = second < first ? first : second
  }

  init(only value: Double) { self.init(value, value) }

  var isPoint: Bool { low == high }
  var isEmpty: Bool { low.isNaN }
  var holdsZero: Bool { low <= 0 && high >= 0 }
  var magnitude: Bounds { holdsZero ? Bounds(0, max(-low, high)) : Bounds(abs(low), abs(high)) }

  /// For a function that only rises or only falls.
  func map(_ function: (Double) -> Double) -> Bounds { Bounds(function(low), function(high)) }

  /// For one that does so in each argument, whatever the other is.
  func combined(with other: Bounds, _ function: (Double, Double) -> Double) -> Bounds {
    let first = map { function($0, other.low) }
    let second = map { function($0, other.high) }
    return Bounds(min(first.low, second.low), max(first.high, second.high))
  }

  func clamped(to limits: ClosedRange<Double>) -> Bounds { map { $0.clamped(to: limits) } }

  /// Of the sine of these angles. It is a little wide, so that it also holds for `fastSine`.
  var sine: Bounds {
    func passes(_ angle: Double) -> Bool { ((low - angle) / tau).rounded(.up) <= (high - angle) / tau }
    let ends = map(sin)
    return Bounds(passes(-.pi / 2) ? -1 : ends.low - 1e-8, passes(.pi / 2) ? 1 : ends.high + 1e-8).clamped(
      to: -1...1)
  }

  /// For a function within `limits` that is never steeper than `slope`.
  func following(slope: Double, within limits: ClosedRange<Double>, _ function: (Double) -> Double) -> Bounds
  {
    let middle = function((low + high) / 2)
    let reach = slope * (high - low) / 2
    return Bounds(middle - reach, middle + reach).clamped(to: limits)
  }
}
