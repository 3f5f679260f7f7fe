/// A tile's afterimage: 16 bits a channel, two vectors for every eight pixels.
/// `fade` is how much has faded since the last stamp. A frame that is no stamp is only shown over the trail.
public typealias TileTrail = (levels: UnsafeMutablePointer<Lanes>, fade: UInt32, isStamp: Bool)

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
/// `cellSize` is the pixels along a cell's side: 2, 4, 8 or 16.
public typealias HaloCells = (
  even: UnsafeMutablePointer<UInt32>, odd: UnsafeMutablePointer<UInt32>, rowStep: Int, cellSize: Int
)
