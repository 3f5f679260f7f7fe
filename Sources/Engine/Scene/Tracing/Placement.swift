import PhaseloopBase

/// Takes a point from a layer's frame to the picture: bent, mirrored, scaled, turned and moved, in that order.
struct Placement {
  /// The frame, in pixels.
  var width: Double = 0
  var height: Double = 0
  var centre: SIMD2<Double> = .zero
  var scale: Double = 1
  var bend: Double = 0
  var mirror: Mirror = .none
  /// Where one step to the right in the frame leads.
  var right: SIMD2<Double> = [1, 0]
  private var ringRadius: Double = 0

  init() {}

  init(_ values: borrowing Values, size: PixelSize) {
    let frame: [Double] = values.settings.numbers(Layer.frame)
    width = frame[2] * Double(size.width)
    height = frame[3] * Double(size.height)
    centre = SIMD2(frame[0] * Double(size.width) + width / 2, frame[1] * Double(size.height) + height / 2)
    if values[Layer.minAspect] > 0 { height = min(height, width / values[Layer.minAspect]) }
    centre += SIMD2(values[Layer.offsetX] * width, values[Layer.offsetY] * height)
    scale = values[Layer.scale]
    let angle: Double = values[Layer.rotation] * Double.pi / 180
    right = SIMD2(cos(angle), sin(angle)) * scale
    bend = values[Layer.bend]
    ringRadius = values[Layer.radius] * reach
    mirror = values.settings.choice(Layer.mirror, or: Mirror.none)
  }

  /// Half the frame's shorter side.
  var reach: Double { min(width, height) / 2 }

  var isBent: Bool { bend > 1e-6 }

  /// `image` is the mirror image to make.
  @inline(__always) func place(_ x: Double, _ y: Double, image: Int) -> SIMD2<Double> {
    var point = SIMD2<Double>(x - width / 2, y - height / 2)
    if isBent { point = bent(point) }
    if image & 1 != 0 { point.x = -point.x }
    if image & 2 != 0 { point.y = -point.y }
    return centre + right * point.x + SIMD2(-right.y, right.x) * point.y
  }

  /// Without a bend: where the frame's corner lands, and where a step right and a step down lead.
  func axes(image: Int) -> (origin: SIMD2<Double>, across: SIMD2<Double>, down: SIMD2<Double>) {
    (
      place(0, 0, image: image), image & 1 == 0 ? right : -right,
      SIMD2(-right.y, right.x) * (image & 2 == 0 ? 1 : -1)
    )
  }

  /// The midline becomes an arc, whose middle stays on top, and heights shrink to fit around the ring.
  private func bent(_ point: SIMD2<Double>) -> SIMD2<Double> {
    let arcRadius: Double = mix(width, tau * ringRadius, bend) / (tau * bend)
    let angle: Double = point.x / max(width, 1e-9) * tau * bend
    let distance: Double = arcRadius - point.y * mix(1, 0.8 * reach / max(height, 1e-9), bend)
    return SIMD2(distance * fastSine(angle), arcRadius - ringRadius * bend - distance * fastCosine(angle))
  }
}
