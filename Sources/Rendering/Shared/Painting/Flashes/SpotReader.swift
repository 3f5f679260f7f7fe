import PhaseloopBase
import PhaseloopCLanes
import PhaseloopTile

/// Reads the spots of pictures of one size. It passes over the tiles that still hold only the same background.
package struct SpotReader {
  private struct Place {
    let spot: Int32
    let x: Int32
    let y: Int32
    /// As it was last read.
    var pixel: UInt32 = 0
  }

  package let size: PixelSize
  package private(set) var spots: Spots
  /// Tile by tile.
  private var places: [Place]
  private var tiles: [(places: Range<Int>, wasBlank: Bool)] = []
  private var background: Gradient?

  package init(size: PixelSize) {
    let (grid, tileGrid) = (SpotGrid(for: size), TileGrid(size: size))
    var byTile = [[Place]](repeating: [], count: tileGrid.count)
    for spot in 0..<grid.count {
      let pixel = grid.pixel(ofSpot: spot, in: size)
      byTile[pixel.y / Tile.side * tileGrid.columns + pixel.x / Tile.side].append(
        Place(spot: Int32(spot), x: Int32(pixel.x), y: Int32(pixel.y)))
    }
    self.size = size
    spots = Spots(grid: grid, pixels: Array(repeating: 0, count: grid.count))
    places = []
    for own in byTile {
      tiles.append((places.count..<places.count + own.count, false))
      places += own
    }
  }

  package mutating func read(_ picture: ShownPicture) {
    let frame = picture.canvas.frame
    let hasSameBackground = frame?.background == background
    background = frame?.background
    for tile in tiles.indices {
      let isBlank = frame?.isBlank(tile: tile) == true
      defer { tiles[tile].wasBlank = isBlank }
      if isBlank, tiles[tile].wasBlank, hasSameBackground { continue }
      for index in tiles[tile].places {
        let coming = places[min(index + 16, places.count - 1)]
        lanes_prefetch(picture.row(Int(coming.y)) + Int(coming.x))
        let (x, y) = (Int(places[index].x), Int(places[index].y))
        let pixel = picture.layout.read(picture.row(y)[x])
        guard pixel != places[index].pixel else { continue }
        places[index].pixel = pixel
        spots.pixels[Int(places[index].spot)] =
          otherStripe(besideX: x, y: y, in: picture).map { mean(of: pixel, picture.layout.read($0)) } ?? pixel
      }
    }
  }

  private func mean(of first: UInt32, _ second: UInt32) -> UInt32 {
    var glimpse = Glimpse()
    _ = glimpse.add(Lanes(repeating: first), share: 1)
    return glimpse.add(Lanes(repeating: second), share: 0.5)[0]
  }

  /// The second colour of a regular pattern that is too fine to flash, if the pixel lies in one.
  @inline(__always) private func otherStripe(besideX x: Int, y: Int, in picture: ShownPicture) -> UInt32? {
    let centre = picture.row(y) + x
    // Other rows are slow to reach, and only level stripes need them.
    let mayBeLevel = x > 0 && centre[-1] == centre[0]
    for width in stride(from: 1, through: min(size.width, size.height) / FlashRule.finestStripes, by: 1) {
      @inline(__always) func other(along step: Int, room: Int) -> UInt32? {
        guard room >= 2 * width else { return nil }
        let step = step * width
        let isRegular =
          centre[step] != centre[0] && centre[step] == centre[-step] && centre[2 * step] == centre[0]
          && centre[-2 * step] == centre[0]
        return isRegular ? centre[step] : nil
      }
      if let found = other(along: 1, room: min(x, size.width - 1 - x))
        ?? other(along: picture.canvas.bytesPerRow / 4, room: mayBeLevel ? min(y, size.height - 1 - y) : 0)
      {
        return found
      }
    }
    return nil
  }
}
