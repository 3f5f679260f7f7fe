/// Decides when pictures are stamped into their trails, for any renderer. Stamps lie on a grid of the show's time.
package struct TrailClock: Sendable {
  /// What to do when several stamps fall between two frames.
  package enum Pacing: Sendable {
    /// Make them all, so that the picture is the same at any rate.
    case exact
    /// Make only the last: live play would rather thin its trails than fall behind.
    case live
  }

  /// After a stall, smoke falls behind rather than leap.
  private static let mostSmokeSteps: Double = 15

  package let grid: StampGrid
  package let pacing: Pacing
  private var lastStamp: Int?
  /// Where the smoke has got to, in steps of the grid.
  private var lastSmoke: Double?

  package init(grid: StampGrid = StampGrid(), pacing: Pacing) {
    self.grid = grid
    self.pacing = pacing
  }

  /// The stamps to make before the frame at `position`. For the first frame, they run the trails in.
  package func stampsDue(before position: Double, trailReach: Seconds) -> Range<Int> {
    let (stamp, beyond) = locate(position)
    let end = beyond == 0 ? stamp : stamp + 1
    // An older stamp would have faded by now.
    var reach = trailReach > 0 ? Int(trailReach * Double(Tick.rate) / grid.spacing) + 2 : 0
    if pacing == .live { reach = min(reach, 1) }
    let firstUnmade = lastStamp.map { $0 + 1 } ?? (grid.hasPast ? .min : 0)
    return min(end, max(end - reach, firstUnmade))..<end
  }

  package func isStamp(_ position: Double) -> Bool { locate(position).beyond == 0 }

  /// Notes that a picture is drawn at `position`. Drawing the same position again does not fade the trails again.
  ///
  /// The window moves its smoke on with each frame that `isShown`. An export moves it only from stamp to stamp, so that it is the
  /// same at any rate, and a frame between two looks ahead.
  package mutating func step(to position: Double, isShown: Bool = true) -> TrailStep {
    let (stamp, beyond) = locate(position)
    defer { if beyond == 0 { lastStamp = stamp } }
    let place = Double(stamp) + beyond
    let movesSmoke = pacing == .live ? isShown : beyond == 0
    let smokeSteps = movesSmoke ? place - (lastSmoke ?? place - 1) : 0
    if smokeSteps > 0 { lastSmoke = place }
    return TrailStep(
      sinceLastStamp: max(0, Double(stamp - (lastStamp ?? stamp)) + beyond), isStamp: beyond == 0,
      smokeSteps: smokeSteps.clamped(to: 0...Self.mostSmokeSteps), smokeAhead: pacing == .exact ? beyond : 0)
  }

  /// The last stamp at or before `position`, and how far beyond it that lies, in steps of the grid.
  private func locate(_ position: Double) -> (stamp: Int, beyond: Double) {
    let place = (position - grid.origin) / grid.spacing
    let stamp = (place + 1e-6).rounded(.down)
    return (Int(stamp), place - stamp < 1e-6 ? 0 : place - stamp)
  }
}

/// Where a picture lies on the grid of stamps.
package struct TrailStep: Equatable, Sendable {
  package static let stampsPerSecond: Double = 60
  package static let next: TrailStep = TrailStep(
    sinceLastStamp: 1, isStamp: true, smokeSteps: 1, smokeAhead: 0)

  /// In steps of the grid.
  package let sinceLastStamp: Double
  package let isStamp: Bool
  /// How many steps the smoke moves on by, all at once.
  package let smokeSteps: Double
  /// The share of a step by which it is then shown further on, without being moved.
  package let smokeAhead: Double

  /// How much trails have lost since the last stamp, where 0xFF00 is full. Rounding up makes them reach exactly nothing in time.
  package func fade(of light: Light) -> UInt32 {
    let perStamp = (0xFF00 / (Double(light.trails) * Self.stampsPerSecond)).rounded(.up)
    return UInt32(min(perStamp * sinceLastStamp, 0xFFFF))
  }
}
