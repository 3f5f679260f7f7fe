import PhaseloopBase
import PhaseloopTile

/// One thread's tile, and its place in the list of what to draw there.
final class TilePainter {
  private(set) var tile: Tile
  /// Room for a copy of the tile's pixels.
  let spare: UnsafeMutablePointer<Lanes>
  private let memory: Buffer<Lanes> = Buffer(count: 6 * Tile.vectorCount + 12 * Tile.columns)
  private var shader: FillShader
  private let frame: BinnedFrame
  private let kernel: any TileKernel
  private var hasCarries: Bool = true
  private var index: Int = 0
  private var share: Int = 0
  /// The next run to draw; nil when the tile has no more.
  private var run: UnsafeMutablePointer<Bins.Run>?

  init(frame: BinnedFrame, kernel: any TileKernel) {
    self.frame = frame
    self.kernel = kernel
    shader = FillShader(format: frame.format)
    // The buffers are staggered by a row, so that the same pixel of each falls in another cache set.
    let start: UnsafeMutablePointer<Lanes> = memory.start
    let step: Int = Tile.vectorCount + Tile.columns + 2
    let floats: UnsafeMutablePointer<Floats> = UnsafeMutableRawPointer(start + 3 * step).bindMemory(
      to: Floats.self, capacity: 2 * step + 8)
    spare = start + 2 * step
    tile = Tile(
      pixels: start, carries: start + 5 * step + 16, sources: start + step, distances: floats,
      areas: floats + step,
      touchedRows: UnsafeMutableRawPointer(start + 5 * step + 8).bindMemory(
        to: UInt64.self, capacity: Tile.columns))
    tile.distances.update(repeating: Floats(repeating: Tile.far), count: Tile.vectorCount)
  }

  func move(toColumn column: Int, row: Int) {
    index = row * frame.grid.columns + column
    if hasCarries { tile.carries.update(repeating: Lanes(repeating: 0x8080_8080), count: Tile.vectorCount) }
    hasCarries = false
    tile.x = column * Tile.side
    tile.y = row * Tile.side
    rewind()
  }

  private func rewind() {
    share = 0
    seek(frame.shares[0].firstRun(ofTile: index))
  }

  /// The plane of the next item to draw.
  var nextPlane: Plane? { run.map { frame.items.start[Int($0.pointee.item)].item.paint.plane } }

  func skip(through plane: Plane) {
    while let run, isNext(within: plane) { seek(Int(run.pointee.next)) }
  }

  /// Whether the tile has an item in `plane`. It leaves the place in the list at the start.
  func hasItems(in plane: Plane) -> Bool {
    while let run, nextPlane != plane { seek(Int(run.pointee.next)) }
    defer { rewind() }
    return run != nil
  }

  func load(_ swatch: Swatch) { kernel.copy(swatch, to: TileWindow(tile: tile.pixels)) }

  /// Goes on to the last opaque fill that covers the whole tile, since nothing before that can show.
  private func skipHidden(through plane: Plane) {
    var start = (share: share, run: run)
    var previousItem: Int32 = -1
    while let current = run, isNext(within: plane) {
      // A fill's edges in a tile come before its inside, so an inside that comes first has none.
      let coversTile = current.pointee.count == 0 && current.pointee.item != previousItem
      previousItem = current.pointee.item
      if coversTile, frame.items.start[Int(previousItem)].brush.isOpaque { start = (share, current) }
      seek(Int(current.pointee.next))
    }
    share = start.share
    run = start.run
  }

  func draw(through plane: Plane) {
    if frame.hasOpaqueFills { skipHidden(through: plane) }
    while let item = run?.pointee.item, isNext(within: plane) {
      let prepared: UnsafeMutablePointer<BinnedFrame.Prepared> = frame.items.start + Int(item)
      let brush: Brush = prepared.pointee.brush
      if brush.carries { hasCarries = true }
      switch prepared.pointee.item.form {
      case .stroke:
        forEachRun(of: item) { kernel.measureDistances(to: $0, count: Int($1.count), brush: brush, in: tile) }
        kernel.blendStroke(brush, in: tile)
      case .fill:
        var winding: Int = 0
        forEachRun(of: item) { (edges: UnsafePointer<Segment>, run: Bins.Run) in
          kernel.measureAreas(under: edges, count: Int(run.count), in: tile)
          winding += Int(run.winding)
        }
        kernel.blendFill(
          brush, winding: winding, sources: colors(of: prepared.pointee.item.paint), in: tile)
      case .image(let image):
        forEachRun(of: item) { _, _ in }
        let rows: Range<Int> = frame.list.images[image].sample(into: tile, pictureSize: frame.grid.size)
        kernel.blendImage(brush, rows: rows, swapsRedAndBlue: frame.format == .bgra, in: tile)
      }
    }
  }

  private func isNext(within plane: Plane) -> Bool { (nextPlane?.rawValue ?? .max) <= plane.rawValue }

  @inline(__always) private func forEachRun(
    of item: Int32, _ body: (UnsafePointer<Segment>, Bins.Run) -> Void
  ) {
    while let current = run?.pointee, current.item == item {
      body(frame.shares[share].segments.start + Int(current.start), current)
      seek(Int(current.next))
    }
  }

  /// Goes to a run of the current share, or for 0 to the tile's first run in a later share.
  @inline(__always) private func seek(_ position: Int) {
    var position: Int = position
    while position == 0, share + 1 < BinnedFrame.shareCount {
      share += 1
      position = frame.shares[share].firstRun(ofTile: index)
    }
    run = position == 0 ? nil : frame.shares[share].runs.start + position
  }

  private func colors(of paint: Paint) -> Swatch {
    frame.list.stops.withUnsafeBufferPointer {
      shader.colors(UnsafeBufferPointer(rebasing: $0[paint.stops]), shading: paint.shading, in: tile)
    }
  }
}
