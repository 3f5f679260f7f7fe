import PhaseloopBase
import PhaseloopEngine
import PhaseloopPainting
import PhaseloopPosix
import PhaseloopRaster

/// The frame, the same for every output: the stamps of its trails, its smoke, the overlays, the card and the captions. It
/// outlives a change of size or painter.
package final class Compositor {
  package enum Use: Sendable {
    /// It would rather thin a picture, or bring its smoke in late, than fall behind.
    case window
    /// Its pictures do not depend on the rate, whatever that takes.
    case export
    /// A thumbnail or a screenshot, which is drawn in the background.
    case preview
  }

  private static let thinnedLoad: Double = 0.02

  /// The picture to draw next.
  package var list: DrawList = DrawList(size: PixelSize(width: 1, height: 1))
  package var card: TitleCard?
  package var captions: Captions?
  /// Nil only between two, since a window can have one at a time.
  package var painter: (any Painter)? {
    didSet {
      clock = TrailClock(grid: clock.grid, pacing: clock.pacing)
      retire()
      if let painter { list.reset(size: painter.size) }
    }
  }

  private let sleeve: Sleeve?
  private var tracer: MixTracer
  private var clock: TrailClock
  private var smokeOpening: SmokeOpening
  /// Whether the list has been prepared since it was traced.
  private var isPrepared: Bool = false
  private var retired: DrawList = DrawList(size: PixelSize(width: 1, height: 1))
  private var isOverloaded: Bool = false

  /// Pictures are traced with `promptly`, if that is given, and the smoke of the past always with `artwork`.
  package init(
    for use: Use, artwork: (any ArtworkSource & Sendable)?, promptly: (any ArtworkSource)? = nil,
    isTransparent: Bool = false, grid: StampGrid = StampGrid(), pool: WorkerPool
  ) {
    sleeve = (promptly ?? artwork).map { Sleeve($0) }
    tracer = MixTracer(
      artwork: sleeve, isTransparent: isTransparent, budget: use == .export ? .export : .live, workers: pool)
    clock = TrailClock(grid: grid, pacing: use == .export ? .exact : .live)
    smokeOpening = SmokeOpening(for: use, beginsShow: !grid.hasPast, artwork: artwork, pool: pool)
  }

  /// One that draws on the processor, at one size. Without `smoke`, it has what suits that size.
  package static func preview(
    size: PixelSize, format: PixelFormat = .rgba, smoke: Smoke? = nil, artwork: any ArtworkSource & Sendable,
    pool: WorkerPool = WorkerPool(threadCount: 1)
  ) -> Compositor {
    let made = Compositor(for: .preview, artwork: artwork, isTransparent: format == .transparent, pool: pool)
    made.painter = Rasterizer(size: size, format: format, smoke: smoke ?? Smoke(for: size), pool: pool)
    return made
  }

  /// Whether the last picture had to leave something out.
  package var isThinned: Bool { list.isThinned || isOverloaded || painter?.isThinned == true }

  /// The last picture that was prepared.
  package var previous: DrawList { isPrepared ? list : retired }

  /// Whether the list would draw anything but the last picture, trails aside.
  package var hasChanged: Bool { smokeOpening.isUnderWay || list != previous }

  /// Makes the stamps that are due, and leaves the picture at `position` in the list. `advance` runs the show up to a position.
  /// No trail is longer than `trailReach`.
  package func compose(at position: Double, trailReach: Seconds, advance: (Double) throws -> Snapshot)
    rethrows
  {
    for number in clock.stampsDue(before: position, trailReach: trailReach) {
      let stamp = clock.grid.position(of: number)
      let snapshot = try advance(stamp)
      traceWithinBudget(snapshot)
      openSmoke(for: snapshot, at: stamp)
      painter?.stamp(list, step: clock.step(to: stamp, isShown: false))
    }
    let snapshot = try advance(position)
    traceWithinBudget(snapshot)
    if clock.pacing == .live || clock.isStamp(position) { openSmoke(for: snapshot, at: position) }
  }

  /// Leaves a picture's shapes in the list, with no regard for trails or smoke.
  package func trace(_ snapshot: Snapshot) {
    retire()
    sleeve?.playing = snapshot.playing
    let given = captions.flatMap { captions in snapshot.songTime.map { (captions: captions, time: $0) } }
    let words = given ?? (snapshot.showsLyrics ? snapshot.lyrics : nil)
    sleeve?.caption = words.map { $0.captions.text(at: $0.time) } ?? ""
    sleeve?.unsung = words.map { $0.captions.unsung(at: $0.time) } ?? 0..<0
    tracer.trace(snapshot, card: snapshot.playing.title.isEmpty ? nil : card, into: &list)
    if let sleeve { Captions.draw(from: sleeve, over: &list) }
  }

  /// Call it once the list is to be shown. Returns the step that the painter is to draw it with.
  package func prepare(at position: Double) -> TrailStep {
    isPrepared = true
    return clock.step(to: position)
  }

  /// For a picture that is drawn only now and then.
  package func frame(at position: Double) -> FrameBuffer {
    let frame = FrameBuffer(size: list.size)
    let step = prepare(at: position)
    painter?.draw(list, step: step, into: frame)
    return frame
  }

  /// The same, of a show that is not run. `boldness` multiplies the width of its lines.
  package func frame(of snapshot: Snapshot, atTick tick: Int = 0, boldness: Float = 1) -> FrameBuffer {
    let position = Double(tick - tick % 2)
    compose(at: position, trailReach: 0) { _ in snapshot }
    for index in list.items.indices { list.items[index].widenStroke(by: boldness) }
    return frame(at: position)
  }

  /// Sets a prepared list aside, to be compared with the next.
  private func retire() {
    guard isPrepared else { return }
    isPrepared = false
    swap(&list, &retired)
    list.size = retired.size
  }

  /// A picture that cannot be whole may as well be quick, so it gets a small part of the budget.
  private func traceWithinBudget(_ snapshot: Snapshot) {
    trace(snapshot)
    let overload = painter?.scales.overload(of: list)
    if let overload { list.thin(to: Self.thinnedLoad / overload) }
    isOverloaded = overload != nil
  }

  private func openSmoke(for snapshot: Snapshot, at position: Double) {
    if let painter, !isThinned { smokeOpening.update(painter, drawing: list, of: snapshot, at: position) }
  }
}
