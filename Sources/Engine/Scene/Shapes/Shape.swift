import PhaseloopBase

/// Every shape that a layer can have. A new shape is one new file, and one more entry here.
package let allShapes: [any Shape] = [
  PlotShape(), TaperedShape(), SiriShape(), RouletteShape(), FormulaShape(), RibbonsShape(),
  HarmonographShape(), ScopeShape(), SpectrumShape(), TextShape(), ImageShape(),
]

package protocol Shape: Sendable {
  var name: String { get }
  /// A sentence for the manual.
  var summary: String { get }
  /// Its own keys, and the common ones that it gives another default or range.
  var parameters: [Parameter] { get }
  /// What the left stick drives, up and down and sideways.
  var stickY: Parameter { get }
  var stickX: Parameter { get }
  /// Text and pictures, which the sticks leave alone. Palettes leave pictures alone, and keep text readable.
  var isArtwork: Bool { get }
  var isText: Bool { get }

  /// The common keys that never change its picture. A file may still have them.
  var ignoredKeys: [Parameter] { get }
  /// The common keys that it works out for each of its points.
  var pointKeys: [Parameter] { get }
  /// Whether it draws the sound's waveform, which its echoes must then keep.
  var readsTrace: Bool { get }

  /// Whether its other keys, as they are set, leave this one without effect.
  func overrules(_ parameter: Parameter, _ settings: Settings) -> Bool
  func validate(_ settings: Settings) throws
  /// About how many points it draws in a frame that is `frameWidth` units wide.
  func pointCount(_ values: Values, frameWidth: Double) -> Double
  /// Whether the phase moves it, where none of its formulas reads that. `isOn` says whether a key is not 0.
  func followsPhase(_ isOn: (Parameter) -> Bool) -> Bool
  /// The gain in phase after which its picture repeats.
  func period(_ values: Values) -> Double
  /// The key for its hue when the layer has no colour. Without one, it is white.
  var hueKey: Parameter? { get }
  func strokeCount(_ values: Values) -> Int
  /// The ink starts as the layer's, with no colour of its own.
  func style(_ ink: inout Pen.Ink, ofStroke stroke: Int, _ values: Values)
  func draw(stroke: Int, _ values: Values, with pen: inout Pen)
  /// Whether a mutation may scale a parameter that declares a variation.
  func mayVary(_ parameter: Parameter, _ settings: Settings) -> Bool
  /// New values for parameters that cannot simply be scaled.
  func mutation(of current: (Parameter) -> Double, using random: inout SeededRandom) -> [(Parameter, Double)]
}

extension Shape {
  var stickY: Parameter { Wave.amplitude }
  var stickX: Parameter { isArtwork ? Layer.offsetX : Wave.frequency }
  var isArtwork: Bool { false }
  var isText: Bool { false }
  var ignoredKeys: [Parameter] {
    guard isArtwork else { return [] }
    return [Layer.lineWidth, Layer.fade, Layer.fill, Layer.fillColor, Layer.fillAlpha, Layer.z] + Camera.keys
  }

  var pointKeys: [Parameter] { [] }
  var readsTrace: Bool { false }
  var hueKey: Parameter? { nil }

  package func ignores(_ parameter: Parameter) -> Bool {
    ignoredKeys.contains { $0.identity == parameter.identity }
  }
  func overrules(_ parameter: Parameter, _ settings: Settings) -> Bool { false }

  func validate(_ settings: Settings) throws {}
  func mayVary(_ parameter: Parameter, _ settings: Settings) -> Bool { true }
  func pointCount(_ values: Values, frameWidth: Double) -> Double { 1000 }
  func followsPhase(_ isOn: (Parameter) -> Bool) -> Bool { !isArtwork }
  func period(_ values: Values) -> Double { tau }
  func color(_ values: Values) -> Color { hueKey.map { Color(hue: values[$0]) } ?? .white }
  func strokeCount(_ values: Values) -> Int { 1 }
  func style(_ ink: inout Pen.Ink, ofStroke stroke: Int, _ values: Values) {}
  func mutation(of current: (Parameter) -> Double, using random: inout SeededRandom) -> [(Parameter, Double)]
  { [] }
}

/// The keys that most waves share.
enum Wave {
  static let amplitude: Parameter = amplitude(upTo: 2)
  static let frequency: Parameter = frequency(1, range: 0.25...4, "stretches the curve's variable")
  static let steps: Parameter = Parameter(
    "steps", .integer(1...DrawList.mostVertices), .number(300), "the number of samples")
  static let range: Parameter = Parameter(
    "range", .numbers(count: 2), .numbers([-tau, tau]),
    "the first and last value of `x`, which is also called `u`")

  static func amplitude(upTo most: Double) -> Parameter {
    .number(
      "amplitude", 1, range: 0...most, variation: 0.75...1.1, isRatio: true, "the height; 1 fills the frame")
  }

  static func frequency(
    _ fallback: Double, range: ClosedRange<Double>, step: Double? = nil,
    variation: ClosedRange<Double> = 0.6...1.7, _ help: String
  ) -> Parameter {
    .number("frequency", fallback, range: range, step: step, variation: variation, isRatio: true, help)
  }
}
