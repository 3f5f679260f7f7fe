/// A tile's afterimage: 16 bits a channel, two vectors for every eight pixels.
public struct TileTrail {
  public let levels: UnsafeMutablePointer<Lanes>
  /// How much has faded since the last stamp.
  public let fade: UInt32
  /// Whether this frame is stamped into the trail, or only shown over it.
  public let isStamp: Bool

  public init(levels: UnsafeMutablePointer<Lanes>, fade: UInt32, isStamp: Bool) {
    self.levels = levels
    self.fade = fade
    self.isStamp = isStamp
  }
}

/// A place in three planes of floats, one for each colour channel.
public struct Planes {
  public let start: UnsafeMutablePointer<Float>
  public let rowStep: Int
  public let planeStep: Int

  public init(start: UnsafeMutablePointer<Float>, rowStep: Int, planeStep: Int) {
    self.start = start
    self.rowStep = rowStep
    self.planeStep = planeStep
  }

  public func moved(x: Int, y: Int) -> Planes {
    Planes(start: start + y * rowStep + x, rowStep: rowStep, planeStep: planeStep)
  }
}

/// A place in the grid of finished halo cells. Each cell is four 16-bit values in two planes:
/// the first and third channels, and the second channel with the gain of the white core.
public struct HaloCells {
  public let even: UnsafeMutablePointer<UInt32>
  public let odd: UnsafeMutablePointer<UInt32>
  public let rowStep: Int
  /// Pixels along a cell's side: 2, 4, 8 or 16.
  public let cellSize: Int

  public init(
    even: UnsafeMutablePointer<UInt32>, odd: UnsafeMutablePointer<UInt32>, rowStep: Int, cellSize: Int
  ) {
    self.even = even
    self.odd = odd
    self.rowStep = rowStep
    self.cellSize = cellSize
  }
}
