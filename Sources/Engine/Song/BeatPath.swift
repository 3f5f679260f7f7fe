import PhaseloopBase

/// Finds the beats that best fit both the onsets and the tempo, by dynamic programming (Ellis, 2007).
enum BeatPath {
  /// What a gap costs, times the squared logarithm of its ratio to the period.
  private static let tightness: Double = 600
  /// No beat is this many frames long.
  private static let longestGap: Int = 256
  /// A frame's rise is centred this long after the frame's start.
  private static let lateness: Seconds = -0.005

  /// What the short note of a swung rhythm counts for the beat after it.
  private static let swing: Float = 0.2

  /// In seconds.
  static func beats(of onsets: Onsets, tempo: TempoCurve) -> [Seconds] {
    var totals = Array(repeating: 0.0, count: longestGap)
    var gaps: [UInt8] = []
    var costs: [(gap: Int, cost: Double)] = []
    for frame in 0..<onsets.count {
      let period = tempo.periods[frame / TempoCurve.framesPerStep]
      if frame % TempoCurve.framesPerStep == 0 {
        costs = (Int(0.6 * period)..<Int(1.6 * period)).map {
          ($0, tightness * pow(log(Double($0) / period), 2))
        }
      }
      var best = (gap: 0, total: -Double.infinity)
      for (gap, cost) in costs {
        let total = totals[(frame - gap) & (longestGap - 1)] - cost
        if total > best.total { best = (gap, total) }
      }
      totals[frame % longestGap] = best.total + Double(weight(of: frame, in: onsets, period: period))
      gaps.append(UInt8(best.gap))
    }
    let ends = max(0, onsets.count - Int(tempo.periods.last ?? 0))..<onsets.count
    guard let last = ends.max(by: { totals[$0 % longestGap] < totals[$1 % longestGap] }) else { return [] }
    let frames = sequence(first: last) { $0 >= gaps[$0] ? $0 - Int(gaps[$0]) : nil }.reversed()
    return evened(frames.map { Double($0) / SongFeatures.frameRate + lateness })
  }

  /// In swung music a beat has a short note just before it, and none just after.
  private static func weight(of frame: Int, in onsets: Onsets, period: Double) -> Float {
    func nearby(_ middle: Int) -> Float { (middle - 2...middle + 2).reduce(0) { $0 + max(0, onsets[$1]) } }
    let own = onsets[frame]
    let third = Int(period / 3 + 0.5)
    return own > 0 ? own + swing * (nearby(frame - third) - nearby(frame + third)) : own
  }

  /// Frames are too coarse to measure a tempo by, so each beat moves to the mean of its neighbours, unless that is far.
  private static func evened(_ times: [Seconds]) -> [Seconds] {
    times.indices.map { (beat: Int) in
      let reach = min(4, beat, times.count - 1 - beat)
      let mean = times[beat - reach...beat + reach].reduce(0, +) / Double(2 * reach + 1)
      return abs(mean - times[beat]) < 0.025 ? mean : times[beat]
    }
  }
}
