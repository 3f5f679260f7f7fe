import PhaseloopBase

/// What a keyboard has keys for and a pad has no buttons for.
struct Menu {
  enum Item: CaseIterable {
    case jam, browse, lastTake, demo, favourites, saveScene, savePicture, fullscreen
    case pause, nextSong, previousSong, shuffle, delay
    case hearSystem, hearMicrophone, hearNothing
    case blackout, quit

    /// The control that does the same.
    var control: Control? {
      switch self {
      case .jam: .jam
      case .browse: .browser
      case .demo: .demo
      case .saveScene: .save
      case .savePicture: .picture
      case .fullscreen: .fullscreen
      case .blackout: .blackout
      case .quit: .quit
      case .pause: .pause
      case .nextSong: .nextSong
      case .previousSong: .previousSong
      case .shuffle: .shuffle
      case .lastTake, .favourites, .delay, .hearSystem, .hearMicrophone, .hearNothing: nil
      }
    }

    var sound: SoundChoice? {
      switch self {
      case .hearSystem: .system
      case .hearMicrophone: .mic
      case .hearNothing: .nothing
      default: nil
      }
    }
  }

  static let width: Double = 720
  static let rowHeight: Double = 66
  private static let margin: Double = 34
  private static let footerHeight: Double = 56

  let items: [Item]
  private(set) var row: Int = 0

  /// Rows that could do nothing are left out.
  init(music: Interface.Music?, isListening: Bool, hasFavourites: Bool) {
    items = Item.allCases.filter { (item: Item) in
      switch item {
      case .pause: music != nil
      case .nextSong, .previousSong, .shuffle: music?.hasSeveralSongs == true
      case .delay: isListening
      case .favourites: hasFavourites
      default: true
      }
    }
  }

  var height: Double { Double(items.count) * Self.rowHeight + 2 * Self.margin + Self.footerHeight }

  mutating func move(by step: SIMD2<Int>) { row = (row - step.y + items.count) % items.count }

  func sheet(in size: PixelSize) -> Sheet { Sheet(width: Self.width, height: height, in: size) }

  func middle(ofRow row: Int) -> Double { Self.margin + (Double(row) + 0.5) * Self.rowHeight }

  /// Returns whether a row is there.
  mutating func point(at pixel: SIMD2<Double>, in size: PixelSize) -> Bool {
    let point = sheet(in: size).point(at: pixel)
    let hit = items.indices.first { abs(middle(ofRow: $0) - point.y) <= Self.rowHeight / 2 }
    guard let hit, (0...Self.width).contains(point.x) else { return false }
    row = hit
    return true
  }
}

/// The sound sources that can be chosen in the window, named as `--audio` names them.
package enum SoundChoice: String, Sendable {
  case system, mic, nothing
}
