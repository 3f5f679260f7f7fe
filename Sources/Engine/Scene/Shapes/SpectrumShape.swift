import PhaseloopBase

struct SpectrumShape: Shape {
  enum Mode: Int, CaseIterable { case line, bars, ring }

  static let mode: Parameter = .choice("mode", Mode.line, "a line, bars, or bars around a ring of `radius`")
  static let bands: Parameter = .number(
    "bands", 64, range: 8...160, limits: 2...1024, grain: .crossFaded, "how many bars, or points of the line")
  static let symmetric: Parameter = .flag(
    "symmetric", false, "puts the bass in the middle and the treble at both ends")
  static let centered: Parameter = .flag("centered", false, "grows bars both ways from the midline")
  static let idle: Parameter = .number(
    "idle", 0, range: 0...1, "the height of a slow swell that is added, moved by the phase")

  let name: String = "spectrum"
  let summary: String = "The sound's bands, log-spaced from 50 Hz to 10 kHz."
  let parameters: [Parameter] = [
    Wave.amplitude, bands, mode, symmetric, centered, idle, Layer.lineWidth.defaulting(to: .number(6)),
  ]
  var stickX: Parameter { Self.bands }

  func overrules(_ parameter: Parameter, _ settings: Settings) -> Bool {
    let mode = settings.choice(Self.mode, or: Mode.line)
    return parameter === Layer.fillAlpha && mode != .line || parameter === Layer.bend && mode == .ring
  }

  func pointCount(_ values: Values, frameWidth: Double) -> Double { 6 * values[Self.bands] }

  func followsPhase(_ isOn: (Parameter) -> Bool) -> Bool { isOn(Self.idle) }

  func draw(stroke: Int, _ values: Values, with pen: inout Pen) {
    let mode: Mode = values.settings.choice(Self.mode, or: Mode.line)
    let count = Int(values[Self.bands])
    let isSymmetric: Bool = values.settings.flag(Self.symmetric)
    let isCentered: Bool = values.settings.flag(Self.centered)
    let amplitude: Double = values[Wave.amplitude]
    let idle: Double = values[Self.idle]
    let bands: SIMD64<Float> = pen.sound.bands
    func level(_ bar: Int) -> Double {
      let along: Double = (Double(bar.clamped(to: 0...count - 1)) + 0.5) / Double(count)
      let position: Double = isSymmetric ? abs(2 * along - 1) : along
      let swell: Double =
        0.5 + 0.3 * fastSine(11 * position - values.phase) + 0.2 * fastSine(27 * position + 2 * values.phase)
      return amplitude
        * (Self.level(of: bands, at: position, width: (isSymmetric ? 2 : 1) / Double(count)) + idle * swell
          * (1 - 0.5 * position))
    }
    if mode == .ring { pen.placement.bend = 1 }
    let base: Double = mode == .ring || isCentered ? pen.height / 2 : pen.height
    guard mode == .line else {
      for bar in 0..<count {
        let x: Double = (Double(bar) + 0.5) / Double(count) * pen.width
        let height: Double = level(bar) * base
        pen.add(x, isCentered ? base + height : base)
        pen.add(x, base - height)
        pen.lift()
      }
      return pen.stroke()
    }
    // A quadratic B-spline rounds the line without overshooting.
    var (before, here, after) = (0.0, level(0), level(0))
    for bar in 0..<count {
      (before, here, after) = (here, after, level(bar + 1))
      for piece in 0..<(bar == count - 1 ? 7 : 6) {
        let share = Double(piece) / 6
        let value: Double = mix(
          mix((before + here) / 2, here, share), mix(here, (here + after) / 2, share), share)
        pen.add((Double(bar) + share) / Double(count) * pen.width, base * (1 - value))
      }
    }
    pen.strokeAndFill(values)
  }

  /// A bar wider than a band takes the highest band in it; a narrower one lies between two.
  private static func level(of bands: SIMD64<Float>, at position: Double, width: Double) -> Double {
    let count = Double(SoundFrame.bandCount)
    func band(_ index: Int) -> Double { Double(bands[index.clamped(to: 0...SoundFrame.bandCount - 1)]) }
    guard width * count > 1 else {
      let centre: Double = max(0, position * count - 0.5)
      return mix(band(Int(centre)), band(Int(centre) + 1), centre - Double(Int(centre)))
    }
    return (Int((position - width / 2) * count + 0.5)..<Int((position + width / 2) * count + 0.5)).reduce(0) {
      max($0, band($1))
    }
  }
}
