import PhaseloopBase

/// One entry of a scene's `layers`.
package struct Layer: Sendable {
  package let name: String?
  package let shape: any Shape
  package var settings: Settings

  package static let frame: Parameter = Parameter(
    "frame", .numbers(count: 4), .numbers([0, 0, 1, 1]), "[x, y, width, height] as fractions of the picture")
  package static let minAspect: Parameter = .number(
    "minAspect", 0, range: 0...4, limits: 0...100, "the frame is never taller than its width divided by this")
  package static let color: Parameter = Parameter(
    "color", .colors, .colors([.white]), "a colour, or a list of up to 16 to run through")
  package static let colorBy: Parameter = .choice(
    "colorBy", ColorAxis.stroke, "what a list of colours runs along")
  package static let colorShift: Parameter = .number(
    "colorShift", 0, range: -1...1, "slides along the colours, and back; repeats every 2")
  package static let alpha: Parameter = .number("alpha", 1, range: 0...1, limits: 0...1, "opacity")
  package static let lineWidth: Parameter = .number(
    "lineWidth", 2, range: 0.5...40, limits: 0...10_000, variation: 0.8...1.4, isRatio: true,
    "in 1/1080 of the picture's shorter side")
  package static let blend: Parameter = .choice("blend", Blend.normal, "how it mixes with what is beneath")
  package static let phase: Parameter = .number(
    "phase", 0, range: 0...40 * .pi, scope: .copy, "an offset to the phase, in radians")
  package static let speed: Parameter = speed(0, range: -20...20)
  package static let copies: Parameter = Parameter(
    "copies", .integer(1...1024), .number(1), "repeats the layer; formulas see `i` and `n`")
  package static let offsetX: Parameter = .number(
    "offsetX", 0, range: -1...1, "moves it right, in frame widths")
  package static let offsetY: Parameter = .number(
    "offsetY", 0, range: -1...1, "moves it down, in frame heights")
  package static let scale: Parameter = .number(
    "scale", 1, range: 0.1...2, limits: -1000...1000, isRatio: true, "size about the frame's centre")
  package static let rotation: Parameter = .number(
    "rotation", 0, range: -180...180, limits: -1e12...1e12, "degrees clockwise")
  static let z: Parameter = .number(
    "z", 0, range: -2...2, "toward the viewer; 1 is half the frame's shorter side")
  static let pitch: Parameter = .number(
    "pitch", 0, range: -90...90, limits: -1e12...1e12, "degrees that its top tips toward the viewer")
  static let yaw: Parameter = .number(
    "yaw", 0, range: -180...180, limits: -1e12...1e12, "degrees that its front turns to the right")
  static let perspective: Parameter = .number(
    "perspective", 1, range: 0...3, limits: 0...100,
    "0 for none; the eye's distance from the frame is 3 divided by this")
  package static let mirror: Parameter = .choice(
    "mirror", Mirror.none, "adds a mirror image: `x` left to right, `y` top to bottom")
  package static let bend: Parameter = .number(
    "bend", 0, range: 0...1, limits: 0...1, "bends the frame's midline; 1 is a ring")
  package static let radius: Parameter = .number(
    "radius", 0.6, range: 0.1...1, limits: 0.001...100, "of the ring; 1 touches the frame")
  package static let fade: Parameter = .number(
    "fade", 0, range: 0...0.5, limits: 0...0.5, "the share of a stroke that fades out at each end")
  package static let fill: Parameter = .choice(
    "fill", Fill.none, "fills to the frame's bottom, to its midline, to the stroke before, or the inside")
  package static let fillColor: Parameter = Parameter(
    "fillColor", .fillColors, nil,
    "the fill's colours, or `background`; by default the stroke's; one colour if turned or bent")
  package static let fillAlpha: Parameter = .number(
    "fillAlpha", 0.3, range: 0...1, limits: 0...1,
    "the fill's opacity, times `alpha` unless it is the background")

  package static let symmetry: Parameter = .number(
    "symmetry", 1, range: 1...12, limits: 1...Double(Placement.mostTurns), grain: .crossFaded,
    "this many turned images about the frame's centre; with `mirror`, a kaleidoscope")
  static let longestEcho: Seconds = 60
  package static let echo: Parameter = Parameter(
    "echo", .fixed(0...longestEcho), .number(0),
    "leaves copies of its own past, which last this many seconds; formulas see `age`")
  package static let echoRate: Parameter = Parameter(
    "echoRate", .fixed(0.01...120), .number(12), "echoes a second")
  package static let echoOrder: Parameter = .choice(
    "echoOrder", EchoOrder.behind, "whether older echoes lie behind newer ones, or in front")
  package static let smoke: Parameter = .number(
    "smoke", 1, range: 0...4, limits: 0...100, "how much of it goes into the scene's `flow`; 0 keeps it out")
  package static let locked: Parameter = .flag(
    "locked", false, "the controls leave it alone, unless it is the chosen layer")

  /// The keys of every layer. A shape may declare one again, with its own default or range.
  package static let commonParameters: [Parameter] = [
    speed, lineWidth, alpha, phase, frame, minAspect, color, colorBy, colorShift, blend, copies, scale,
    rotation, offsetX, offsetY, z, pitch, yaw, perspective, mirror, symmetry, bend, radius, fade, fill,
    fillColor, fillAlpha, echo, echoRate, echoOrder, smoke, locked,
  ]

  static func speed(_ fallback: Double, range: ClosedRange<Double>) -> Parameter {
    .number("speed", fallback, range: range, variation: 0.6...1.5, scope: .copy, "radians of phase a second")
  }

  package static func parameters(of shape: any Shape) -> [Parameter] {
    shape.parameters
      + commonParameters.filter { (common: Parameter) in
        !shape.parameters.contains { $0.identity == common.identity }
      }.map { (common: Parameter) in shape.pointKeys.first { $0.identity == common.identity } ?? common }
  }

  init(reading field: Field, in vocabulary: Vocabulary) throws {
    shape = allShapes[try field.required("shape").choice(among: allShapes.map(\.name), called: "shape")]
    name = try field["name"].map { (field: Field) in
      let name: String = try field.string().trimmed
      guard !name.isEmpty, Double(decimal: name) == nil, !name.contains("."), !name.contains("=") else {
        throw field.problem("a layer's name cannot be empty or a number, or have a dot or = in it")
      }
      return name
    }
    settings = try Settings(
      Self.parameters(of: shape), reading: field, otherKeys: ["name", "shape"], in: vocabulary)
  }

  var json: JSON {
    JSON(members: JSON.members(["name": name.map(JSON.init), "shape": JSON(shape.name)]) + settings.members)
  }

  /// Whether the controls pass it by when all layers are chosen.
  package var isLocked: Bool { shape.isArtwork || saysLocked }

  package var saysLocked: Bool { settings.flag(Self.locked) }

  package var copyCount: Int { Int(settings.number(Self.copies)) }

  var echoLife: Seconds { settings.number(Self.echo) }

  /// The most echoes that each copy has at once.
  var echoCount: Int { Int((echoLife * settings.number(Self.echoRate)).rounded(.up)) }
}

enum ColorAxis: Int, CaseIterable { case stroke, copies, x, y, radius, age, near }

enum EchoOrder: Int, CaseIterable { case behind, front }

enum Fill: Int, CaseIterable { case none, under, center, between, inside }

enum Mirror: Int, CaseIterable {
  case none, x, y, both

  /// The flips of its nth image: one bit for left to right, and the next for top to bottom.
  func flips(ofImage image: Int) -> Int { self == .y ? image << 1 : image }
  var imageCount: Int { 1 << rawValue.nonzeroBitCount }
}
