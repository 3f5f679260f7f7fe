import PhaseloopBase
import PhaseloopPosix

/// Draws a run of frames with either painter. It decides when trails are stamped, and guards a jam against flashes.
package final class FrameRenderer {
  /// The picture to stamp or draw next.
  package var list: DrawList
  /// The last picture that was prepared, before any veil.
  package private(set) var previous: DrawList
  package private(set) var clock: TrailClock
  package let painter: any Painter
  private let pool: WorkerPool
  /// Made when a jam first moves the picture.
  private var flashGuard: FlashGuard?
  /// Of the `previous` picture, if the guard has not seen that.
  private var unguardedPosition: Double?

  package init(_ painter: any Painter, clock: TrailClock, pool: WorkerPool) {
    list = DrawList(size: painter.size)
    previous = list
    self.painter = painter
    self.clock = clock
    self.pool = pool
  }

  /// Whether the last picture had to leave something out.
  package var isThinned: Bool { list.isThinned || painter.isThinned }
  /// Whether the list is the first to flow, so that its scene needs a past.
  package var needsSmoke: Bool { !painter.hasSmoke && list.light.flow?.life ?? 0 > 0 }

  /// Whether the flash guard is changing the picture, even if the list stays the same.
  package var isVeiling: Bool { flashGuard?.isVeiling == true }

  /// Adds the list to the trails.
  package func stamp(at position: Double) { painter.stamp(list, step: clock.step(to: position)) }

  /// Makes the list ready to show. Returns the step that the painter is to draw it with.
  package func prepare(at position: Double) -> TrailStep {
    let isGuarded = list.jam != nil || isVeiling
    if isGuarded, flashGuard == nil { flashGuard = FlashGuard(for: list.size, pool: pool) }
    // The jam's first jump is a swing too, so the guard must see what it jumped from.
    if isGuarded, let unguardedPosition { flashGuard?.check(&previous, at: unguardedPosition) }
    previous.copy(list)
    unguardedPosition = isGuarded ? nil : position
    if isGuarded { flashGuard?.check(&list, at: position) }
    return clock.step(to: position)
  }

  package func draw(at position: Double, into frame: FrameBuffer) {
    let step = prepare(at: position)
    painter.draw(list, step: step, into: frame)
  }

  /// For a picture that is drawn only now and then.
  package func frame(at position: Double) -> FrameBuffer {
    let frame = FrameBuffer(size: list.size)
    draw(at: position, into: frame)
    return frame
  }
}
