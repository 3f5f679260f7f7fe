/// A grid of smoke. A cell is premultiplied colour in two words: red and blue, and then green and alpha. Each has
/// 15 bits, so that a difference fits in 16. All around the grid lies a border of empty cells.
public struct SmokeCells {
  public static var full: Float { 0x7F80 }
  /// The cells between the nodes of a `SmokeStep`.
  public static var nodeSpacing: Int { 16 }

  /// The border's top left cell.
  public let start: UnsafeMutablePointer<UInt32>
  public let width: Int
  public let height: Int
  /// In cells.
  public let rowStep: Int

  public init(start: UnsafeMutablePointer<UInt32>, width: Int, height: Int, rowStep: Int) {
    self.start = start
    self.width = width
    self.height = height
    self.rowStep = rowStep
  }

  @inlinable @inline(__always) public func cell(x: Int, y: Int) -> UnsafeMutablePointer<UInt32> {
    start + 2 * ((y + 1) * rowStep + x + 1)
  }
}

/// How smoke moves and fades in one step. It is carried by the drift at each node, in cells. It is then multiplied by
/// `kept` 32768ths, and `lost` is taken away. Ink fades on the negative, so that its colour gets purer as it thins, as that
/// of light does.
public typealias SmokeStep = (
  drifts: UnsafePointer<SIMD2<Float>>, nodesPerRow: Int, kept: UInt32, lost: UInt32, isInk: Bool
)

/// The patch that a short piece of a stroke has swept in one step. It is filled with evenly spread puffs.
public struct SmokePatch {
  /// The piece as it is now, and where its smoke of the step before has got to. Each is a start and an end, in cells.
  public var now: SIMD4<Float>
  public var before: SIMD4<Float>
  /// How many puffs lie along the piece, and how many along its way.
  public var puffs: SIMD2<Int32>
  public var radius: Float
  /// How far the middle of one puff takes a cell toward the colour.
  public var density: Float
  public var color: SIMD2<UInt32>
  /// Whether it adds its light to the smoke that is there, and does not cover that.
  public var isAdded: Bool

  public init(
    now: SIMD4<Float>, before: SIMD4<Float>, puffs: SIMD2<Int32>, radius: Float, density: Float,
    color: SIMD2<UInt32>, isAdded: Bool
  ) {
    self.now = now
    self.before = before
    self.puffs = puffs
    self.radius = radius
    self.density = density
    self.color = color
    self.isAdded = isAdded
  }
}

/// Smoke as a picture shows it. `scale` is the cells in one pixel, across and down.
public typealias SmokeView = (cells: SmokeCells, scale: SIMD2<Float>, opacity: Float)
