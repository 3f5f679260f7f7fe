import PhaseloopBase

/// Takes a point from a layer's frame to the picture: bent, seen in space, mirrored, scaled, turned and
/// moved, and last turned about the frame's centre for each image of a symmetry.
struct Placement {
  static let mostTurns: Int = 64

  /// How one image of a layer lies in the picture.
  struct Image {
    /// Where the frame's centre lands, and where a step right and a step down lead.
    let centre: SIMD2<Double>
    let across: SIMD2<Double>
    let down: SIMD2<Double>
  }

  /// The frame, in pixels.
  var width: Double = 0
  var height: Double = 0
  var centre: SIMD2<Double> = .zero
  var scale: Double = 1
  var bend: Double = 0
  var mirror: Mirror = .none
  /// Where one step to the right in the frame leads.
  var right: SIMD2<Double> = [1, 0]
  private(set) var camera: Camera?
  /// The pixels in one unit of `z`, and the layer's own.
  var depthUnit: Double = 0
  private var z: Double = 0
  private var ringRadius: Double = 0
  private var turns: Int = 1
  private var offset: SIMD2<Double> = .zero

  init() {}

  init(_ values: borrowing Values, size: PixelSize, isFlat: Bool) {
    let frame: [Double] = values.settings.numbers(Layer.frame)
    width = frame[2] * Double(size.width)
    height = frame[3] * Double(size.height)
    centre = SIMD2(frame[0] * Double(size.width) + width / 2, frame[1] * Double(size.height) + height / 2)
    if values[Layer.minAspect] > 0 { height = min(height, width / values[Layer.minAspect]) }
    offset = SIMD2(values[Layer.offsetX] * width, values[Layer.offsetY] * height)
    centre += offset
    turns = Int(values[Layer.symmetry])
    scale = values[Layer.scale]
    let angle: Double = values[Layer.rotation] * Double.pi / 180
    right = SIMD2(cos(angle), sin(angle)) * scale
    bend = values[Layer.bend]
    ringRadius = values[Layer.radius] * reach
    mirror = values.settings.choice(Layer.mirror, or: Mirror.none)
    guard !isFlat else { return }
    camera = Camera(values, reach: reach)
    depthUnit = reach
    z = values[Layer.z]
  }

  /// Half the frame's shorter side.
  var reach: Double { min(width, height) / 2 }

  var isBent: Bool { bend > 1e-6 }

  /// Whether the sides of every image run along those of the picture.
  var isUpright: Bool { !isBent && right.y == 0 && turns <= 2 }

  var imageCount: Int { turns * mirror.imageCount }

  func image(_ index: Int) -> Image {
    let (turn, reflection) = index.quotientAndRemainder(dividingBy: mirror.imageCount)
    let flips = mirror.flips(ofImage: reflection)
    let angle = tau * Double(turn) / Double(turns)
    let axis = turn == 0 ? SIMD2(1, 0) : SIMD2(cos(angle), sin(angle))
    func turned(_ step: SIMD2<Double>) -> SIMD2<Double> { axis * step.x + SIMD2(-axis.y, axis.x) * step.y }
    return Image(
      centre: centre + (turned(offset) - offset), across: turned(right) * (flips & 1 == 0 ? 1 : -1),
      down: turned(SIMD2(-right.y, right.x)) * (flips & 2 == 0 ? 1 : -1))
  }

  /// From the frame's centre, in pixels. With no `z`, the point has the layer's.
  @inline(__always) func inSpace(_ x: Double, _ y: Double, z: Double? = nil) -> SIMD3<Double> {
    let point = SIMD2(x - width / 2, y - height / 2)
    return SIMD3(isBent ? bent(point) : point, (z ?? self.z) * depthUnit)
  }

  @inline(__always) func place(_ x: Double, _ y: Double, z: Double? = nil, in image: Image) -> SIMD2<Double> {
    let inSpace = inSpace(x, y, z: z)
    let point = camera?.project(inSpace) ?? SIMD2(inSpace.x, inSpace.y)
    return image.centre + image.across * point.x + image.down * point.y
  }

  /// In the first image.
  func place(_ x: Double, _ y: Double) -> SIMD2<Double> { place(x, y, in: image(0)) }

  /// The midline becomes an arc, whose middle stays on top, and heights shrink to fit around the ring.
  @inline(__always) private func bent(_ point: SIMD2<Double>) -> SIMD2<Double> {
    let arcRadius: Double = mix(width, tau * ringRadius, bend) / (tau * bend)
    let angle: Double = point.x / max(width, 1e-9) * tau * bend
    let distance: Double = arcRadius - point.y * mix(1, 0.8 * reach / max(height, 1e-9), bend)
    return SIMD2(distance * fastSine(angle), arcRadius - ringRadius * bend - distance * fastCosine(angle))
  }
}
