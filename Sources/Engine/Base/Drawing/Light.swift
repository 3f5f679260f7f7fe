/// What becomes of a picture's lit plane, beyond being drawn.
package struct Light: Equatable, Sendable {
  package var glow: Float = 0
  /// The seconds that an afterimage takes to vanish where it was left.
  package var trails: Float = 0
  /// For a picture whose afterimage drifts away as smoke, along the list's `field`.
  package var flow: Flow?

  package init(glow: Float = 0, trails: Float = 0, flow: Flow? = nil) {
    self.glow = glow
    self.trails = trails
    self.flow = flow
  }

  /// Whether what is lit has to be kept, for its glow or its trails.
  package var lingers: Bool { glow > 0 || trails > 0 }

  func mixed(with other: Light, _ amount: Float) -> Light {
    var mixed = Light(
      glow: glow + (other.glow - glow) * amount, trails: trails + (other.trails - trails) * amount)
    if let first = flow ?? other.flow?.absent, let second = other.flow ?? flow?.absent {
      let numbers = first.numbers + (second.numbers - first.numbers) * amount
      mixed.flow = Flow(life: numbers.x, pace: numbers.y, presence: numbers.z)
    }
    return mixed
  }

  func resembles(_ other: Light) -> Bool {
    let apart = (flow?.numbers ?? .zero) - (other.flow?.numbers ?? .zero)
    return abs(glow - other.glow) < 1e-3 && abs(trails - other.trails) < 1e-3 && apart.squaredLength < 1e-6
  }
}

package struct Flow: Equatable, Sendable {
  /// The seconds that smoke takes to vanish.
  package var life: Float
  /// How fast the scene's time runs: 1, or less while it is slowed.
  package var pace: Float
  /// How much of the smoke shows: 1, or less while a scene with none fades in or out.
  package var presence: Float

  package init(life: Float, pace: Float = 1, presence: Float = 1) {
    self.life = life
    self.pace = pace
    self.presence = presence
  }

  fileprivate var absent: Flow { Flow(life: life, pace: pace, presence: 0) }
  fileprivate var numbers: SIMD3<Float> { SIMD3(life, pace, presence) }
}
