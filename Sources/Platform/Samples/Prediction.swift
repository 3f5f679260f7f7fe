import PhaseloopBase

extension [SIMD2<Float>] {
  /// How the sound would go on, by linear prediction.
  func continuation(count: Int) -> [SIMD2<Float>] {
    let channels = [0, 1].map { (channel: Int) in map { Double($0[channel]) }.continuation(count: count) }
    return zip(channels[0], channels[1]).map { SIMD2(Float($0), Float($1)) }
  }
}

extension [Double] {
  fileprivate func continuation(count: Int) -> [Double] {
    let weights = predictor(order: Swift.min(32, self.count / 4))
    var values = self
    for _ in 0..<count {
      let next = -zip(weights, values.reversed()).reduce(0) { $0 + $1.0 * $1.1 }
      values.append(next.clamped(to: -8...8))
    }
    return values.suffix(count)
  }

  /// By Burg's method, whose predictions never grow. The first weight is for the newest value.
  private func predictor(order: Int) -> [Double] {
    var (forward, backward, weights) = (self, self, [Double]())
    for _ in 0..<order {
      let errors = [(Double, Double)](zip(forward.dropFirst(), backward))
      let power = errors.reduce(1e-12) { (sum: Double, pair) in sum + pair.0 * pair.0 + pair.1 * pair.1 }
      let reflection = -2 * errors.reduce(0) { (sum: Double, pair) in sum + pair.0 * pair.1 } / power
      weights = zip(weights, weights.reversed()).map { $0 + reflection * $1 } + [reflection]
      forward = errors.map { $0 + reflection * $1 }
      backward = errors.map { $1 + reflection * $0 }
    }
    return weights
  }
}
