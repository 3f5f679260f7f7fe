import PhaseloopBase

/// The rows behind one tile of the home screen.
struct Menu {
  enum Item: Equatable {
    case albums, shuffleAll, lyrics, programs
    case hear(SoundChoice)
    case mood, ground, pace, like, dislike, favourites
    case keep, delay, bringBack
    /// It does what the control does.
    case press(Control)

    /// Whether left and right change it.
    var hasValues: Bool { [.mood, .ground, .pace, .delay].contains(self) }
  }

  static let width: Double = 1000
  static let rowHeight: Double = 84
  static let headerHeight: Double = 130
  private static let footerHeight: Double = 110
  /// As many as fit.
  static let mostRows: Int = 11

  let tile: Home.Tile
  /// Never empty.
  let items: [Item]
  private(set) var row: Int = 0

  var item: Item { items[row] }
  var height: Double { Double(items.count) * Self.rowHeight + Self.headerHeight + Self.footerHeight }

  mutating func move(by step: SIMD2<Int>) { row = (row - step.y + items.count) % items.count }

  func middle(ofRow row: Int) -> Double { Self.headerHeight + (Double(row) + 0.5) * Self.rowHeight }

  /// Returns whether a row is there.
  mutating func point(at pixel: SIMD2<Double>, in size: PixelSize) -> Bool {
    let point = Sheet([Self.width, height], in: size).point(at: pixel)
    let hit = items.indices.first { abs(middle(ofRow: $0) - point.y) <= Self.rowHeight / 2 }
    guard let hit, (0...Self.width).contains(point.x) else { return false }
    row = hit
    return true
  }
}
