import PhaseloopBase
import PhaseloopPosix
import PhaseloopTile

/// A draw list as a GPU takes it. A strip is what one item has in one tile: a tight box, and all the segments that a
/// pixel in it must look at. So each item is blended once, and whatever a fill hides is never sent.
///
/// All of it is one run of 128-bit words, which `shape.vert` and `shape.frag` read.
package final class Strips {
  package typealias Word = SIMD4<UInt32>

  /// Strips that one call can draw.
  package struct Batch {
    package let plane: Plane
    /// Normal and added light are one, and erasing counts as multiplying.
    package let blend: Blend
    package let image: Bitmap?
    package var strips: Range<Int> = 0..<0
    /// For the overlay blend: the tiles that it touches, as left, top, right and bottom in pixels.
    package var box: SIMD4<Int32> = [.max, .max, 0, 0]
  }

  private enum Form: UInt32 {
    case flatStroke, shadedStroke, ribbon, dot, flatFill, fillAcross, fillDown, image
  }

  private struct Strip {
    let batch: Int
    let head: Word
    let box: Word
  }

  package private(set) var batches: [Batch] = []
  /// Where the strips begin among the words. Each has two.
  package private(set) var firstStrip: Int = 0
  /// The pixels that the strips cover, and the words that those read.
  package private(set) var work: (fragments: Float, reads: Float) = (0, 0)
  /// Whether something in the overlay is too faint to be blended in 8 bits.
  package private(set) var hasFaintOverlay: Bool = false

  private let frame: BinnedFrame
  /// Threads would shorten the wait, but not the work.
  private let pool: WorkerPool = WorkerPool(threadCount: 1)
  private var buffer: GrowingBuffer<Word> = GrowingBuffer()
  private var strips: GrowingBuffer<Strip> = GrowingBuffer()
  /// For each item.
  private var brushes: GrowingBuffer<(address: UInt32, form: Form, batch: Int)> = GrowingBuffer()
  private var counts: GrowingBuffer<Int> = GrowingBuffer()

  package init(size: PixelSize, isTransparent: Bool, budget: WorkBudget) {
    frame = BinnedFrame(
      grid: TileGrid(size: size), format: isTransparent ? .transparent : .rgba, budget: budget)
  }

  package var words: UnsafeBufferPointer<Word> {
    UnsafeBufferPointer(start: buffer.start, count: buffer.count)
  }
  package var isThinned: Bool { frame.isThinned }

  package func load(_ list: DrawList) {
    frame.load(list, pool: pool)
    defer { frame.unload() }
    batches.removeAll(keepingCapacity: true)
    (buffer.count, strips.count, brushes.count, counts.count) = (0, 0, 0, 0)
    (work, hasFaintOverlay) = ((0, 0), false)
    for index in 0..<frame.items.count { addBrush(of: frame.items.start[index], in: list) }
    for plane in Plane.allCases where !frame.range(of: plane...plane).isEmpty {
      for tile in 0..<frame.grid.count { addStrips(of: frame.range(of: plane...plane), inTile: tile) }
    }
    sortStrips()
  }

  private func addBrush(of prepared: BinnedFrame.Prepared, in list: DrawList) {
    let (paint, brush) = (prepared.item.paint, prepared.brush)
    var image: PlacedImage?
    var span = SIMD2<Float>.zero
    let form: Form
    switch (prepared.item.form, paint.shading) {
    case (.stroke, .dots): form = .dot
    case (.stroke, _): form = brush.isRibbon ? .ribbon : brush.usesSources ? .shadedStroke : .flatStroke
    case (.fill, .across(let from, let to)): (form, span) = (.fillAcross, SIMD2(from, to))
    case (.fill, .down(let from, let to)): (form, span) = (.fillDown, SIMD2(from, to))
    case (.fill, _): form = .flatFill
    case (.image(let index), _): (form, image) = (.image, list.images[index])
    }
    let blend = brush.erases ? .multiply : brush.blend == .add ? .normal : brush.blend
    // The overlay blend reads what is under it, so it cannot share a call.
    if batches.last.map({ ($0.plane, $0.blend) == (paint.plane, blend) && $0.image == image?.bitmap }) != true
      || blend == .overlay
    {
      batches.append(Batch(plane: paint.plane, blend: blend, image: image?.bitmap))
      counts.append(0)
    }
    hasFaintOverlay = hasFaintOverlay || paint.plane == .overlay && brush.alpha < 0.02
    brushes.append((add(brush, as: form), form, batches.count - 1))
    if let image {
      let inverse =
        SIMD4(image.yAxis.y, -image.xAxis.y, -image.yAxis.x, image.xAxis.x)
        / (image.xAxis.x * image.yAxis.y - image.xAxis.y * image.yAxis.x)
      buffer.append(Self.word(inverse))
      buffer.append(Self.word(SIMD4(lowHalf: image.origin, highHalf: .zero)))
    } else if form == .fillAcross || form == .fillDown {
      buffer.append(Self.word(SIMD4(span.x, span.y, Float(paint.stops.count), 0)))
      for stop in list.stops[paint.stops] { buffer.append(Self.word(stop.rgba)) }
    }
  }

  private func add(_ brush: Brush, as form: Form) -> UInt32 {
    let mixing = brush.erases ? UInt32(Blend.allCases.count) : UInt32(brush.blend.rawValue)
    buffer.append(
      Word(brush.color, brush.alpha.bitPattern, brush.reach.bitPattern, form.rawValue | mixing << 8))
    return UInt32(buffer.count - 1)
  }

  private func addStrips(of items: Range<Int32>, inTile tile: Int) {
    let runs = frame.runs(ofTile: tile)
    var place = runs.firstSeen(of: items)
    guard place.position != 0 else { return }
    let (row, column) = tile.quotientAndRemainder(dividingBy: frame.grid.columns)
    let corner = SIMD2(Int32(column * Tile.side), Int32(row * Tile.side))
    var covers = (stack: CoverStack(), batch: 0)
    func flush() {
      guard let brush = covers.stack.take() else { return }
      append(.wholeTile, at: corner, brush: add(brush, as: .flatFill), winding: 1, batch: covers.batch)
    }
    while place.position != 0, case let run = runs.run(at: place), run.item < items.upperBound {
      let (address, form, batch) = brushes.start[Int(run.item)]
      let brush = runs.items[Int(run.item)].brush
      if form == .flatFill, run.count == 0, CoverStack.canHold(brush) {
        if !covers.stack.takes(brush) || covers.batch != batch { flush() }
        covers.stack.add(brush)
        covers.batch = batch
        runs.forEachRun(from: &place) { _, _ in }
        continue
      }
      flush()
      guard form != .dot else {
        runs.forEachRun(from: &place) {
          addDots(
            UnsafeBufferPointer(start: $0, count: Int($1.count)), at: corner, brush: address, batch: batch)
        }
        continue
      }
      let first = buffer.count
      let isShaded = form == .shadedStroke || form == .ribbon
      var winding: Int32 = 0
      runs.forEachRun(from: &place) { (segments: UnsafePointer<Segment>, run: Bins.Run) in
        winding += run.winding
        for segment in UnsafeBufferPointer(start: segments, count: Int(run.count)) {
          buffer.append(
            Self.word(SIMD4(lowHalf: segment.start - Self.floats(corner), highHalf: segment.delta)))
          if isShaded {
            buffer.append(
              Word(
                segment.color, segment.along.bitPattern, UInt32(segment.girths.x), UInt32(segment.girths.y)))
          }
        }
      }
      let lines = UnsafeRawPointer(buffer.start + first).assumingMemoryBound(to: SIMD4<Float>.self)
      let count = buffer.count - first
      let box: StripBox =
        if form.rawValue < Form.dot.rawValue {
          StripBox(around: lines, words: count, step: isShaded ? 2 : 1, reach: brush.reach)
        } else if form == .image || winding != 0 { .wholeTile } else { StripBox(under: lines, count: count) }
      append(box, at: corner, brush: address, words: first..<buffer.count, winding: winding, batch: batch)
    }
    flush()
  }

  /// Dots that overlap blend with each other, so each is a strip.
  private func addDots(
    _ dots: UnsafeBufferPointer<Segment>, at corner: SIMD2<Int32>, brush: UInt32, batch: Int
  ) {
    for dot in dots {
      let centre = dot.start - Self.floats(corner)
      buffer.append(Self.word(SIMD4(lowHalf: centre, highHalf: dot.delta)))
      append(
        StripBox(from: centre - dot.delta.x, to: centre + dot.delta.x), at: corner, brush: brush,
        words: buffer.count - 1..<buffer.count, color: dot.color, batch: batch)
    }
  }

  @inline(__always) private func append(
    _ box: StripBox, at corner: SIMD2<Int32>, brush: UInt32, words: Range<Int> = 0..<0, winding: Int32 = 0,
    color: UInt32 = 0, batch: Int
  ) {
    let tile = UInt32(corner.x >> 6 | (corner.y >> 6) << 8) | UInt32(truncatingIfNeeded: winding) << 16
    strips.append(
      Strip(
        batch: batch, head: Word(tile, brush, UInt32(words.lowerBound), UInt32(words.count)),
        box: box.packed(with: color)))
    counts.start[batch] += 1
    work.fragments += box.area
    work.reads += box.area * Float(words.count)
  }

  /// By batch. Within one, each tile's strips keep their order, and tiles do not overlap.
  private func sortStrips() {
    firstStrip = buffer.count
    var start = 0
    for index in batches.indices {
      batches[index].strips = start..<start + counts.start[index]
      counts.start[index] = start
      start = batches[index].strips.upperBound
    }
    for _ in 0..<2 * strips.count { buffer.append(.zero) }
    let readsUnder = batches.contains { $0.blend == .overlay }
    for strip in UnsafeBufferPointer(start: strips.start, count: strips.count) {
      buffer.start[firstStrip + 2 * counts.start[strip.batch]] = strip.head
      buffer.start[firstStrip + 2 * counts.start[strip.batch] + 1] = strip.box
      counts.start[strip.batch] += 1
      guard readsUnder else { continue }
      let corner = SIMD2(Int32(strip.head.x & 255), Int32(strip.head.x >> 8 & 255)) &* Int32(Tile.side)
      let box = batches[strip.batch].box
      batches[strip.batch].box = SIMD4(
        lowHalf: pointwiseMin(box.lowHalf, corner),
        highHalf: pointwiseMax(box.highHalf, corner &+ Int32(Tile.side)))
    }
  }

  @inline(__always) private static func word(_ numbers: SIMD4<Float>) -> Word {
    unsafeBitCast(numbers, to: Word.self)
  }
  @inline(__always) private static func floats(_ corner: SIMD2<Int32>) -> SIMD2<Float> {
    SIMD2(Float(corner.x), Float(corner.y))
  }
}
