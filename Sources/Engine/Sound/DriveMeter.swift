import PhaseloopBase

/// `hit` and `drive` as they are heard. Both rest when the band does.
struct DriveMeter: Sendable {
  /// Each tick `hit` falls to this share of itself, about as `pulse(1)` does.
  private static let fall: Float = 0.945
  /// Below this share of the recent loudness, the band is not playing.
  private static let hush: Float = 0.14
  /// A pause counts as a stop once it is this many ticks longer than the music's usual ones, which last at most so long.
  private static let grace: Int = Tick.count(in: 0.06)
  private static let longestUsualPause: Int = Tick.count(in: 0.7)
  /// The drums carry the music for this many ticks after their last stroke.
  private static let drumsHold: Int = Tick.count(in: 1.6)

  private var hit: Float = 0
  private var ticksSinceDrums: Int = drumsHold
  private var loudest: Float = 0
  private var pause: Int = 0
  /// The last three pauses. The middle one in length is usual, so one break does not excuse the next.
  private var pauses: [Float] = Array(repeating: 0, count: 3)
  private var ticksSincePause: Int = 0
  private var sounding: Float = 0
  /// The energy before a stop. The band comes back with that, while `energy` takes a second to recover.
  private var energyBefore: Float = 0

  /// The frame has its `energy` already.
  mutating func show(_ playing: Playing, loudness: Float, in frame: inout SoundFrame) {
    ticksSinceDrums = playing.strokes.contains(where: \.player.isHeavy) ? 0 : ticksSinceDrums + 1
    let isPlaying = isPlaying(at: loudness)
    if !isPlaying, sounding > 0.9 { energyBefore = max(energyBefore, frame[.energy]) }
    energyBefore.approach(0, within: isPlaying ? 1 : 10)
    let energy = max(frame[.energy], energyBefore)
    hit = hit * Self.fall + 1e-20
    for stroke in playing.strokes where stroke.player.isHeavy || ticksSinceDrums > Self.drumsHold {
      let weight: Float = stroke.player.isHeavy ? 1 : stroke.player == .hat ? 0.5 : 0.85
      hit = max(hit, weight * stroke.height * (0.4 + 0.6 * energy))
    }
    sounding.approach(isPlaying ? 1 : 0, within: isPlaying ? 0.04 : 0.12)
    (frame[.hit], frame[.drive], frame[.hearsBand]) = (hit, sounding * energy, 1)
  }

  private mutating func isPlaying(at loudness: Float) -> Bool {
    loudest = max(loudness, loudest * 0.997, 1e-6)
    if loudness > Self.hush * loudest {
      ticksSincePause += 1
      if pause > 2 || ticksSincePause > 2 * Tick.rate {
        pauses.push(Float(min(pause, Self.longestUsualPause)))
        ticksSincePause = 0
      }
      pause = 0
    } else {
      pause += 1
    }
    return pause <= Self.grace + Int(1.2 * pauses.sorted()[1])
  }
}
