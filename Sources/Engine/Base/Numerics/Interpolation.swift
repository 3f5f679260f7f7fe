#if canImport(Glibc)
  @_exported import Glibc
#else
  @_exported import Darwin
#endif

/// One turn, in radians.
@inlinable package var tau: Double { 2 * Double.pi }

extension Comparable {
  /// The nearest value within `limits`. NaN becomes the lower bound, so the result is safe to convert.
  @inlinable package func clamped(to limits: ClosedRange<Self>) -> Self {
    self > limits.lowerBound ? (self < limits.upperBound ? self : limits.upperBound) : limits.lowerBound
  }
}

/// `start` at 0 and `end` at 1, both exactly.
@inlinable package func mix(_ start: Double, _ end: Double, _ amount: Double) -> Double {
  amount == 1 ? end : start + (end - start) * amount
}

/// Rises from 0 to 1 as `progress` does, starting and stopping gently.
@inlinable package func ease(_ progress: Double) -> Double {
  let x: Double = progress.clamped(to: 0...1)
  return x * x * (3 - 2 * x)
}

/// The remainder that has the sign of `divisor`.
@inlinable package func flooredRemainder(_ value: Double, _ divisor: Double) -> Double {
  let rest: Double = value.truncatingRemainder(dividingBy: divisor)
  return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest
}

package func greatestCommonDivisor(_ first: Int, _ second: Int) -> Int {
  second == 0 ? first : greatestCommonDivisor(second, first % second)
}

extension SIMD where Scalar: FloatingPoint {
  @inlinable package var squaredLength: Scalar { (self * self).sum() }
}

extension ClosedRange where Bound == Double {
  @inlinable package var span: Double { upperBound - lowerBound }

  package func widened(toInclude value: Double) -> ClosedRange<Double> {
    Swift.min(lowerBound, value)...Swift.max(upperBound, value)
  }
}
