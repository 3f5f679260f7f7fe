extension Formula {
  /// Whether it may divide by something that comes near to zero, which magnifies what was rounded before.
  var magnifiesRounding: Bool {
    nodes.contains {
      guard case .call(let operation, let arguments) = $0.kind else { return false }
      return operation == .divide && nodes[Int(arguments.y)].reads(.sample)
        || operation == .pow && $0.mayBreak && nodes[Int(arguments.y)].constant ?? 0 <= 0
    }
  }

  /// About how far rounding may have moved the value.
  func roundingError(_ variables: borrowing Variables) -> Double {
    estimate(Int32(nodes.count - 1), variables).error
  }

  /// Whether some of the samples have no value because an odd root of a negative number, such as (-8)^(1/3), is asked for.
  func takesOddRootOfNegative(at samples: [Double], _ variables: Variables) -> Bool {
    nodes.contains {
      guard case .call(.pow, let arguments) = $0.kind, !nodes[Int(arguments.y)].reads(.sample) else {
        return false
      }
      let exponent = value(of: arguments.y, variables)
      func isWhole(_ number: Double) -> Bool { abs(number - number.rounded()) < 1e-9 }
      guard !isWhole(exponent), stride(from: 3.0, to: 16, by: 2).contains(where: { isWhole(exponent * $0) })
      else { return false }
      var variables = variables
      return samples.contains {
        variables[.sample] = $0
        return value(of: arguments.x, variables) < 0
      }
    }
  }

  /// Each argument is nudged by its own error, to see what that does to the result.
  private func estimate(_ index: Int32, _ variables: borrowing Variables) -> (value: Double, error: Double) {
    guard index >= 0 else { return (0, 0) }
    guard case .call(let operation, let arguments) = nodes[Int(index)].kind, nodes[Int(index)].reads(.sample),
      operation != .now
    else { return (value(of: index, variables), 0) }
    var values = SIMD3<Double>.zero
    var errors = SIMD3<Double>.zero
    for place in 0..<3 { (values[place], errors[place]) = estimate(arguments[place], variables) }
    let result = operation.apply(values.x, values.y, values.z, variables)
    var error = result.ulp
    for place in 0..<3 {
      var nudged = values
      nudged[place] += errors[place]
      guard nudged[place] != values[place] else { continue }
      let change = abs(operation.apply(nudged.x, nudged.y, nudged.z, variables) - result)
      if !change.isNaN { error += change }
    }
    return (result, error)
  }
}
