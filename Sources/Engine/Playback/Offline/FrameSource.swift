import PhaseloopBase

/// A replay or a loop, which can be drawn at any time as long as time moves forward.
package protocol FrameSource: AnyObject {
  var stampGrid: StampGrid { get }

  /// Runs the ticks up to `position`.
  @discardableResult func advance(to position: Double) throws -> Snapshot
}
