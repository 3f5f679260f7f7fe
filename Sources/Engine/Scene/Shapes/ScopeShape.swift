import PhaseloopBase

struct ScopeShape: Shape {
  enum Mode: Int, CaseIterable { case time, xy }

  static let mode: Parameter = .choice("mode", Mode.time, "the sound over time, or left against right")
  static let frequency: Parameter = .number(
    "frequency", 1, range: 0.1...1, limits: 0.01...1, variation: 0.5...1, isRatio: true,
    "the share of the last 25 ms that is shown")
  static let idle: Parameter = .number(
    "idle", 0, range: 0...1, "the height of a test signal that is added, moved by the phase")

  let name: String = "scope"
  let summary: String = "The sound's waveform, triggered so that a steady tone stands still."
  let parameters: [Parameter] = [Wave.amplitude, frequency, mode, idle]

  let readsTrace: Bool = true

  /// Part of a figure in the plane is only a broken figure.
  func mayVary(_ parameter: Parameter, _ settings: Settings) -> Bool {
    parameter !== Self.frequency || settings.choice(Self.mode, or: Mode.time) == .time
  }

  func followsPhase(_ isOn: (Parameter) -> Bool) -> Bool { isOn(Self.idle) }

  func draw(stroke: Int, _ values: Values, with pen: inout Pen) {
    let isPlane: Bool = values.settings.choice(Self.mode, or: Mode.time) == .xy
    let amplitude: Double = values[Wave.amplitude]
    let idle: Double = values[Self.idle]
    let phase: Double = values.phase
    let last = Double(Scope.pointCount - 1) * values[Self.frequency]
    let signs = SIMD2(1, Double(pen.sound.trace.polarity))
    for index in 0...Int(last) {
      var sample: SIMD2<Double> = pen.sound.trace.isEmpty ? .zero : SIMD2<Double>(pen.sound.trace[index])
      let angle: Double = tau * Double(index) / Double(Scope.pointCount - 1)
      if isPlane {
        sample =
          (sample + SIMD2(fastSine(3 * angle + phase), fastSine(4 * angle)) * idle)
          * (amplitude * pen.placement.reach)
        pen.add(pen.width / 2 + sample.x, pen.height / 2 - sample.y)
      } else {
        let test: Double =
          0.65 * fastSine(4 * angle) + 0.25 * fastSine(12 * angle - phase) + 0.1
          * fastSine(29 * angle - 2 * phase)
        pen.add(
          Double(index) / Double(Int(last)) * pen.width,
          pen.height / 2 * (1 - amplitude * ((sample * signs).sum() / 2 + test * idle)))
      }
    }
    pen.strokeAndFill(values)
  }
}
