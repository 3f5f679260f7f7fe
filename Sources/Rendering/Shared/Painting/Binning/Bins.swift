import PhaseloopBase
import PhaseloopTile

/// For each tile, the segments that touch it, in drawing order.
@usableFromInline package struct Bins {
  /// Consecutive segments of one item, and links to the tile's runs around it.
  @usableFromInline package struct Run {
    package var item: Int32
    package var start: Int32
    package var count: Int32
    package var winding: Int32
    package var next: Int32 = 0
    package var previous: Int32 = 0
  }

  /// Work is cut into this many shares whatever the thread count, so the pixels never depend on it.
  @inlinable package static var shareCount: Int { 4 }

  package let grid: TileGrid
  @usableFromInline package var segments: GrowingBuffer<Segment> = GrowingBuffer()
  /// Position 0 is not used, so that 0 can end a list.
  @usableFromInline package private(set) var runs: GrowingBuffer<Run> = GrowingBuffer()
  /// The first and last run of each tile.
  package let ends: UnsafeMutablePointer<SIMD2<Int32>>
  private let endsMemory: Buffer<SIMD2<Int32>>
  /// The tiles that have any.
  package private(set) var touched: GrowingBuffer<Int> = GrowingBuffer()
  /// Nothing is filed under these.
  package let isHidden: Buffer<Bool>
  /// For each tile, how the winding number of the fill being binned changes on entering it from the left.
  package let windingSteps: Buffer<Int32>
  /// The vectors of pixels that may still be visited. Past it, items are left out rather than hang a frame.
  @usableFromInline package var budget: Int = 0
  @usableFromInline private(set) var mostEntries: Int = 0

  package init(grid: TileGrid) {
    self.grid = grid
    endsMemory = Buffer(count: grid.count)
    ends = endsMemory.start
    windingSteps = Buffer(count: grid.count)
    isHidden = Buffer(count: grid.count)
  }

  @inlinable package var isFull: Bool {
    budget <= 0 || runs.count > mostEntries || segments.count > mostEntries
  }

  /// It may then do so many `shares` of a frame's work.
  package mutating func reset(for work: WorkBudget, shares: Int) {
    budget = max(100_000_000, grid.size.area * 8) * work.pixelWork * shares
    mostEntries = work.points / 2 * shares
    removeAll()
  }

  package mutating func removeAll() {
    for index in 0..<touched.count { ends[touched.start[index]] = .zero }
    (segments.count, runs.count, touched.count) = (0, 1, 0)
  }

  @inline(__always) package mutating func add(segment: Int, toTile tile: Int, item: Int32) {
    let last: UnsafeMutablePointer<Run> = runs.start + Int(ends[tile].y)
    let index = Int32(truncatingIfNeeded: segment)
    if last.pointee.item == item, last.pointee.start + last.pointee.count == index, last.pointee.count > 0 {
      last.pointee.count += 1
    } else {
      add(Run(item: item, start: index, count: 1, winding: 0), toTile: tile)
    }
  }

  /// Adds an item that covers a tile with no segment in it: the inside of a fill, or an image.
  @inline(__always) package mutating func addCover(toTile tile: Int, item: Int32, winding: Int32 = 0) {
    add(Run(item: item, start: 0, count: 0, winding: winding), toTile: tile)
    budget -= Tile.vectorCount
  }

  /// `box` is left, top, right and bottom, in pixels.
  package mutating func addCover(over box: SIMD4<Int>, item: Int32) {
    guard box.x < box.z, box.y < box.w else { return }
    for row in box.y >> 6...(box.w - 1) >> 6 {
      for column in box.x >> 6...(box.z - 1) >> 6 {
        addCover(toTile: row * grid.columns + column, item: item)
      }
    }
  }

  @inline(__always) private mutating func add(_ run: Run, toTile tile: Int) {
    guard !isHidden[tile] else { return }
    let index = Int32(truncatingIfNeeded: runs.count)
    var run = run
    run.previous = ends[tile].y
    runs.append(run)
    if ends[tile].y == 0 {
      ends[tile].x = index
      touched.append(tile)
    } else {
      runs.start[Int(ends[tile].y)].next = index
    }
    ends[tile].y = index
    budget -= 16
  }
}
