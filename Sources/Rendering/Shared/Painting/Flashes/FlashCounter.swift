import PhaseloopBase

/// Counts the swings of a picture's spots, and says whether too many that lie close together are flashing.
package struct FlashCounter: Sendable {
  /// Where a picture flashes too much, and how.
  package struct Finding: Sendable, CustomStringConvertible {
    let region: String
    let isRed: Bool

    package var description: String {
      "the \(region) of the picture flashes \(isRed ? "red " : "")more than three times in a second"
    }
  }

  /// The swings of one track's spots and blocks.
  package typealias Past = (spots: [Swings], blocks: [Swings])

  private static let ninths: [String] = [
    "top left", "top", "top right", "left", "middle", "right", "bottom left", "bottom", "bottom right",
  ]

  package let grid: SpotGrid
  /// The last that were added, or none.
  package private(set) var pixels: [UInt32] = []
  /// Brightness and red and then, for a transparent picture, the same over white.
  private var tracks: [Track]
  // Working memory.
  private var changed: [Int32] = []
  private var squares: SquareSearch

  package init(grid: SpotGrid, isTransparent: Bool, at time: Seconds) {
    let still = Swings(at: FlashRule.moment(at: time - 2))
    let past = (Array(repeating: still, count: grid.count), Array(repeating: still, count: grid.blocks.area))
    self.init(grid: grid, pasts: Array(repeating: past, count: isTransparent ? 4 : 2), at: time)
  }

  /// Carries on from what another counter saw.
  package init(grid: SpotGrid, pasts: [Past], at time: Seconds) {
    (self.grid, squares) = (grid, SquareSearch(grid: grid))
    tracks = pasts.map {
      Track(grid: grid, spots: $0.spots, blocks: $0.blocks, at: FlashRule.moment(at: time))
    }
    changed.reserveCapacity(grid.count)
  }

  /// Each new spot takes over the past of the one that lay there.
  func moved(to new: SpotGrid, at time: Seconds) -> FlashCounter {
    let pasts = tracks.map {
      (
        $0.spots.stretched(from: grid.cells, to: new.cells),
        $0.blocks.stretched(from: grid.blocks, to: new.blocks)
      )
    }
    var moved = FlashCounter(grid: new, pasts: pasts, at: time)
    moved.pixels = pixels.stretched(from: grid.cells, to: new.cells)
    return moved
  }

  /// In a picture that `isMixed`, even the darkest red counts, since it may be the start of a bright one.
  package mutating func add(_ new: [UInt32], isMixed: Bool = false, at time: Seconds) {
    let (now, isFirst) = (FlashRule.moment(at: time), pixels.isEmpty)
    if isFirst { pixels += new }
    changed.removeAll(keepingCapacity: true)
    for spot in new.indices where isFirst || new[spot] != pixels[spot] {
      pixels[spot] = new[spot]
      changed.append(Int32(spot))
    }
    for index in tracks.indices {
      tracks[index].follow(
        changed, of: new, isRed: index % 2 == 1, overWhite: index >= 2, isMixed: isMixed, at: now)
    }
  }

  /// Whether the next picture could be one too many.
  package mutating func isAtRisk(at time: Seconds) -> Bool { worstSquare(.wary, at: time) != nil }

  /// Nil unless it is flashing now.
  package mutating func finding(at time: Seconds) -> Finding? {
    guard let place = worstSquare(.flashing, at: time) else { return nil }
    let totals = tracks.map { $0.total(.flashing, at: FlashRule.moment(at: time)) }
    let isWhole = squares.marked > grid.count * 3 / 4
    return Finding(
      region: isWhole ? "whole" : Self.ninths[Int(3 * place.y) * 3 + Int(3 * place.x)],
      isRed: (totals.firstIndex(of: totals.max() ?? 0) ?? 0) % 2 == 1)
  }

  private mutating func worstSquare(_ count: Track.Count, at time: Seconds) -> SIMD2<Double>? {
    let now = FlashRule.moment(at: time)
    squares.clear()
    for index in tracks.indices where tracks[index].total(count, at: now) > 0 {
      tracks[index].mark(count, in: &squares.marks, at: now)
    }
    return squares.worst()
  }
}
