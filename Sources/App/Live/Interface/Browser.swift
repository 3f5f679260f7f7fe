import PhaseloopBase

/// A grid of pictures to choose from.
package struct Browser {
  package enum Shelf: String, Sendable {
    /// All that can be played, with the open playlist first, and then the favourites.
    case scenes = "Scenes"
    case albums = "Albums"
    case loops = "My loops"
    case dropped = "Bring back a scene"
  }

  package struct Item: Equatable, Sendable {
    package enum Kind: Equatable, Sendable {
      case builtIn, saved, take, album
      /// Of the open playlist, from 0.
      case entry(Int)
    }

    /// What opens it; for an album, its folder.
    package let name: String
    package let kind: Kind
    var songs: [String] = []

    var entry: Int? { if case .entry(let index) = kind { index } else { nil } }
  }

  static let headerHeight: Double = 112
  static let footerHeight: Double = 84
  static let gap: Double = 28
  static let margin: Double = 56

  let shelf: Shelf
  /// Never empty.
  private(set) var items: [Item]
  /// Whether it is asking if the take under the cursor should go.
  var isAsking: Bool = false
  private(set) var cursor: Int
  private(set) var columns: Int = 1
  private(set) var rows: Int = 1
  private(set) var topRow: Int = 0
  /// Of one thumbnail, in the display's units.
  private(set) var pictureSize: SIMD2<Double> = .one
  private var unit: Double = 1

  init(
    _ shelf: Shelf, _ catalogue: [Item], favourites: [String] = [], showing name: String = "", size: PixelSize
  ) {
    self.shelf = shelf
    let liked = (shelf == .scenes ? favourites : []).compactMap { (name: String) in
      catalogue.first { $0.name == name && $0.entry == nil }
    }
    items =
      catalogue.filter { $0.entry != nil } + liked
      + catalogue.filter { $0.entry == nil && !liked.contains($0) }
    cursor = items.firstIndex { $0.name == name } ?? 0
    fit(size)
  }

  var item: Item { items[cursor] }
  var hasTakes: Bool { shelf == .scenes && items.last?.kind == .take }
  var hasStars: Bool { shelf == .scenes }
  var hasTwoLines: Bool { shelf == .albums || shelf == .loops }
  var captionHeight: Double { hasTwoLines ? 104 : 64 }
  var rowCount: Int { (items.count + columns - 1) / columns }
  var visible: Range<Int> { topRow * columns..<min(items.count, (topRow + rows) * columns) }

  mutating func fit(_ size: PixelSize) {
    unit = size.displayUnit
    let width = Double(size.width) / unit - 2 * Self.margin + Self.gap
    let height = Double(size.height) / unit - Self.headerHeight - Self.footerHeight
    let widest: Double = shelf == .albums ? 300 : shelf == .scenes ? 440 : 600
    columns = Int((width / (widest + Self.gap)).rounded(.up).clamped(to: 1...8))
    pictureSize = SIMD2(1, shelf == .albums ? 1 : 9.0 / 16) * max(16, width / Double(columns) - Self.gap)
    rows = Int((height / (pictureSize.y + captionHeight) + 0.3).clamped(to: 1...8))
    pictureSize.y = (height / Double(rows) - captionHeight).clamped(to: 9...pictureSize.y)
    move(by: .zero)
  }

  /// Sideways it runs on through the rows, and round from the last item to the first.
  mutating func move(by step: SIMD2<Int>) {
    if step != .zero { isAsking = false }
    cursor = (cursor + step.x + items.count) % items.count
    let row = (cursor / columns - step.y).clamped(to: 0...rowCount - 1)
    cursor = min(items.count - 1, row * columns + cursor % columns)
    topRow = topRow.clamped(to: row - rows + 1...row).clamped(to: 0...max(0, rowCount - rows))
  }

  mutating func turnPage(by pages: Int) {
    topRow += pages * rows
    move(by: SIMD2(0, -pages * rows))
  }

  /// To the newest take, or from a take back to the top.
  mutating func toggleTakes() {
    cursor =
      item.kind == .take ? 0 : items.lastIndex { $0.kind != .take }.map { min(items.count - 1, $0 + 1) } ?? 0
    topRow = cursor / columns
    move(by: .zero)
  }

  /// It must not be the last.
  mutating func removeItem() {
    items.remove(at: cursor)
    cursor = min(cursor, items.count - 1)
    move(by: .zero)
  }

  mutating func scroll(by steps: Int) {
    isAsking = false
    topRow = (topRow - steps).clamped(to: 0...max(0, rowCount - rows))
    let row = (cursor / columns).clamped(to: topRow...topRow + rows - 1)
    cursor = min(items.count - 1, row * columns + cursor % columns)
  }

  /// The top left corner of an item's thumbnail.
  func corner(of index: Int) -> SIMD2<Double> {
    let cell = SIMD2(Double(index % columns), Double(index / columns - topRow))
    return SIMD2(Self.margin, Self.headerHeight) + cell * (pictureSize + SIMD2(Self.gap, captionHeight))
  }

  /// Where an item's star lies.
  func star(of index: Int) -> SIMD2<Double> { corner(of: index) + pictureSize + SIMD2(-18, 30) }

  /// Moves the cursor to the item under a pixel. Nil if there is none.
  mutating func point(at pixel: SIMD2<Double>) -> (item: Item, isOnStar: Bool)? {
    let point = pixel / unit
    let hit = visible.first { (index: Int) in
      all(point .>= corner(of: index))
        && all(point .<= corner(of: index) + pictureSize + SIMD2(0, captionHeight))
    }
    guard let hit, !isAsking else { return nil }
    cursor = hit
    return (item, hasStars && (point - star(of: hit)).squaredLength < 26 * 26)
  }
}

/// Supplies the display's small moving pictures.
package protocol ThumbnailSource: AnyObject {
  /// The latest picture of a scene, of a loop that plays round and round, or of a song's cover. It never waits, so at first
  /// there is none.
  func thumbnail(of name: String, on shelf: Browser.Shelf, size: PixelSize) -> Bitmap?
  /// The same for a loop that has just been kept, until it has played once.
  func keptLoop(size: PixelSize) -> Bitmap?
}
