import PhaseloopBase

/// Finds the bar line in live sound. On each beat, it weighs the same cues as for a whole song, over the last few bars.
struct BarTracker: Sendable {
  private static let mostBeats: Int = 40
  /// With fewer beats than this, it has no opinion.
  private static let leastBeats: Int = 8
  /// Another place in the bar must score this much better, since moving the bar line upsets a beat or two.
  private static let loyalty: Float = 9
  /// What is kept of the votes from one beat to the next.
  private static let memory: Float = 0.9

  private var votes: SIMD4<Float> = .zero
  private var lastBeat: Int?
  /// The beats that the count has yet to gain, or with 3 to lose one.
  private var owed: Int = 0
  /// The beat until which the last step is still being made.
  private var resting: Int = .min

  /// The beats to add to the count, to put the bar line in its place. `beat` is nil while the music sets none.
  mutating func correction(to beat: Beat?, hearing features: SongFeatures) -> Double {
    guard let beat else {
      self = BarTracker()
      return 0
    }
    let number = Int(beat.count.rounded(.down))
    let isNew = number != lastBeat
    if isNew, number - 1 != lastBeat { self = BarTracker() }
    lastBeat = number
    if isNew, owed == 0 { vote(at: beat, hearing: features) }
    // The clock takes over a beat to gain or lose one. Begun at these moments, it is on time again for the next.
    guard owed == 3 ? isNew : owed > 0 && beat.count - Double(number) > 0.8 && number > resting else {
      return 0
    }
    let step = owed == 3 ? -1 : 1
    owed = (owed - step) & 3
    lastBeat = number + step
    resting = number + 2
    return Double(step)
  }

  private mutating func vote(at beat: Beat, hearing features: SongFeatures) {
    let number = Int(beat.count.rounded(.down))
    let period = 60 / beat.bpm
    let latest = features.length - (beat.count - Double(number)) * period
    let count = min(Self.mostBeats, Int(latest / period))
    guard count >= Self.leastBeats else { return }
    let scores = BarLines(at: (0..<count).map { latest - Double(count - $0) * period }, in: features).scores
    let fresh = scores.indices.reduce(SIMD4<Float>.zero) {
      $0 + BarLines.votes(of: scores[$1], atBeat: number - count + $1)
    }
    votes = votes == .zero ? fresh : votes * Self.memory + fresh * (1 - Self.memory)
    let best = (0..<4).map { votes[$0] }.indexOfGreatest
    guard votes[best] > votes[0] + Self.loyalty else { return }
    votes = votes[SIMD4<Int>(0, 1, 2, 3) &+ best]
    owed = -best & 3
  }
}
