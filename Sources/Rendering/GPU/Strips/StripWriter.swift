import PhaseloopBase
import PhaseloopCLanes
import PhaseloopPainting
import PhaseloopTile

/// Lays out the words of brushes and strips, as `shape.vert` and `shape.frag` read them. Strips come from the front to the back.
struct StripWriter {
  typealias Word = Strips.Word

  private enum Form: UInt32 {
    case flatStroke, shadedStroke, ribbon, dot, flatFill, fillAcross, fillDown, image
    /// Flat fills that each cover a whole tile, blended into one.
    case cover
  }

  private struct TileState {
    /// Its column and its row, a byte each.
    let place: UInt32
    /// The share of what is behind it that still shows.
    var transparency: Float = 1
    /// Its last strip, if that is a cover, and otherwise -1.
    var cover: Int = -1
  }

  private(set) var words: GrowingBuffer<Word> = GrowingBuffer()
  private(set) var work: (fragments: Float, reads: Float) = (0, 0)
  private var strips: GrowingBuffer<(head: Word, box: Word)> = GrowingBuffer()
  private let tiles: Buffer<TileState>
  /// Something may lie between the covers before this strip and the next item.
  private var firstOpenCover: Int = 0
  // Of the item at hand.
  private var brush: Brush = Brush(color: 0, alpha: 0, blend: .normal)
  private var form: Form = .cover
  private var address: UInt32 = 0

  init(grid: TileGrid) {
    tiles = Buffer(count: grid.count)
    for tile in 0..<grid.count {
      tiles[tile] = TileState(place: UInt32(tile % grid.columns | (tile / grid.columns) << 8))
    }
  }

  var stripCount: Int { strips.count }

  mutating func reset() {
    (words.count, strips.count, firstOpenCover, work) = (0, 0, 0, (0, 0))
    // The brush that all covers share.
    words.append(Word(0, Float(1).bitPattern, 0, Form.cover.rawValue))
  }

  /// For a new plane, of which the others hide nothing.
  func uncover(_ bins: inout Bins) {
    for tile in 0..<tiles.count {
      (tiles[tile].transparency, tiles[tile].cover, bins.isHidden[tile]) = (1, -1, false)
    }
  }

  mutating func closeCovers() { firstOpenCover = strips.count }

  /// Begins an item.
  mutating func take(_ brush: Brush, for item: Item, stops: UnsafeBufferPointer<Color>, image: PlacedImage?) {
    var span = SIMD2<Float>(0, 1)
    switch (item.form, item.paint.shading) {
    case (.stroke, .dots): form = .dot
    case (.stroke, _): form = brush.isRibbon ? .ribbon : brush.usesSources ? .shadedStroke : .flatStroke
    case (.fill, .across(let from, let to)): (form, span) = (.fillAcross, SIMD2(from, to))
    case (.fill, .down(let from, let to)): (form, span) = (.fillDown, SIMD2(from, to))
    case (.fill, _): form = .flatFill
    case (.image, _): form = .image
    }
    (self.brush, address) = (brush, UInt32(words.count))
    let mixing = UInt32(brush.erases ? Blend.allCases.count : Int(brush.blend.rawValue))
    words.append(
      Word(brush.color, brush.alpha.bitPattern, brush.reach.bitPattern, form.rawValue | mixing << 8))
    if let image {
      let inverse =
        SIMD4(image.yAxis.y, -image.xAxis.y, -image.yAxis.x, image.xAxis.x)
        / (image.xAxis.x * image.yAxis.y - image.xAxis.y * image.yAxis.x)
      words.append(Word(bitsOf: inverse))
      words.append(Word(bitsOf: SIMD4(lowHalf: image.origin, highHalf: .zero)))
    } else if brush.usesSources, form != .dot {
      words.append(Word(bitsOf: SIMD4(span.x, span.y, Float(stops.count), 0)))
      for stop in stops { words.append(Word(bitsOf: stop.rgba)) }
    }
  }

  /// A dot crosses no other part of itself, so it needs no tile.
  @inline(__always) mutating func add(dot: Segment) {
    strips.append(
      (Word(0, address, dot.color, 0), Word(bitsOf: SIMD4(lowHalf: dot.start, highHalf: dot.delta))))
    work.fragments += Float(dot.box.z - dot.box.x) * Float(dot.box.w - dot.box.y)
  }

  /// `bins` has the item at hand, and no other.
  mutating func addStrips(from bins: borrowing Bins) {
    let canStack = form == .flatFill && brush.canStack
    let bytes = unsafeBitCast(brush.color, to: SIMD4<UInt8>.self)
    let color =
      SIMD4(Float(bytes.x), Float(bytes.y), Float(bytes.z), brush.blend == .add ? 0 : 255)
      * (brush.alpha / 255)
    for index in 0..<bins.touched.count {
      let tile = bins.touched.start[index]
      let first = Int(bins.ends[tile].x)
      // A fill's edges in a tile come before its inside, so an inside that comes first has none.
      let isCovered = bins.runs.start[first].count == 0
      if isCovered {
        tiles[tile].transparency *= brush.transparency
        bins.isHidden[tile] = tiles[tile].transparency < Brush.leastSeen
      }
      if isCovered, canStack {
        addCover(color, to: &tiles[tile])
      } else {
        addStrip(from: first, of: bins, to: &tiles[tile])
      }
    }
  }

  /// Puts the strips after the other words, from the back to the front. Returns where they begin.
  mutating func finish() -> Int {
    let first = words.count
    for index in (0..<strips.count).reversed() {
      words.append(strips.start[index].head)
      words.append(strips.start[index].box)
    }
    return first
  }

  /// A cover needs no box, and has its premultiplied colour there. Added light has no alpha.
  @inline(__always) private mutating func addCover(_ color: SIMD4<Float>, to tile: inout TileState) {
    if tile.cover >= firstOpenCover,
      case let front = unsafeBitCast(strips.start[tile.cover].box, to: SIMD4<Float>.self),
      (front.w == 0) == (color.w == 0)
    {
      strips.start[tile.cover].box = Word(bitsOf: front + color * (1 - front.w))
      return
    }
    tile.cover = strips.count
    strips.append((Word(tile.place, 0, 0, 0), Word(bitsOf: color)))
    work.fragments += Float(Tile.side * Tile.side)
  }

  @inline(__always) private mutating func addStrip(
    from firstRun: Int, of bins: borrowing Bins, to tile: inout TileState
  ) {
    let corner = SIMD2(Float(tile.place & 255), Float(tile.place >> 8)) * Float(Tile.side)
    let isShaded = form == .shadedStroke || form == .ribbon
    let first = words.count
    // The words are written once a frame, so they have left the cache.
    lanes_prefetch(strips.start + strips.count + 16)
    var (position, winding) = (firstRun, Int32(0))
    while position != 0, case let run = bins.runs.start[position] {
      for index in run.start..<run.start + run.count {
        let segment = bins.segments.start[Int(index)]
        lanes_prefetch(words.start + words.count + 64)
        words.append(Word(bitsOf: SIMD4(lowHalf: segment.start - corner, highHalf: segment.delta)))
        guard isShaded else { continue }
        words.append(
          Word(
            segment.color, segment.along.bitPattern,
            UInt32(segment.girths.x) | UInt32(segment.girths.y) << 16, segment.overhang.x.bitPattern))
      }
      (position, winding) = (Int(run.next), winding + run.winding)
    }
    let lines = UnsafeRawPointer(words.start + first).assumingMemoryBound(to: SIMD4<Float>.self)
    let count = words.count - first
    let box: StripBox =
      if form.rawValue < Form.dot.rawValue {
        StripBox(around: lines, words: count, step: isShaded ? 2 : 1, reach: brush.reach)
      } else if form == .image || winding != 0 { .wholeTile } else { StripBox(under: lines, count: count) }
    tile.cover = -1
    strips.append(
      (
        Word(tile.place | UInt32(truncatingIfNeeded: winding) << 16, address, UInt32(first), UInt32(count)),
        box.packed
      ))
    work.fragments += box.area
    work.reads += box.area * Float(count)
  }
}

extension SIMD4<UInt32> {
  @inline(__always) package init(bitsOf numbers: SIMD4<Float>) {
    self = unsafeBitCast(numbers, to: Self.self)
  }
}
