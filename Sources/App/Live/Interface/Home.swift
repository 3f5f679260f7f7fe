import PhaseloopBase

/// A few large tiles over the running show, which lead to all that a pad has no buttons for.
struct Home {
  enum Tile: String, CaseIterable {
    case jam = "Jam"
    case music = "Music"
    case scenes = "Scenes"
    case mood = "Mood"
    case loops = "My loops"
    case settings = "Settings"
  }

  static let tileSize: SIMD2<Double> = [480, 320]
  private static let columns: Int = 3
  private static let gap: Double = 36
  private static let headerHeight: Double = 110
  static let size: SIMD2<Double> = [3 * tileSize.x + 2 * gap, headerHeight + 2 * tileSize.y + gap + 110]

  private var cursor: Int = 0

  var tile: Tile { Tile.allCases[cursor] }

  mutating func move(by step: SIMD2<Int>) {
    let count = Tile.allCases.count
    cursor = (cursor + step.x - step.y * Self.columns + count) % count
  }

  func corner(of index: Int) -> SIMD2<Double> {
    SIMD2(Double(index % Self.columns), Double(index / Self.columns)) * (Self.tileSize + Self.gap)
      + SIMD2(0, Self.headerHeight)
  }

  /// Returns whether a tile is there.
  mutating func point(at pixel: SIMD2<Double>, in size: PixelSize) -> Bool {
    let point = Sheet(Self.size, in: size).point(at: pixel)
    let hit = Tile.allCases.indices.first {
      all(point .>= corner(of: $0)) && all(point .<= corner(of: $0) + Self.tileSize)
    }
    cursor = hit ?? cursor
    return hit != nil
  }
}
