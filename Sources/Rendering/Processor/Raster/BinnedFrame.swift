import PhaseloopBase
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopTile
import Synchronization

/// The first stage of a frame: a draw list's items, sorted into tiles.
final class BinnedFrame: ParallelWork {
  /// An item, ready to draw.
  struct Prepared {
    let item: Item
    let brush: Brush
  }

  /// Up to `pieceLength` vertices of one item. For dots, they are places in the sorter's order.
  private struct Piece {
    let item: Int32
    let vertices: Range<Int>
  }

  private static let pieceLength: Int = 512

  let grid: TileGrid
  let format: PixelFormat
  private let budget: WorkBudget
  /// Consecutive shares of the pieces. A tile draws its runs from each in turn.
  let shares: UnsafeMutablePointer<Bins>
  /// The items in drawing order, which runs refer to.
  private(set) var items: GrowingBuffer<Prepared> = GrowingBuffer()
  /// Held only while a frame is drawn, so that its owner can refill it without a copy.
  private(set) var list: DrawList
  /// Where each plane's items start, and where the last one's end.
  private(set) var planeStarts: SIMD4<Int32> = .zero
  private let isFull: Atomic<Bool> = Atomic(false)
  private var sorter: DotSorter = DotSorter()
  private var pieces: GrowingBuffer<Piece> = GrowingBuffer()

  init(grid: TileGrid, format: PixelFormat, budget: WorkBudget) {
    self.budget = budget
    self.grid = grid
    self.format = format
    list = DrawList(size: grid.size)
    shares = .allocate(capacity: Bins.shareCount)
    for index in 0..<Bins.shareCount { (shares + index).initialize(to: Bins(grid: grid)) }
  }

  deinit { shares.deinitialize(count: Bins.shareCount).deallocate() }

  func load(_ list: DrawList, pool: WorkerPool) {
    self.list = list
    items.count = 0
    pieces.count = 0
    sorter.removeAll()
    prepare(.backdrop)
    prepare(.lit)
    prepare(.overlay)
    isFull.store(false, ordering: .relaxed)
    pool.run(self, pieces: Bins.shareCount, moreFollows: true)
    for share in 0..<Bins.shareCount where isRefused { shares[share].removeAll() }
  }

  var isThinned: Bool { isFull.load(ordering: .relaxed) }
  /// Nobody will see the frame, so no more work is spent on it.
  private var isRefused: Bool { !budget.showsThinned && isThinned }

  func range(of planes: ClosedRange<Plane>) -> Range<Int32> {
    planeStarts[Int(planes.lowerBound.rawValue)]..<planeStarts[Int(planes.upperBound.rawValue) + 1]
  }

  func unload() { list = DrawList(size: grid.size) }

  private func prepare(_ plane: Plane) {
    for item in list.items where item.paint.plane == plane && item.paint.alpha > 0 {
      let brush = Brush(for: item, in: list, format: format)
      var step = Int(Int32.max)
      // A ribbon is measured from its start, so it stays in one piece.
      if case .stroke = item.form, !brush.isRibbon { step = Self.pieceLength }
      let isDots = item.paint.shading == .dots
      let range = isDots ? sorter.add(list.vertices[item.vertices]) : item.vertices
      // Neighbouring pieces of a line share a vertex.
      let shared = isDots ? 0 : 1
      for start in stride(
        from: range.lowerBound, to: max(range.upperBound - shared, range.lowerBound + 1), by: step)
      {
        pieces.append(
          Piece(item: Int32(items.count), vertices: start..<min(start + step + shared, range.upperBound)))
      }
      items.append(Prepared(item: item, brush: brush))
    }
    planeStarts[Int(plane.rawValue) + 1] = Int32(items.count)
  }

  func perform(piece share: Int, worker: Int) {
    // Neighbouring shares lie in the same cache line, so each is filled on its thread's own stack.
    var bins: Bins = (shares + share).move()
    defer { (shares + share).initialize(to: bins) }
    bins.reset(for: budget, shares: 1)
    for index in share * pieces.count / Bins.shareCount..<(share + 1) * pieces.count / Bins.shareCount
    where !bins.isFull && !isRefused {
      bin(pieces.start[index], into: &bins)
    }
    if bins.isFull { isFull.store(true, ordering: .relaxed) }
  }

  private func bin(_ piece: Piece, into bins: inout Bins) {
    let (item, brush) = (items.start[Int(piece.item)].item, items.start[Int(piece.item)].brush)
    guard item.paint.shading == .dots, let width = item.strokeWidth else {
      return bins.add(
        item, vertices: piece.vertices, of: list, number: piece.item, brush: brush, format: format,
        isSmooth: false)
    }
    list.stops[item.paint.stops].withUnsafeBufferPointer { [vertices = list.vertices] in
      let binner = DotBinner(item: piece.item, width: width, stops: $0, format: format)
      for position in sorter.order[piece.vertices] where !bins.isFull {
        binner.bin(vertices[Int(position)], into: &bins)
      }
    }
  }
}
