import PhaseloopBase

/// Everything from outside that shapes a scene.
package struct Inputs: Sendable {
  /// What the controls add to each parameter: the scene's first, and then each layer's. The second half
  /// holds, in the same order, how often they double it.
  var offsets: [Double]
  /// Louder, wider and brighter, 0...1.
  package var swell: Double = 0
  /// Slows the scene's time, to a freeze at 1.
  package var brake: Double = 0
  package var sound: SoundFrame = SoundFrame()

  @inline(__always) func value(of drive: Drive, slot: Int, _ variables: borrowing Variables) -> Double {
    drive.value(offset: offsets[slot], doublings: offsets[slot + offsets.count / 2], variables)
  }

  /// Copies `other` into the memory that this already has, so that a tick never allocates.
  mutating func assign(_ other: borrowing Inputs) { assign(from: other, to: other, fraction: 1) }

  /// The same, for the inputs part of the way from one tick's to the next's. The trace is not mixed.
  mutating func assign(from earlier: borrowing Inputs, to later: borrowing Inputs, fraction: Double) {
    offsets.refill(count: later.offsets.count) { mix(earlier.offsets[$0], later.offsets[$0], fraction) }
    swell = mix(earlier.swell, later.swell, fraction)
    brake = later.brake
    sound = later.sound
    guard fraction < 1 else { return }
    sound.meters = later.sound.meters.moved(toward: earlier.sound.meters, Float(1 - fraction))
    sound.bands += (earlier.sound.bands - later.sound.bands) * Float(1 - fraction)
  }
}
