import PhaseloopBase

/// What counts as flashing, and how it is calmed. The limits are those of WCAG 2.2's criterion 2.3.1, and each margin errs
/// on the safe side of one. The GPU's shaders are given these same numbers.
package enum FlashRule {
  /// What it takes for a change to be a swing. Two swings in opposite directions are a flash.
  package struct Threshold: Sendable {
    /// A swing in brightness is this much of full luminance, and its darker side is below `ceiling`.
    package let contrast: Float
    package let ceiling: Float
    /// A red one goes to or from a colour with this share of red, and crosses `distance` of the CIE 1976 diagram.
    package let redness: Float
    package let distance: Float
  }

  package static let limit: Threshold = Threshold(contrast: 0.1, ceiling: 0.8, redness: 0.8, distance: 0.2)
  package static let margin: Threshold = Threshold(
    contrast: 0.085, ceiling: 0.82, redness: 0.75, distance: 0.18)

  /// Seven swings within this many milliseconds are too many. It is a second, less what rounding could add.
  package static let second: Int32 = 999
  /// The same where the seventh has only reached the margin, which a smooth flash does early.
  package static let shortSecond: Int32 = 900

  /// The side of the square that fills 10° of the view, as a share of the picture's shorter side.
  package static let square: Double = 416 / 1080
  /// The share of any such square that may flash. The limit is a quarter.
  package static let area: Double = 0.2
  /// A regular pattern is excused if this many of its stripes fit in the shorter side. That is 0.075°; the limit is 0.1°.
  package static let finestStripes: Int = 400
  /// A pixel with no channel at this level has no hue that could be seen.
  package static let darkest: Int = 8
  /// A spot flashes together with others if this many of the 24 around it swung in the same frames.
  package static let company: Int = 3
  /// It also does if its block flashes. A block swings when this share of its spots does so, on balance.
  package static let blockSwing: Float = 0.25

  /// A picture that would flash is tried with these parts of its share. The last is always safe.
  package static let retreats: SIMD3<Float> = [1, 0.25, 0]
  /// The exposure starts at the shortest, and grows by `growth` seconds a second for as long as it is not enough.
  package static let exposures: ClosedRange<Seconds> = 0.04...1.5
  package static let growth: Double = 3
  /// When the scene has not flashed for `stay`, the exposure falls to 1/e in each `release`, and ends at the `briefest`.
  package static let stay: Seconds = 0.25
  package static let release: Seconds = 0.15
  package static let briefest: Seconds = 0.01

  /// The longest that calming can outlast a picture's last change.
  package static var aftermath: Seconds { 1 + stay + release * log(exposures.upperBound / briefest) }

  /// The milliseconds that swings are stamped with. They wrap, since a wallpaper may run for months.
  package static func moment(at time: Seconds) -> Int32 {
    Int32(truncatingIfNeeded: Int((time * 1000).rounded()))
  }
}
