import PhaseloopBase

/// How a jam displaces the picture's plane at one moment. Places count from the middle, in halves of the shorter side,
/// with y down.
struct Warp {
  private struct Pull {
    let anchor: SIMD2<Float>
    let stretch: SIMD2<Float>
  }

  private struct Ring {
    let origin: SIMD2<Float>
    let radius: Float
    let width: Float
    let height: Float
  }

  /// A hand moves nothing further from it than this.
  private static let handReach: Float = 1.15
  private static let punchZoom: Double = 0.26
  private static let waveSpeed: Double = 2.5
  /// What is within this of an edge is held by it, as a string is at its ends.
  private static let rim: Float = 0.6

  /// 0 leaves the picture's size as it is.
  let zoom: Float
  /// The bottom right corner.
  let corner: SIMD2<Float>
  private let pulls: [Pull]
  private let rings: [Ring]

  /// As it was `ago`, which is at most a tick or two.
  init(_ jam: Jam, ago: Seconds, zoom extra: Double, size: PixelSize) {
    let corner = SIMD2(Float(size.width), Float(size.height)) / Float(min(size.width, size.height))
    func placed(_ share: SIMD2<Double>) -> SIMD2<Float> { SIMD2(Float(share.x), Float(-share.y)) * corner }
    self.corner = corner
    zoom = Float(Self.punchZoom * jam.punch.position(ago: ago).x + extra)
    pulls = (jam.players.map(\.grip) + jam.players.map(\.loopedGrip)).map {
      Pull(anchor: placed($0.anchor), stretch: placed($0.stretch.position(ago: ago)))
    }
    .filter { ($0.stretch * $0.stretch).sum() > 1e-8 }
    rings = jam.waves.filter { $0.age < Jam.Wave.life }.map { (wave: Jam.Wave) in
      let age = max(0, wave.age - ago)
      return Ring(
        origin: placed(wave.origin), radius: Float(0.12 + Self.waveSpeed * age),
        width: Float(0.3 + 0.25 * age),
        height: Float(0.22 * (1 - pow(age / Jam.Wave.life, 2))))
    }
  }

  /// Whether a straight line may come out bent.
  var bends: Bool { !pulls.isEmpty || !rings.isEmpty }

  @inline(__always) func shift(at place: SIMD2<Float>) -> SIMD2<Float> {
    var shift = place * zoom + pull(at: place)
    for ring in rings {
      let away = place - ring.origin
      let distance = (away * away).sum().squareRoot()
      let across = (distance - ring.radius) / ring.width
      guard abs(across) < 1 else { continue }
      // A crest, and a shallow trough behind it.
      let swell = (1 - across * across) * (1 - across * across) * (0.7 + 2.2 * across)
      shift += away * (ring.height * swell / max(distance, 0.2))
    }
    return held(shift, at: place)
  }

  /// Nothing is traced beyond the edges, so nothing may come in from there.
  @inline(__always) func held(_ shift: SIMD2<Float>, at place: SIMD2<Float>) -> SIMD2<Float> {
    let nearness =
      1 - ((corner - pointwiseMax(place, -place)) / Self.rim).clamped(lowerBound: .zero, upperBound: .one)
    return shift.replacing(with: shift * (1 - nearness * nearness), where: shift * place .< 0)
  }

  /// The hands' part of the shift.
  @inline(__always) func pull(at place: SIMD2<Float>) -> SIMD2<Float> {
    var shift = SIMD2<Float>.zero
    for pull in pulls {
      let away = place - pull.anchor
      let hold = max(0, 1 - (away * away).sum() / (Self.handReach * Self.handReach))
      shift += pull.stretch * (hold * hold * hold)
    }
    return shift
  }
}
