import PhaseloopBase

/// Turns a layer's space about its frame's centre, and sees it in perspective. Points are in pixels from that centre:
/// to the right, down, and toward the viewer.
struct Camera {
  static let keys: [Parameter] = [Layer.pitch, Layer.yaw, Layer.perspective]
  /// What has less than this share of the eye's distance left is cut off.
  static let leastClearance: Double = 0.05
  /// In halves of the frame's shorter side, at a `perspective` of 1.
  private static let eyeDistance: Double = 3

  private let right: SIMD3<Double>
  private let down: SIMD3<Double>
  private let toward: SIMD3<Double>
  /// One over the eye's distance.
  private let lens: Double

  /// Nil for a layer that lies flat in its frame. `reach` is half of the frame's shorter side.
  init?(_ values: borrowing Values, reach: Double) {
    let pitch = values[Layer.pitch] * .pi / 180
    let yaw = values[Layer.yaw] * .pi / 180
    guard pitch != 0 || yaw != 0 || values[Layer.z] != 0 || values.pointFormula(Layer.z) != nil else {
      return nil
    }
    let front = SIMD3(-sin(yaw), 0, cos(yaw))
    right = SIMD3(cos(yaw), 0, sin(yaw))
    down = SIMD3(0, cos(pitch), 0) + front * sin(pitch)
    toward = SIMD3(0, -sin(pitch), 0) + front * cos(pitch)
    lens = values[Layer.perspective] / (Self.eyeDistance * max(reach, 1e-9))
  }

  /// How far in front of the frame a point lies, once it is turned.
  @inline(__always) func depth(of point: SIMD3<Double>) -> Double { dot(toward, point) }

  /// The share of the eye's distance that is left at a depth. Things there look one over this times as large.
  @inline(__always) func clearance(atDepth depth: Double) -> Double { 1 - depth * lens }

  @inline(__always) func project(_ point: SIMD3<Double>) -> SIMD2<Double> {
    SIMD2(dot(right, point), dot(down, point))
      / max(Self.leastClearance, clearance(atDepth: depth(of: point)))
  }
}

/// `sum()` would go through memory, a lane at a time.
@inline(__always) private func dot(_ a: SIMD3<Double>, _ b: SIMD3<Double>) -> Double {
  a.x * b.x + a.y * b.y + a.z * b.z
}
