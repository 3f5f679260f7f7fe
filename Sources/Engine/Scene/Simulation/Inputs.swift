import PhaseloopBase

/// Everything from outside that shapes a scene.
package struct Inputs: Sendable {
  /// What the controls add to each parameter: the scene's first, and then each layer's.
  var offsets: [Double]
  /// Louder, wider and brighter, 0...1.
  package var swell: Double = 0
  /// Slows the scene's time, to a freeze at 1.
  package var brake: Double = 0
  package var sound: SoundFrame = SoundFrame()

  private static let meterVariables: [(Meter, Variable)] = [
    (.level, .level), (.bass, .bass), (.mid, .mid), (.treble, .treble), (.beat, .beat),
    (.listening, .listening), (.energy, .energy),
  ]

  /// Copies `other` into the memory that this already has, so that a tick never allocates.
  mutating func assign(_ other: borrowing Inputs) {
    for slot in offsets.indices { offsets[slot] = other.offsets[slot] }
    swell = other.swell
    brake = other.brake
    sound = other.sound
  }

  func fill(_ variables: inout Variables, from earlier: borrowing Inputs, fraction: Double) {
    variables.bands = earlier.sound.bands + (sound.bands - earlier.sound.bands) * Float(fraction)
    for (meter, variable) in Self.meterVariables {
      variables[variable] = mix(Double(earlier.sound[meter]), Double(sound[meter]), fraction)
    }
  }
}
