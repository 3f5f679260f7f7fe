import PhaseloopBase

struct ImageShape: Shape {
  enum Fit: Int, CaseIterable { case contain, cover, square }

  static let file: Parameter = Parameter(
    "file", .file, .text(""), "a picture or a sound file with a cover, relative to the scene's; or `{cover}`")
  static let fit: Parameter = .choice(
    "fit", Fit.contain, "all of it inside the frame, cropped to fill the frame, or cropped to a square")
  static let lit: Parameter = Parameter("lit", .flag, .flag(false), "lets it glow and leave trails")

  let name: String = "image"
  let summary: String = "A logo or a cover. `color` tints it."
  let parameters: [Parameter] = [file, fit, lit]
  let isArtwork: Bool = true
  var stickY: Parameter { Layer.scale }
  var stickX: Parameter { Layer.offsetX }

  func draw(stroke: Int, _ values: Values, with pen: inout Pen) {
    let path: String = values.settings.text(Self.file)
    let fit: Fit = values.settings.choice(Self.fit, or: Fit.contain)
    let box: SIMD2<Double> =
      fit == .square ? SIMD2(repeating: 2 * pen.placement.reach) : SIMD2(pen.width, pen.height)
    // The bitmap's size follows the scale only in octaves, so a pulsing picture is not decoded each frame.
    let detail: Double = min(
      exp2(log2(abs(pen.placement.scale)).rounded()), 1, Double(PixelSize.longestSide) / 2 / box.max())
    guard !path.isEmpty, box.min() * detail >= 1 else { return }
    let size = PixelSize(
      width: Int((box.x * detail).rounded()), height: Int((box.y * detail).rounded()))
    guard let bitmap = pen.artwork?.image(at: path, size: size, covering: fit != .contain) else { return }
    let zoom = bitmap.zoom(to: size, covering: fit != .contain) * abs(pen.placement.scale) / detail
    pen.draw(bitmap, at: SIMD2(pen.width, pen.height) / 2, zoom: zoom, isDrifting: values.isDrifting)
  }
}
