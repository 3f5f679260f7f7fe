import PhaseloopBase
import PhaseloopPainting
import PhaseloopTile

/// A draw list as a GPU takes it. A strip is what one item has in one tile: a tight box, and all the segments that a
/// pixel in it must look at. So each item is blended once.
///
/// The items are binned one at a time, which stays in the cache. They are taken from the front to the back, so that
/// whatever a fill hides is never sent. All of it becomes one run of 128-bit words, for `shape.vert` and `shape.frag`.
package final class Strips {
  package typealias Word = SIMD4<UInt32>

  /// Strips that one call can draw.
  package struct Batch {
    package let plane: Plane
    /// Normal and added light are one, and erasing counts as multiplying.
    package let blend: Blend
    package let image: Bitmap?
    package var strips: Range<Int>
    /// For the overlay blend: the tiles that it touches, as left, top, right and bottom in pixels.
    package var box: SIMD4<Int32> = [.max, .max, 0, 0]
  }

  package private(set) var batches: [Batch] = []
  /// Where the strips begin among the words. Each has two.
  package private(set) var firstStrip: Int = 0
  /// Whether something in the overlay is too faint to be blended in 8 bits.
  package private(set) var hasFaintOverlay: Bool = false
  package private(set) var isThinned: Bool = false

  private let format: PixelFormat
  private let budget: WorkBudget
  private var bins: Bins
  private var writer: StripWriter
  private var sorter: DotSorter = DotSorter()

  package init(size: PixelSize, isTransparent: Bool, budget: WorkBudget) {
    format = isTransparent ? .transparent : .rgba
    self.budget = budget
    bins = Bins(grid: TileGrid(size: size))
    writer = StripWriter(grid: bins.grid)
  }

  package var words: UnsafeBufferPointer<Word> {
    UnsafeBufferPointer(start: writer.words.start, count: writer.words.count)
  }
  /// The pixels that the strips cover, and the words that those read.
  package var work: (fragments: Float, reads: Float) { writer.work }

  package func load(_ list: DrawList) {
    batches.removeAll(keepingCapacity: true)
    bins.reset(for: budget, shares: Bins.shareCount)
    writer.reset()
    (hasFaintOverlay, isThinned) = (false, false)
    for plane in Plane.allCases.reversed() {
      writer.uncover(&bins)
      for item in list.items.reversed() where item.paint.plane == plane && item.paint.alpha > 0 && !isThinned
      {
        add(item, of: list)
      }
    }
    batches.reverse()
    for index in batches.indices {
      let strips = batches[index].strips
      batches[index].strips = writer.stripCount - strips.upperBound..<writer.stripCount - strips.lowerBound
    }
    firstStrip = writer.finish()
  }

  private func add(_ item: Item, of list: DrawList) {
    let brush = Brush(for: item, in: list, format: format)
    var image: PlacedImage?
    if case .image(let index) = item.form { image = list.images[index] }
    let blend = brush.erases ? .multiply : brush.blend == .add ? .normal : brush.blend
    // The overlay blend reads what is under it, so it cannot share a call.
    if blend == .overlay
      || batches.last.map({ ($0.plane, $0.blend) == (item.paint.plane, blend) && $0.image == image?.bitmap })
        != true
    {
      batches.append(
        Batch(
          plane: item.paint.plane, blend: blend, image: image?.bitmap,
          strips: writer.stripCount..<writer.stripCount))
      writer.closeCovers()
    }
    hasFaintOverlay = hasFaintOverlay || item.paint.plane == .overlay && brush.alpha < 0.02

    list.stops[item.paint.stops].withUnsafeBufferPointer { (stops: UnsafeBufferPointer<Color>) in
      writer.take(brush, for: item, stops: stops, image: image)
      guard item.paint.shading == .dots, let width = item.strokeWidth else {
        return bins.add(item, vertices: item.vertices, of: list, brush: brush, format: format, isSmooth: true)
      }
      let binner = DotBinner(item: 0, width: width, stops: stops, format: format)
      sorter.removeAll()
      let order = sorter.add(list.vertices[item.vertices])
      for position in sorter.order[order].reversed() where !bins.isFull {
        if let dot = binner.dot(for: list.vertices[Int(position)], spending: &bins) { writer.add(dot: dot) }
      }
      writer.closeCovers()
    }
    writer.addStrips(from: bins)
    let last = batches.count - 1
    batches[last].strips = batches[last].strips.lowerBound..<writer.stripCount
    if blend == .overlay {
      batches[last].box = item.paint.shading == .dots ? [0, 0, .max, .max] : bins.touchedBox
    }
    isThinned = bins.isFull || writer.words.count + 2 * writer.stripCount > 4 * budget.points
    bins.removeAll()
  }
}

extension Bins {
  fileprivate var touchedBox: SIMD4<Int32> {
    (0..<touched.count).reduce([.max, .max, 0, 0]) { (box: SIMD4<Int32>, index: Int) in
      let (row, column) = touched.start[index].quotientAndRemainder(dividingBy: grid.columns)
      let corner = SIMD2(Int32(column * Tile.side), Int32(row * Tile.side))
      return SIMD4(
        lowHalf: pointwiseMin(box.lowHalf, corner),
        highHalf: pointwiseMax(box.highHalf, corner &+ Int32(Tile.side)))
    }
  }
}
