import PhaseloopBase
import PhaseloopEngine

/// A parameter as a slider shows it.
package struct Reading {
  package let id: ParameterID
  package let parameter: Parameter
  package let motion: Parameter.Motion
  /// The parameter's range, widened to take in the file's own value.
  package let range: ClosedRange<Double>
  package let value: Double
  package let isFormula: Bool
  /// The value at an offset of zero.
  private let origin: Double
  /// What the sticks multiply it by.
  private let factor: Double
  private let namedPalette: Double

  package init?(_ id: ParameterID, on stage: Stage) {
    guard let parameter = stage.scene.parameter(of: id), let motion = parameter.motion else { return nil }
    let id = id.plain
    self.id = id
    self.parameter = parameter
    self.motion = motion
    let base: Double = stage.baseValue(of: id)
    let sum: Double = base + stage.offset(of: id)
    let laps = Scene.cycle(ofKey: id.key).map { (sum / $0).rounded(.down) * $0 } ?? 0
    namedPalette =
      parameter === Scene.palette ? stage.baseValue(of: .namedPalette) + stage.offset(of: .namedPalette) : 0
    factor = exp2(stage.offset(of: id.ratio).clamped(to: -60...60))
    value = (sum - laps) * factor
    origin = base - laps
    range = motion.range.widened(toInclude: base)
    isFormula = stage.scene.place(of: id)?.value?.formula != nil
  }

  func offset(for value: Double) -> Double { value / factor - origin }

  /// Where the value lies in the range, 0...1.
  package var share: Double { ((value - range.lowerBound) / range.span).clamped(to: 0...1) }

  package var text: String {
    if parameter === Scene.palette { return Scene.nameOfPalette(number: value, name: namedPalette) ?? "own" }
    return value.clamped(to: motion.limits).fixed(
      motion.grain != .continuous ? 0 : range.span < 0.2 ? 3 : range.span > 50 ? 1 : 2)
  }
}

extension ParameterID {
  static let palette: ParameterID = ParameterID(layer: nil, key: Scene.palette.key)
  static let namedPalette: ParameterID = ParameterID(layer: nil, key: Scene.namedPalette.key)
}
