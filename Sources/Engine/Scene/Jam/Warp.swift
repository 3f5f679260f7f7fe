import PhaseloopBase

/// How a jam displaces the picture's plane at one moment. Places count from the middle, in halves of the shorter side,
/// with y down.
struct Warp {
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
  private let pulls: [(anchor: SIMD2<Float>, stretch: SIMD2<Float>)]
  private let rings: [(origin: SIMD2<Float>, radius: Float, width: Float, height: Float)]

  /// As it was `ago`, which is at most a tick or two.
  init(_ jam: Jam, ago: Seconds, zoom extra: Double, size: PixelSize) {
    let corner = SIMD2<Float>(size.sides) / Float(min(size.width, size.height))
    func placed(_ share: SIMD2<Double>) -> SIMD2<Float> { SIMD2(Float(share.x), Float(-share.y)) * corner }
    self.corner = corner
    zoom = Float(Self.punchZoom * jam.punch.position(ago: ago).x + extra)
    pulls = (jam.players.map(\.grip) + jam.players.map(\.loopedGrip)).map {
      (anchor: placed($0.anchor), stretch: placed($0.stretch.position(ago: ago)))
    }
    .filter { $0.stretch.squaredLength > 1e-8 }
    rings = jam.waves.filter { $0.age < Jam.Wave.life }.map { (wave: Jam.Wave) in
      let age = max(0, wave.age - ago)
      return (
        origin: placed(wave.origin), radius: Float(0.12 + Self.waveSpeed * age),
        width: Float(0.3 + 0.25 * age), height: Float(0.22 * (1 - pow(age / Jam.Wave.life, 2)))
      )
    }
  }

  /// Whether a straight line may come out bent.
  var bends: Bool { !pulls.isEmpty || !rings.isEmpty }

  @inline(__always) func shift(at place: Eight) -> Eight {
    var shift = pull(at: place)
    for ring in rings {
      let away: Eight = (place.x - ring.origin.x, place.y - ring.origin.y)
      let distance = (away.x * away.x + away.y * away.y).squareRoot()
      let across = (distance - ring.radius) * (1 / ring.width)
      // A crest, and a shallow trough behind it.
      let within = (1 - across * across).atLeast(0)
      let swell = within * within * (0.7 + 2.2 * across) * ring.height / distance.atLeast(0.2)
      shift.x += away.x * swell
      shift.y += away.y * swell
    }
    return held(shift, at: place)
  }

  /// Nothing is traced beyond the edges, so nothing may come in from there.
  @inline(__always) func held(_ shift: Eight, at place: Eight) -> Eight {
    @inline(__always) func held(_ shift: SIMD8<Float>, at place: SIMD8<Float>, edge: Float) -> SIMD8<Float> {
      let distance = place.replacing(with: -place, where: place .< 0)
      let nearness = (1 - (edge - distance).atLeast(0) * (1 / Self.rim)).atLeast(0)
      return shift.replacing(with: shift * (1 - nearness * nearness), where: shift * place .< 0)
    }
    return (held(shift.x, at: place.x, edge: corner.x), held(shift.y, at: place.y, edge: corner.y))
  }

  /// The part of the shift that comes from the hands and the punch.
  @inline(__always) func pull(at place: Eight) -> Eight {
    var shift: Eight = (place.x * zoom, place.y * zoom)
    for pull in pulls {
      let away: Eight = (place.x - pull.anchor.x, place.y - pull.anchor.y)
      let squared = away.x * away.x + away.y * away.y
      let hold = (1 - squared * (1 / (Self.handReach * Self.handReach))).atLeast(0)
      shift.x += pull.stretch.x * (hold * hold * hold)
      shift.y += pull.stretch.y * (hold * hold * hold)
    }
    return shift
  }
}

extension SIMD8<Float> {
  @inline(__always) fileprivate func atLeast(_ least: Float) -> Self {
    replacing(with: least, where: self .< least)
  }
}
