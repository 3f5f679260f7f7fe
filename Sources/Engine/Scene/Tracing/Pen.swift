import PhaseloopBase

/// What a shape draws with. The shape traces a path in its frame's own pixels; the pen places, colours and
/// fills it, and adds it to the draw list.
package struct Pen {
  /// How a stroke looks.
  package struct Ink {
    var alpha: Double = 1
    var lineWidth: Double = 1
    /// Nil when the layer's colours run along the stroke.
    var color: Color?
    /// Where in the layer's colours the whole stroke lies, 0...1, if they do not run along it.
    var position: Double?
    var blend: Blend = .normal
    /// An echo's fade, which is in `alpha` already.
    var presence: Double = 1
    var smoke: Double = 0
  }

  /// A layer's colours in the draw list, and how they run.
  struct Ramp {
    var stops: Range<Int> = 0..<0
    var axis: ColorAxis = .stroke
    var shift: Double = 0

    /// Shifted, and folded back at both ends so that it never jumps.
    @inline(__always) func shade(_ position: Double) -> Float {
      guard shift != 0 else { return Float(position.clamped(to: 0...1)) }
      let moved: Double = position.clamped(to: 0...1) + shift
      return Float(moved > 2 ? moved - 2 : moved > 1 ? 2 - moved : moved)
    }
  }

  /// Far enough out to be off any picture, and near enough for a `Float` to hold the slope to it.
  static let farthest: Double = 1e7
  static let nowhere: SIMD2<Double> = SIMD2(.nan, .nan)

  var list: DrawList = DrawList(size: PixelSize(width: 1, height: 1))
  var placement: Placement = Placement()
  var ink: Ink = Ink()
  var ramp: Ramp = Ramp()
  var palette: PaletteMix = PaletteMix()
  /// Whether the layer paints solid areas.
  var isSolid: Bool = false
  var fade: Double = 0
  var plane: Plane = .lit
  /// Of the next stroke.
  var strand: UInt32 = 0
  var sound: SoundFrame = SoundFrame()
  var sleeve: Sleeve?
  /// The points that this frame may still spend.
  var allowance: Int = 0
  /// A point that is not finite lifts the pen.
  var path: [SIMD2<Double>] = []
  var profile: Profile = Profile()
  /// The item that the layer's dots go into.
  var openDots: Int?
  /// For each image, the vertices of the layer's stroke before this one.
  var previousStrokes: [Range<Int>] = []
  var plotter: FormulaPlotter = FormulaPlotter()
  var charts: Charts = Charts()

  var width: Double { placement.width }
  var height: Double { placement.height }
  /// Pixels in one unit of length.
  var unit: Double { list.size.unit }

  /// How many of `wanted` points a stroke may have. `cost` is the work of each, counted in points.
  mutating func grant(_ wanted: Double, cost: Int = 1) -> Int {
    let count = Int(wanted.clamped(to: 1...Double(max(2, allowance / (cost * placement.imageCount)))))
    if Double(count + 1) <= wanted { list.isThinned = true }
    allowance -= count * (cost - 1)
    return count
  }

  /// False once the frame's points are spent, and whatever follows has to be left out.
  mutating func hasAllowance() -> Bool {
    if allowance <= 0 { list.isThinned = true }
    return allowance > 0
  }

  mutating func forgetStrokes() { previousStrokes.removeAll(keepingCapacity: true) }

  mutating func add(_ x: Double, _ y: Double) { path.append(SIMD2(x, y)) }

  mutating func lift() { path.append(Self.nowhere) }

  mutating func endPath() {
    path.removeAll(keepingCapacity: true)
    profile.clear()
  }

  mutating func line(from: SIMD2<Double>, to: SIMD2<Double>) {
    path += [from, to]
    lift()
  }

  /// Cuts off what of the path lies above or under the frame.
  mutating func clipToFrame() {
    guard path.contains(where: { $0.y < 0 || $0.y > height }) else { return }
    guard !profile.isDotted else {
      for index in path.indices where path[index].y < 0 || path[index].y > height {
        path[index] = Self.nowhere
      }
      return
    }
    var vertices = path.map { $0.y.isNaN ? .gap : Self.vertex($0) }
    let hasProgress = profile.progress.count == path.count
    // The clipper carries a shade along, so that stands in for the progress.
    for index in vertices.indices where hasProgress { vertices[index].shade = Float(profile.progress[index]) }
    let runs = Clipper(from: SIMD2(-1, 0), to: SIMD2(width + 1, height)).lines(vertices[...]).joined(
      separator: [.gap])
    path.replaceSubrange(
      path.indices, with: runs.map { $0.isGap ? Self.nowhere : SIMD2(Double($0.x), Double($0.y)) })
    profile.progress = hasProgress ? runs.map { Double($0.shade) } : []
  }

  /// Strokes the path, and starts a new one.
  mutating func stroke() {
    preparePath()
    strokeImages()
  }

  mutating func strokeImages() {
    for image in 0..<placement.imageCount where hasAllowance() {
      addStroke(vertices: placePath(image: image))
    }
    endPath()
  }

  /// With the pen's ink.
  func paint(stops: Range<Int>, alpha: Double = 1) -> Paint {
    var paint = Paint(
      stops: stops, alpha: Float(ink.alpha * alpha * profile.strongest), blend: ink.blend, plane: plane)
    paint.smoke = Float(ink.smoke)
    return paint
  }

  mutating func addStroke(vertices: Range<Int>) {
    guard !profile.isDotted else { return addDots(vertices: vertices) }
    let color = profile.shifts.isEmpty ? ink.color : nil
    // In one expression with `paint`, this would copy all the stops so far.
    let stops = color.map { list.addStop($0) } ?? ramp.stops
    var paint = paint(stops: stops)
    paint.shading =
      profile.isTapered ? .tapered : color == nil || fade > 0 || !profile.alphas.isEmpty ? .perVertex : .flat
    paint.strand = strand
    strand &+= 1
    list.add(.stroke(width: Float(ink.lineWidth * profile.widest * unit)), vertices: vertices, paint: paint)
  }

  /// The dots of all of a layer's copies and echoes are one item, so that they are drawn from far to near together.
  private mutating func addDots(vertices: Range<Int>) {
    if let openDots, list.items[openDots].vertices.upperBound == vertices.lowerBound {
      list.items[openDots].vertices = list.items[openDots].vertices.lowerBound..<vertices.upperBound
      list.items[openDots].paint.smoke = Float(ink.smoke)
      return
    }
    var paint = paint(stops: ramp.stops)
    paint.alpha = 1
    paint.shading = .dots
    paint.strand = strand
    openDots = list.items.count
    list.add(.stroke(width: Float(unit)), vertices: vertices, paint: paint)
  }

  /// Adds one image of the path to the list's vertices.
  mutating func placePath(image index: Int) -> Range<Int> {
    let start = list.vertices.count
    allowance -= path.count
    list.vertices.append(contentsOf: repeatElement(.gap, count: path.count))
    // A closure that read the pen itself would copy all of it.
    list.vertices.withUnsafeMutableBufferPointer {
      [
        path, placement, ramp, fade, isShaded = ink.color == nil, zs = profile.zs,
        progress = profile.progress,
        nears = profile.nears
      ] (vertices: inout UnsafeMutableBufferPointer<Vertex>) in
      let image = placement.image(index)
      if !isShaded, fade == 0, !placement.isBent, placement.camera == nil {
        // Most strokes have one colour and no bend, and need only an affine map.
        let origin = placement.place(0, 0, in: image)
        for index in path.indices {
          let placed = origin + image.across * path[index].x + image.down * path[index].y
          if abs(placed.x) + abs(placed.y) < Self.farthest {
            vertices[start + index] = Vertex(x: Float(placed.x), y: Float(placed.y))
          } else if path[index].x.isFinite, path[index].y.isFinite {
            vertices[start + index] = Self.vertex(placed)
          }
        }
        return
      }
      let step = 1 / Double(max(1, path.count - 1))
      for (index, point) in path.enumerated() where point.x.isFinite && point.y.isFinite {
        let placed = placement.place(point.x, point.y, z: zs.isEmpty ? nil : zs[index], in: image)
        vertices[start + index] = Self.vertex(placed)
        let along = progress.count == path.count ? progress[index] : Double(index) * step
        if fade > 0 { vertices[start + index].opacity = Float(ease(min(along, 1 - along) / fade)) }
        guard isShaded else { continue }
        let position =
          switch ramp.axis {
          case .stroke, .copies, .age: along
          case .near: nears[index]
          case .x: point.x / placement.width
          case .y: 1 - point.y / placement.height
          case .radius: (placed - image.centre).squaredLength.squareRoot() / placement.reach
          }
        vertices[start + index].shade = ramp.shade(position)
      }
    }
    if profile.isOn { applyProfile(to: start..<list.vertices.count) }
    return start..<list.vertices.count
  }

  @inline(__always) static func vertex(_ point: SIMD2<Double>) -> Vertex {
    Vertex(
      x: Float(point.x.clamped(to: -farthest...farthest)), y: Float(point.y.clamped(to: -farthest...farthest))
    )
  }

  /// Eases the two ends of a wave toward each other as its ring closes.
  private mutating func joinEnds() {
    guard let first = path.first, let last = path.last, abs(last.x - first.x - width) < 1e-6,
      (last.y - first.y).isFinite
    else { return }
    let shift: Double = (last.y - first.y) / 2 * ease(placement.bend * 10 - 9)
    for index in path.indices {
      let along: Double = path[index].x / width
      path[index].y += shift * (ease(1 - along * 16) - ease(along * 16 - 15))
    }
  }

  /// Adds points along level stretches of the path, so that they bend instead of cutting across the ring.
  mutating func divideIfBent() {
    guard placement.isBent, width > 0 else { return }
    joinEnds()
    let count: Int = path.count
    let hasProgress = profile.progress.count == count
    for index in 0..<count {
      let from: SIMD2<Double> = path[max(0, index - 1)]
      let to: SIMD2<Double> = path[index]
      let pieces: Int =
        path.count - index < allowance
        ? Int((abs(to.x - from.x) / width * 256 + 0.99).clamped(to: 1...256)) : 1
      for piece in 1..<pieces { path.append(from + (to - from) * (Double(piece) / Double(pieces))) }
      path.append(to)
      for piece in 1...pieces where hasProgress {
        profile.progress.append(
          mix(profile.progress[max(0, index - 1)], profile.progress[index], Double(piece) / Double(pieces)))
      }
    }
    path.removeFirst(count)
    if hasProgress { profile.progress.removeFirst(count) }
  }
}
