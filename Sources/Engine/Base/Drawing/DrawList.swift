/// One picture, as shapes in pixel coordinates. It knows nothing of how it is drawn.
@usableFromInline package struct DrawList: Equatable, Sendable {
  package static let mostVertices: Int = 4_000_000

  package var size: PixelSize
  package var background: Gradient = Gradient(top: .black, bottom: .black)
  package var light: Light = Light()
  package var field: VelocityField = VelocityField()
  /// For a kaleidoscope of all but the overlay: how far up and to the left of the middle its mirrors meet, from 0 to 1.
  package var fold: SIMD2<Float>?
  /// Whether something was left out, or drawn coarsely, to stay within a `WorkBudget`.
  package var isThinned: Bool = false
  /// Where the scene wants captions: x, y, width and height, as fractions of the picture. Zero if it shows them itself.
  package var captionFrame: SIMD4<Double>?
  package var cardRoom: CardRoom?
  package var items: [Item] = []
  package var vertices: [Vertex] = []
  @usableFromInline package var stops: [Color] = []
  package var images: [PlacedImage] = []

  package init(size: PixelSize) { self.size = size }

  /// Empties the list and keeps its memory, unless that is far more than it has needed since a heavy transition.
  package mutating func reset(size: PixelSize) {
    self.size = size
    background = Gradient(top: .black, bottom: .black)
    light = Light()
    field.reset(for: size)
    fold = nil
    isThinned = false
    (captionFrame, cardRoom) = (nil, nil)
    items.removeAll(keepingCapacity: true)
    vertices.removeAll(
      keepingCapacity: vertices.isEmpty || vertices.capacity < max(100_000, 4 * vertices.count))
    stops.removeAll(keepingCapacity: true)
    images.removeAll(keepingCapacity: true)
  }

  /// Becomes the background and some items of `other`, with no light, perhaps at another size of about the same shape.
  /// The two share no memory, which would make the next frame allocate.
  package mutating func copy(
    _ other: DrawList, resizedTo newSize: PixelSize? = nil, where isKept: (Item) -> Bool = { _ in true }
  ) {
    reset(size: newSize ?? other.size)
    background = other.background
    let scale = SIMD2<Float>(size.sides) / SIMD2<Float>(other.size.sides)
    for var item in other.items where isKept(item) {
      item.widenStroke(by: scale.y)
      item.paint.shading = item.paint.shading.moved(scale: scale)
      append(item, of: other, weight: 1)
    }
    move(scale: scale)
  }

  /// Multiplies and then shifts its points and pictures. Gaps stay gaps, being infinite.
  mutating func move(scale: SIMD2<Float> = .one, shift: SIMD2<Float> = .zero) {
    for index in vertices.indices {
      vertices[index].x = vertices[index].x * scale.x + shift.x
      vertices[index].y = vertices[index].y * scale.y + shift.y
    }
    for index in images.indices {
      images[index].origin = images[index].origin * scale + shift
      images[index].xAxis *= scale
      images[index].yAxis *= scale
    }
  }

  @inlinable package mutating func addStops(_ colors: some Sequence<Color>) -> Range<Int> {
    let start: Int = stops.count
    stops.append(contentsOf: colors)
    return start..<stops.count
  }

  @inlinable package mutating func addStop(_ color: Color) -> Range<Int> { addStops(CollectionOfOne(color)) }

  /// Adds the closed outline of a box with round corners.
  package mutating func addBox(from low: SIMD2<Double>, to high: SIMD2<Double>, radius: Double) -> Range<Int>
  {
    let start = vertices.count
    for step in 0...36 {
      let corner = step / 9 % 4
      let angle = (Double(corner) + Double(step % 9) / 8) * Double.pi / 2
      let centre = SIMD2(
        corner == 0 || corner == 3 ? high.x - radius : low.x + radius,
        corner < 2 ? high.y - radius : low.y + radius)
      let point = SIMD2<Float>(centre + SIMD2(cos(angle), sin(angle)) * radius)
      vertices.append(Vertex(x: point.x, y: point.y))
    }
    return start..<vertices.count
  }

  package mutating func add(_ form: Item.Form, vertices: Range<Int>, paint: Paint) {
    items.append(Item(form, vertices: vertices, paint: paint))
  }

  /// The paint tints it. The emoji of a lettering take only its opacity.
  package mutating func add(_ image: PlacedImage, paint: Paint) {
    append(image, paint: paint)
    guard let emoji = image.lettering?.emoji else { return }
    var (colored, plain) = (image, paint)
    (colored.bitmap, colored.lettering) = (emoji, nil)
    plain.stops = addStop(Color(hex: 0xFFFFFF, alpha: stops[paint.stops.lowerBound].alpha))
    append(colored, paint: plain)
  }

  mutating func append(_ image: PlacedImage, paint: Paint) {
    add(.image(images.count), vertices: 0..<0, paint: paint)
    images.append(image)
  }
}

@usableFromInline package struct Vertex: Equatable, Sendable {
  @usableFromInline package var x: Float
  @usableFromInline package var y: Float
  /// Where in the paint's stops the stroke takes its colour here, 0...1.
  @usableFromInline package var shade: Float
  @usableFromInline package var opacity: Float
  /// What the stroke's width is multiplied by here. It is at most 1, except in dots.
  @usableFromInline package var girth: Float = 1
  /// Dots are drawn from the least to the greatest.
  @usableFromInline package var depth: Float = 0

  /// Lifts the pen between two runs of a stroke.
  @inlinable package static var gap: Vertex { Vertex(x: .infinity, y: .infinity) }

  @inlinable package init(x: Float, y: Float, shade: Float = 0, opacity: Float = 1) {
    self.x = x
    self.y = y
    self.shade = shade
    self.opacity = opacity
  }

  @inlinable package var isGap: Bool { x == .infinity }

  /// In doubles, since the two may be millions of pixels apart.
  package func mixed(with other: Vertex, _ amount: Double) -> Vertex {
    func between(_ mine: Float, _ theirs: Float) -> Float { Float(mix(Double(mine), Double(theirs), amount)) }
    var mixed = Vertex(
      x: between(x, other.x), y: between(y, other.y), shade: between(shade, other.shade),
      opacity: between(opacity, other.opacity))
    mixed.girth = between(girth, other.girth)
    return mixed
  }
}

/// Something that is blended into the picture once, however often it crosses itself.
package struct Item: Equatable, Sendable {
  package enum Form: Equatable, Sendable {
    /// With round caps and joins. A vertex alone between gaps is a disc.
    case stroke(width: Float)
    /// Each run of vertices is a closed polygon; the winding rule is non-zero.
    case fill
    /// A position in the list's images. The paint tints it.
    case image(Int)
  }

  package var form: Form
  package var vertices: Range<Int>
  package var paint: Paint

  package init(_ form: Form, vertices: Range<Int>, paint: Paint) {
    self.form = form
    self.vertices = vertices
    self.paint = paint
  }

  /// Nil for a fill or an image.
  package var strokeWidth: Float? { if case .stroke(let width) = form { width } else { nil } }

  package mutating func widenStroke(by factor: Float) {
    if let strokeWidth { form = .stroke(width: strokeWidth * factor) }
  }
}

package struct Paint: Equatable, Sendable {
  /// How the colour runs through the stops.
  package enum Shading: Equatable, Sendable {
    /// The first stop alone.
    case flat
    /// For strokes: by each vertex's shade and opacity.
    case perVertex
    /// The same, and its girth too.
    case tapered
    /// The same, but each vertex is a disc that is blended by itself.
    case dots
    /// For fills: between two x or two y coordinates.
    case across(from: Float, to: Float)
    case down(from: Float, to: Float)
  }

  package var stops: Range<Int>
  package var shading: Shading
  package var alpha: Float
  package var blend: Blend
  package var plane: Plane
  /// For a fill that only hides what is behind it. In a transparent picture it erases.
  package var isBackground: Bool = false
  /// How much of it goes into the picture's flow.
  package var smoke: Float = 0
  /// The same for one stroke from frame to frame, and for its echoes, so that its smoke can be joined up.
  package var strand: UInt32 = 0

  package init(
    stops: Range<Int>, shading: Shading = .flat, alpha: Float = 1, blend: Blend = .normal, plane: Plane = .lit
  ) {
    self.stops = stops
    self.shading = shading
    self.alpha = alpha
    self.blend = blend
    self.plane = plane
  }
}

package enum Blend: UInt8, CaseIterable, Sendable {
  case normal, add, screen, overlay, multiply
}

/// Planes are drawn in this order. Only what is lit glows and leaves trails.
package enum Plane: UInt8, CaseIterable, Comparable, Sendable {
  case backdrop, lit, overlay

  package static func < (first: Plane, second: Plane) -> Bool { first.rawValue < second.rawValue }
}

package struct PlacedImage: Equatable, Sendable {
  package var bitmap: Bitmap
  /// Where the bitmap's top left corner lands, and how far one of its pixels reaches along each side.
  package var origin: SIMD2<Float>
  package var xAxis: SIMD2<Float> = [1, 0]
  package var yAxis: SIMD2<Float> = [0, 1]
  /// What the bitmap says, for formats that can keep it as curves and text.
  package var lettering: Lettering?

  package init(_ bitmap: Bitmap, origin: SIMD2<Float>, lettering: Lettering? = nil) {
    self.bitmap = bitmap
    self.origin = origin
    self.lettering = lettering
  }

  /// The pixels of a picture that this may cover, as left, top, right and bottom (excluded).
  package func box(in size: PixelSize) -> SIMD4<Int> {
    let across: SIMD2<Float> = xAxis * Float(bitmap.size.width)
    let down: SIMD2<Float> = yAxis * Float(bitmap.size.height)
    let low: SIMD2<Float> = origin + pointwiseMin(across, .zero) + pointwiseMin(down, .zero) - 1
    let high: SIMD2<Float> = origin + pointwiseMax(across, .zero) + pointwiseMax(down, .zero) + 2
    let xs: ClosedRange<Float> = 0...Float(size.width)
    let ys: ClosedRange<Float> = 0...Float(size.height)
    return SIMD4(
      Int(low.x.clamped(to: xs)), Int(low.y.clamped(to: ys)), Int(high.x.clamped(to: xs)),
      Int(high.y.clamped(to: ys)))
  }
}
