import Sound

/// Sound that arrives while the window is open.
protocol LiveSound: AnyObject {
  /// What has been heard since the last tick: one block, but for when the two clocks have drifted apart.
  func nextBlocks(telling announce: (String) -> Void) -> [[Sample]]
}
