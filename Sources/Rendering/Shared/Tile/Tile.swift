import PhaseloopBase

/// Eight pixels side by side, or any other eight 32-bit values.
public typealias Lanes = SIMD8<UInt32>
public typealias Floats = SIMD8<Float>

/// The working memory for one 64×64 square of the picture. Every buffer is rows of eight vectors.
/// Between items, `distances` is all far, and `areas`, `crossed` and `touchedRows` are all zero.
public struct Tile {
  public static var side: Int { 64 }
  public static var columns: Int { 8 }
  public static var vectorCount: Int { 512 }
  public static var memoryCount: Int { 6 * vectorCount + 14 * columns }
  public static var far: Float { 1e18 }

  /// The picture so far, with premultiplied alpha.
  public var pixels: UnsafeMutablePointer<Lanes>
  /// What faint light has added to each channel beyond its 8 bits, in 256ths, from a start of one half.
  public let carries: UnsafeMutablePointer<Lanes>
  /// The colours about to be blended in, where they differ from pixel to pixel.
  public let sources: UnsafeMutablePointer<Lanes>
  /// The least squared distance from each pixel to the stroke being drawn.
  public let distances: UnsafeMutablePointer<Floats>
  /// How the cover of the fill being drawn changes from the pixel above. It has two spare rows.
  public let areas: UnsafeMutablePointer<Floats>
  /// What the earlier parts of a ribbon have left, where a later part crosses them.
  public let crossed: UnsafeMutablePointer<Lanes>
  /// For each column of vectors, one bit for each row that the item being drawn has touched.
  public let touchedRows: UnsafeMutablePointer<UInt64>
  /// The top left corner in the picture.
  public var x: Int = 0
  public var y: Int = 0

  /// In `memory` that is all zero.
  public init(in memory: UnsafeMutablePointer<Lanes>) {
    // The buffers are staggered by a row, so that the same pixel of each falls in another cache set.
    let step = Self.vectorCount + Self.columns + 2
    (pixels, sources) = (memory, memory + step)
    distances = UnsafeMutableRawPointer(memory + 2 * step).bindMemory(to: Floats.self, capacity: 2 * step + 8)
    areas = distances + step
    touchedRows = UnsafeMutableRawPointer(memory + 4 * step + 8).bindMemory(
      to: UInt64.self, capacity: Self.columns)
    (carries, crossed) = (memory + 4 * step + 16, memory + 5 * step + 16)
    distances.update(repeating: Floats(repeating: Self.far), count: Self.vectorCount)
  }
}

/// A straight piece of a stroke, or an edge of a fill, in the picture's coordinates. For a dot, `delta` holds its
/// reach and its opacity.
public struct Segment {
  public var start: SIMD2<Float>
  public var delta: SIMD2<Float>
  /// For strokes: the pixels that can be nearest to this piece, as left, top, right and bottom (excluded).
  public var box: SIMD4<Int16> = .zero
  /// For strokes: how far before its start and past its end those pixels lie.
  public var overhang: SIMD2<Float> = .zero
  public var inverseSquaredLength: Float = 0
  public var color: UInt32 = 0
  /// For ribbons: how far along the stroke it starts, and the share of the brush's reach at each end, in 65535ths.
  public var along: Float = 0
  public var girths: SIMD2<UInt16> = SIMD2(repeating: .max)

  public init(start: SIMD2<Float>, delta: SIMD2<Float>) {
    self.start = start
    self.delta = delta
  }
}

/// How an item's cover turns into colour.
public struct Brush {
  /// Premultiplied, in the target's channel order. Ignored when `usesSources` is set.
  public var color: UInt32
  public var alpha: Float
  package var blend: Blend
  /// For strokes: the distance from the centre line at which the cover reaches zero.
  public var reach: Float = 0
  /// Whether what it adds must not be rounded away, since hundreds like it may lie over each other.
  public var carries: Bool = false
  public var usesSources: Bool = false
  /// For a stroke whose width changes, or that is wide enough to show which of its colours lies on top.
  public var isRibbon: Bool = false
  /// For fills: takes colour and alpha away instead of adding any.
  public var erases: Bool = false
  /// For fills: the most that shows of what it covers.
  public var transparency: Float = 1

  package init(color: UInt32, alpha: Float, blend: Blend) {
    self.color = color
    self.alpha = alpha
    self.blend = blend
  }
}

/// A rectangle of vectors to read. A `columnStep` of 0 repeats the same vector along a row.
public struct Swatch {
  public let start: UnsafePointer<Lanes>
  public let rowStep: Int
  public let columnStep: Int

  public init(tile: UnsafePointer<Lanes>) {
    start = tile
    rowStep = Tile.columns
    columnStep = 1
  }
  public init(rows: UnsafePointer<Lanes>) {
    start = rows
    rowStep = 1
    columnStep = 0
  }
}

/// The part of the target that a tile covers.
public struct TileWindow {
  public let start: UnsafeMutableRawPointer
  public let bytesPerRow: Int
  public let width: Int
  public let height: Int

  public init(start: UnsafeMutableRawPointer, bytesPerRow: Int, width: Int, height: Int) {
    self.start = start
    self.bytesPerRow = bytesPerRow
    self.width = width
    self.height = height
  }
}
