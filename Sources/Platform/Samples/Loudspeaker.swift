import PhaseloopCSndFile

/// Where a channel belongs, as far as stereo can tell.
struct Loudspeaker {
  // Front speakers go to their own side, centres to both, and the rest to their side 3 dB down.
  private static let frontLeft: Loudspeaker = Loudspeaker(weight: [1, 0])
  private static let frontRight: Loudspeaker = Loudspeaker(weight: [0, 1])
  private static let centre: Loudspeaker = Loudspeaker(weight: [0.707, 0.707])
  private static let bass: Loudspeaker = Loudspeaker(weight: [0.5, 0.5])
  private static let left: Loudspeaker = Loudspeaker(weight: [0.707, 0])
  private static let right: Loudspeaker = Loudspeaker(weight: [0, 0.707])

  fileprivate let weight: SIMD2<Float>

  static func at(_ position: Int32) -> Loudspeaker {
    switch Int(position) {
    case SF_CHANNEL_MAP_LEFT, SF_CHANNEL_MAP_FRONT_LEFT: .frontLeft
    case SF_CHANNEL_MAP_RIGHT, SF_CHANNEL_MAP_FRONT_RIGHT: .frontRight
    case SF_CHANNEL_MAP_LFE: .bass
    case SF_CHANNEL_MAP_REAR_LEFT, SF_CHANNEL_MAP_SIDE_LEFT, SF_CHANNEL_MAP_FRONT_LEFT_OF_CENTER,
      SF_CHANNEL_MAP_TOP_FRONT_LEFT, SF_CHANNEL_MAP_TOP_REAR_LEFT:
      .left
    case SF_CHANNEL_MAP_REAR_RIGHT, SF_CHANNEL_MAP_SIDE_RIGHT, SF_CHANNEL_MAP_FRONT_RIGHT_OF_CENTER,
      SF_CHANNEL_MAP_TOP_FRONT_RIGHT, SF_CHANNEL_MAP_TOP_REAR_RIGHT:
      .right
    default: .centre
    }
  }

  /// For a file that does not say: mono, stereo, 3.0, quad, 5.0, 5.1, 6.1 or 7.1.
  static func usual(forChannels count: Int) -> [Loudspeaker] {
    switch count {
    case 1: return [.centre]
    case 4: return [.frontLeft, .frontRight, .left, .right]
    case 5: return [.frontLeft, .frontRight, .centre, .left, .right]
    case 7: return [.frontLeft, .frontRight, .centre, .bass, .centre, .left, .right]
    default:
      let layout: [Loudspeaker] = [.frontLeft, .frontRight, .centre, .bass, .left, .right, .left, .right]
      return (0..<count).map { $0 < layout.count ? layout[$0] : .centre }
    }
  }
}

extension [Loudspeaker] {
  /// How much of each goes to the left and to the right, so that together they just fill the scale.
  var weights: [SIMD2<Float>] {
    let total = reduce(SIMD2<Float>.zero) { $0 + $1.weight }.max()
    return map { $0.weight / total }
  }
}
