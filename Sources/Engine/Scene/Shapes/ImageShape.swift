import PhaseloopBase

struct ImageShape: Shape {
  enum Fit: Int, CaseIterable { case contain, cover, square }

  static let file: Parameter = Parameter(
    "file", .file, .text(""), "a picture or a sound file with a cover, relative to the scene's; or `{cover}`")
  static let fit: Parameter = .choice(
    "fit", Fit.contain, "all of it inside the frame, cropped to fill the frame, or cropped to a square")
  static let align: Parameter = .choice(
    "align", TextShape.Alignment.center, "where in the frame a narrower picture lies")
  static let shadow: Parameter = .number(
    "shadow", 0, range: 0...1, limits: 0...1, "the opacity of a soft edge behind it, dark for a light picture"
  )
  static let lit: Parameter = .flag("lit", false, "lets it glow and leave trails")

  let name: String = "image"
  let summary: String = "A logo or a cover. `color` tints it."
  let parameters: [Parameter] = [file, fit, align, shadow, lit]
  let isArtwork: Bool = true
  var stickY: Parameter { Layer.scale }

  func draw(stroke: Int, _ values: Values, with pen: inout Pen) {
    let path: String = values.settings.text(Self.file)
    let fit: Fit = values.settings.choice(Self.fit, or: Fit.contain)
    let box: SIMD2<Double> =
      fit == .square ? SIMD2(repeating: 2 * pen.placement.reach) : SIMD2(pen.width, pen.height)
    // The bitmap's size follows the scale only in octaves, so a pulsing picture is not decoded each frame.
    let detail: Double = min(
      exp2(log2(abs(pen.placement.scale)).rounded()), 1, Double(PixelSize.longestSide) / 2 / box.max())
    guard !path.isEmpty, box.min() * detail >= 1 else { return }
    let size = PixelSize(nearest: box * detail)
    guard let bitmap = pen.sleeve?.image(at: path, size: size, covering: fit != .contain) else { return }
    let zoom = bitmap.zoom(to: size, covering: fit != .contain) * abs(pen.placement.scale) / detail
    let side = Double(values.settings.choice(Self.align, or: TextShape.Alignment.center).rawValue - 1)
    let spare = pen.width - Double(bitmap.size.width) * zoom / abs(pen.placement.scale)
    let middle = SIMD2(pen.width + side * spare, pen.height) / 2
    if values[Self.shadow] > 0 {
      let (ink, shadow) = (pen.ink, bitmap.shadow)
      pen.ink = Pen.Ink(alpha: ink.alpha * values[Self.shadow], color: shadow.color)
      pen.draw(shadow.bitmap, at: middle, zoom: zoom * shadow.zoom, isDrifting: values.isDrifting)
      pen.ink = ink
    }
    pen.draw(bitmap, at: middle, zoom: zoom, isDrifting: values.isDrifting)
  }
}
