import PhaseloopCLanes
import PhaseloopPainting
import PhaseloopTile

/// Walks what was filed under one tile, through all of a frame's shares.
struct TileRuns {
  /// A run of one of the shares. At a `position` of 0, it is past either end of the tile's list.
  struct Place {
    var share: Int
    var position: Int
  }

  let shares: UnsafeMutablePointer<Bins>
  let items: UnsafeMutablePointer<BinnedFrame.Prepared>
  let tile: Int

  /// Goes from the front to the back, until the fills that cover the whole tile hide all that is left.
  func firstSeen(of wanted: Range<Int32>) -> Place {
    var seen = Place(share: 0, position: 0)
    var transparency: Float = 1
    var place = last(before: wanted.upperBound)
    while place.position != 0, case let current = run(at: place), current.item >= wanted.lowerBound,
      transparency >= Brush.leastSeen
    {
      seen = place
      lanes_prefetch(shares[place.share].segments.start + Int(current.start))
      place = before(place)
      // A fill's edges in a tile come before its inside, so an inside that comes first has none.
      if current.count == 0, place.position == 0 || run(at: place).item != current.item {
        transparency *= items[Int(current.item)].brush.transparency
      }
    }
    return seen
  }

  @inline(__always) func run(at place: Place) -> Bins.Run { shares[place.share].runs.start[place.position] }

  func first() -> Place { settled(Place(share: -1, position: 0), step: 1) }

  func last(before item: Int32) -> Place {
    var place = settled(Place(share: Bins.shareCount, position: 0), step: -1)
    while place.position != 0, run(at: place).item >= item { place = before(place) }
    return place
  }

  /// Visits the runs of one item.
  @inline(__always) func forEachRun(
    from place: inout Place, _ body: (UnsafePointer<Segment>, Bins.Run) -> Void
  ) {
    let item = run(at: place).item
    while place.position != 0, case let current = run(at: place), current.item == item {
      body(shares[place.share].segments.start + Int(current.start), current)
      place = settled(Place(share: place.share, position: Int(current.next)), step: 1)
    }
  }

  @inline(__always) private func before(_ place: Place) -> Place {
    settled(Place(share: place.share, position: Int(run(at: place).previous)), step: -1)
  }

  /// At the end of one share's runs, goes on to the nearest share that has any.
  @inline(__always) private func settled(_ place: Place, step: Int) -> Place {
    var place = place
    while place.position == 0, (0..<Bins.shareCount).contains(place.share + step) {
      place.share += step
      let ends = shares[place.share].ends[tile]
      place.position = Int(step > 0 ? ends.x : ends.y)
    }
    return place
  }
}
