/// One picture, as shapes in pixel coordinates. It knows nothing of how it is drawn.
public struct DrawList: Equatable, Sendable {
  public static let mostVertices: Int = 4_000_000

  public var size: PixelSize
  public var background: Gradient = Gradient(top: .black, bottom: .black)
  public var glow: Float = 0
  /// The seconds that an afterimage takes to vanish.
  public var trails: Float = 0
  public var items: [Item] = []
  public var vertices: [Vertex] = []
  public var stops: [Color] = []
  public var images: [PlacedImage] = []

  public init(size: PixelSize) { self.size = size }

  /// Empties the list and keeps its memory.
  public mutating func reset(size: PixelSize) {
    self.size = size
    background = Gradient(top: .black, bottom: .black)
    glow = 0
    trails = 0
    items.removeAll(keepingCapacity: true)
    vertices.removeAll(keepingCapacity: true)
    stops.removeAll(keepingCapacity: true)
    images.removeAll(keepingCapacity: true)
  }

  /// Becomes equal to `other` without sharing its memory, which would make its next frame allocate.
  public mutating func copy(_ other: DrawList) {
    reset(size: other.size)
    background = other.background
    glow = other.glow
    trails = other.trails
    items.append(contentsOf: other.items)
    vertices.append(contentsOf: other.vertices)
    stops.append(contentsOf: other.stops)
    images.append(contentsOf: other.images)
  }

  public mutating func addStops(_ colors: some Sequence<Color>) -> Range<Int> {
    let start: Int = stops.count
    stops.append(contentsOf: colors)
    return start..<stops.count
  }

  public mutating func add(_ image: PlacedImage, paint: Paint) {
    items.append(Item(.image(images.count), vertices: 0..<0, paint: paint))
    images.append(image)
  }
}

public struct Vertex: Equatable, Sendable {
  public var x: Float
  public var y: Float
  /// Where in the paint's stops the stroke takes its colour here, 0...1.
  public var shade: Float
  public var opacity: Float

  /// Lifts the pen between two runs of a stroke.
  public static var gap: Vertex { Vertex(x: .infinity, y: .infinity) }

  public init(x: Float, y: Float, shade: Float = 0, opacity: Float = 1) {
    self.x = x
    self.y = y
    self.shade = shade
    self.opacity = opacity
  }

  public var isGap: Bool { x == .infinity }
}

/// Something that is blended into the picture once, however often it crosses itself.
public struct Item: Equatable, Sendable {
  public enum Form: Equatable, Sendable {
    /// With round caps and joins. A vertex alone between gaps is a disc.
    case stroke(width: Float)
    /// Each run of vertices is a closed polygon; the winding rule is non-zero.
    case fill
    /// A position in the list's images. The paint tints it.
    case image(Int)
  }

  public var form: Form
  public var vertices: Range<Int>
  public var paint: Paint

  public init(_ form: Form, vertices: Range<Int>, paint: Paint) {
    self.form = form
    self.vertices = vertices
    self.paint = paint
  }
}

public struct Paint: Equatable, Sendable {
  /// How the colour runs through the stops.
  public enum Shading: Equatable, Sendable {
    /// The first stop alone.
    case flat
    /// For strokes: by each vertex's shade and opacity.
    case perVertex
    /// For fills: between two x or two y coordinates.
    case across(from: Float, to: Float)
    case down(from: Float, to: Float)
  }

  public var stops: Range<Int>
  public var shading: Shading
  public var alpha: Float
  public var blend: Blend
  public var plane: Plane
  /// For a fill that only hides what is behind it. In a transparent picture it erases.
  public var isBackground: Bool = false

  public init(
    stops: Range<Int>, shading: Shading = .flat, alpha: Float = 1, blend: Blend = .normal, plane: Plane = .lit
  ) {
    self.stops = stops
    self.shading = shading
    self.alpha = alpha
    self.blend = blend
    self.plane = plane
  }
}

public enum Blend: UInt8, CaseIterable, Sendable {
  case normal, add, screen, overlay
}

/// Planes are drawn in this order. Only what is lit glows and leaves trails.
public enum Plane: UInt8, CaseIterable, Sendable {
  case backdrop, lit, overlay
}

public struct PlacedImage: Equatable, Sendable {
  /// What a bitmap of lettering says, for formats that keep text as text.
  public struct Lettering: Equatable, Sendable {
    public let text: String
    public let fontSize: Int

    public init(text: String, fontSize: Int) {
      self.text = text
      self.fontSize = fontSize
    }
  }

  public let bitmap: Bitmap
  /// Where the bitmap's top left corner lands, and how far one of its pixels reaches along each side.
  public var origin: SIMD2<Float>
  public var xAxis: SIMD2<Float> = [1, 0]
  public var yAxis: SIMD2<Float> = [0, 1]
  public var lettering: Lettering?

  public init(_ bitmap: Bitmap, origin: SIMD2<Float>, lettering: Lettering? = nil) {
    self.bitmap = bitmap
    self.origin = origin
    self.lettering = lettering
  }
}
