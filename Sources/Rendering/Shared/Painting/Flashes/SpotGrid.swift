import PhaseloopBase

/// The places at which a picture is watched for flashes: one pixel in each cell of a grid, which is 16 pixels wide at 1080p.
/// They are scattered within their cells, so that no pattern of stripes can slip between them.
package struct SpotGrid: Sendable {
  private static let cellsInShorterSide: Int = 68
  private static let cellsInBlock: Int = 9

  package let cells: PixelSize
  package let blocks: PixelSize
  private let blockOfSpot: [Int32]
  private let spotsInBlock: [Int32]

  package init(for size: PixelSize) {
    let zoom = min(1, Double(Self.cellsInShorterSide) / Double(min(size.width, size.height)))
    cells = PixelSize(nearest: size.sides * zoom)
    blocks = PixelSize(
      width: max(1, cells.width / Self.cellsInBlock), height: max(1, cells.height / Self.cellsInBlock))
    blockOfSpot = Array(0..<Int32(blocks.area)).stretched(from: blocks, to: cells)
    spotsInBlock = blockOfSpot.reduce(into: Array(repeating: 0, count: blocks.area)) { $0[Int($1)] += 1 }
  }

  package var count: Int { cells.area }
  /// The side of the rule's square, in cells.
  package var square: Int { max(1, Int(Double(min(cells.width, cells.height)) * FlashRule.square + 0.5)) }
  /// Of the spots in such a square.
  package var mostFlashing: Int { Int(Double(square * square) * FlashRule.area) }

  /// How far apart, in their order, a spot and its furthest neighbour are.
  var reach: Int { 2 * cells.width + 2 }

  @inline(__always) func block(of spot: Int) -> Int { Int(blockOfSpot[spot]) }
  func spotCount(inBlock block: Int) -> Int { Int(spotsInBlock[block]) }

  /// `spots.frag` has the same sum.
  func pixel(ofSpot spot: Int, in size: PixelSize) -> SIMD2<Int> {
    var hash = UInt32(spot) &* 0x9E37_79B1
    hash = (hash ^ hash >> 15) &* 0x85EB_CA77
    hash = (hash ^ hash >> 13) &* 0xC2B2_AE3D
    let sixteenths =
      SIMD2(spot % cells.width, spot / cells.width) &* 16 &+ SIMD2(Int(hash >> 28), Int(hash >> 24 & 15))
    return sixteenths &* SIMD2(size.width, size.height) / SIMD2(16 * cells.width, 16 * cells.height)
  }
}

extension Array {
  /// Of a grid's cells, row by row: the one that lies at the place of each cell of another grid.
  func stretched(from old: PixelSize, to new: PixelSize) -> [Element] {
    (0..<(isEmpty ? 0 : new.area)).map {
      self[$0 / new.width * old.height / new.height * old.width + $0 % new.width * old.width / new.width]
    }
  }
}

/// What a picture has at its spots, as premultiplied RGBA.
package struct Spots: Sendable {
  package let grid: SpotGrid
  package var pixels: [UInt32]
}
