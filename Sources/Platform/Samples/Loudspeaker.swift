import PhaseloopCSndFile

/// Where a channel belongs, as far as stereo can tell.
enum Loudspeaker {
  case frontLeft, frontRight, centre, bass, left, right

  init(_ position: Int32) {
    switch Int(position) {
    case SF_CHANNEL_MAP_LEFT, SF_CHANNEL_MAP_FRONT_LEFT: self = .frontLeft
    case SF_CHANNEL_MAP_RIGHT, SF_CHANNEL_MAP_FRONT_RIGHT: self = .frontRight
    case SF_CHANNEL_MAP_LFE: self = .bass
    case SF_CHANNEL_MAP_REAR_LEFT, SF_CHANNEL_MAP_SIDE_LEFT, SF_CHANNEL_MAP_FRONT_LEFT_OF_CENTER,
      SF_CHANNEL_MAP_TOP_FRONT_LEFT, SF_CHANNEL_MAP_TOP_REAR_LEFT:
      self = .left
    case SF_CHANNEL_MAP_REAR_RIGHT, SF_CHANNEL_MAP_SIDE_RIGHT, SF_CHANNEL_MAP_FRONT_RIGHT_OF_CENTER,
      SF_CHANNEL_MAP_TOP_FRONT_RIGHT, SF_CHANNEL_MAP_TOP_REAR_RIGHT:
      self = .right
    default: self = .centre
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

  /// Front speakers go to their own side, centres to both, and the rest to their side 3 dB down.
  fileprivate var weight: SIMD2<Float> {
    switch self {
    case .frontLeft: [1, 0]
    case .frontRight: [0, 1]
    case .centre: [0.707, 0.707]
    case .bass: [0.5, 0.5]
    case .left: [0.707, 0]
    case .right: [0, 0.707]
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
