import PhaseloopBase

/// sin(x) within 1e-9 for |x| up to a million. It has no branch or call, so a loop over it vectorises.
@inline(__always) package func fastSine(_ x: Double) -> Double {
  // Adding 1.5·2⁵² rounds to a whole number, and leaves that number's parity in the lowest bit.
  let shifted: Double = x * (1 / Double.pi) + 0x1.8p52
  let r: Double = x - (shifted - 0x1.8p52) * Double.pi
  let square: Double = r * r
  var series: Double = 1.0 / 6_227_020_800
  series = series * square - 1.0 / 39_916_800
  series = series * square + 1.0 / 362_880
  series = series * square - 1.0 / 5_040
  series = series * square + 1.0 / 120
  series = series * square - 1.0 / 6
  let value: Double = r + r * square * series
  return Double(bitPattern: value.bitPattern ^ (shifted.bitPattern &<< 63))
}

/// The same within 3e-5, for |x| up to two hundred.
@inline(__always) func fastSine(_ x: Float) -> Float {
  let shifted: Float = x * (1 / Float.pi) + 0x1.8p23
  let r: Float = x - (shifted - 0x1.8p23) * Float(Double.pi)
  let square: Float = r * r
  var series: Float = 1.0 / 362_880
  series = series * square - 1.0 / 5_040
  series = series * square + 1.0 / 120
  series = series * square - 1.0 / 6
  let value: Float = r + r * square * series
  return Float(bitPattern: value.bitPattern ^ (shifted.bitPattern &<< 31))
}

@inline(__always) package func fastCosine(_ x: Double) -> Double {
  fastSine(x + Double.pi / 2)
}

/// The sine and cosine of evenly spaced angles, for four multiplications a step.
package struct Rotor {
  package var cosine: Double
  package var sine: Double
  let stepCosine: Double
  let stepSine: Double

  package init(angle: Double, step: Double) {
    cosine = cos(angle)
    sine = sin(angle)
    stepCosine = cos(step)
    stepSine = sin(step)
  }

  package mutating func advance() {
    (cosine, sine) = (cosine * stepCosine - sine * stepSine, sine * stepCosine + cosine * stepSine)
  }
}
