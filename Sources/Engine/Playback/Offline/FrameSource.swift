import Drawing
import GameLoop

/// Something that can be drawn at any time, as long as time moves forward: live play, a replay or a loop.
package protocol FrameSource: AnyObject {
  var stampGrid: StampGrid { get }
  /// No afterimage lasts longer than this.
  var trailReach: Seconds { get }
  /// Paints the picture at `position`, in ticks, at the size that `list` has.
  func paint(at position: Double, into list: inout DrawList) throws
}

/// The positions at which the picture is stamped into its trails, whatever the frame rate.
package struct StampGrid: Sendable {
  package var origin: Double = 0
  package var spacing: Double = Double(Tick.rate) / 60
  /// Whether there are pictures before the origin.
  package var hasPast: Bool = false

  package init() {}
}
