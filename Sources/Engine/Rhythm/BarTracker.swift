/// Finds the bar line in live sound. On each beat, it weighs the same cues as for a whole song, over the last few bars.
struct BarTracker: Sendable {
  private static let mostBeats: Int = 40
  /// With fewer beats than this, it has no opinion.
  private static let leastBeats: Int = 8
  /// Another place in the bar must score this much better, since moving the bar line upsets a beat or two.
  private static let loyalty: Float = 9
  /// What is kept of the votes from one beat to the next.
  private static let memory: Float = 0.9

  /// A bar line that has held for this many beats is much harder to move, and outlasts a jump of the tempo.
  private static let settled: Int = 16

  private var votes: SIMD4<Float> = .zero
  private var beatsHeld: Int = 0
  private var bpm: Double?
  /// The beats until the last song has left the bars that it weighs.
  private var beatsToWait: Int = 0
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
    let isNewTempo = abs(beat.bpm / (bpm ?? beat.bpm) - 1) > 0.04
    if isNewTempo || isNew && number - 1 != lastBeat {
      let wait = isNewTempo && beatsHeld >= Self.settled ? Self.mostBeats : beatsToWait
      self = BarTracker()
      beatsToWait = wait
    }
    lastBeat = number
    bpm = beat.bpm
    if isNew { beatsToWait = max(0, beatsToWait - 1) }
    if isNew, owed == 0, beatsToWait == 0 { vote(at: beat, hearing: features) }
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
    if votes[best] < votes[0] + Self.loyalty / 3 { beatsHeld += 1 }
    guard votes[best] > votes[0] + Self.loyalty * (beatsHeld >= Self.settled ? 2.5 : 1) else { return }
    beatsHeld = 0
    votes = votes[SIMD4<Int>(0, 1, 2, 3) &+ best]
    owed = -best & 3
  }
}
