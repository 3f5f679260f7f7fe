import PhaseloopBase
import PhaseloopEngine

/// Sound that arrives while the window is open.
package protocol AudioSource: AnyObject {
  var playing: NowPlaying? { get }
  /// Where a sound file is.
  var place: SongPlace? { get }

  /// What has been heard since the last tick: one block, but for when the two clocks have drifted apart.
  /// `ticksToFollow` are those that the same frame has yet to run. The picture is wanted `delay` ticks late.
  func nextBlocks(ticksToFollow: Int, delay: Int, telling announce: (String) -> Void) -> [[Sample]]
}
