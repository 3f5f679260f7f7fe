/// What becomes of a picture's lit plane, beyond being drawn.
package struct Light: Equatable, Sendable {
  package var glow: Float = 0
  /// The seconds that an afterimage takes to vanish.
  package var trails: Float = 0

  package init(glow: Float = 0, trails: Float = 0) {
    self.glow = glow
    self.trails = trails
  }

  func mixed(with other: Light, _ amount: Float) -> Light {
    Light(glow: glow + (other.glow - glow) * amount, trails: trails + (other.trails - trails) * amount)
  }

  func resembles(_ other: Light) -> Bool {
    abs(glow - other.glow) < 1e-3 && abs(trails - other.trails) < 1e-3
  }
}
