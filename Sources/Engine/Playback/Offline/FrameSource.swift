import PhaseloopBase

/// A replay or a loop, which can be drawn at any time as long as time moves forward.
package protocol FrameSource: AnyObject {
  var stampGrid: StampGrid { get }
  /// No afterimage lasts longer than this.
  var trailReach: Seconds { get }
  /// For a picture that flows, at the position last reached.
  var smokePast: SmokePast? { get }

  /// Runs the ticks up to `position`.
  func advance(to position: Double) throws
  /// Traces the picture at the position last reached, at the size that `list` has.
  func trace(into list: inout DrawList)
}
