import PhaseloopBase

/// What the music says of the beat.
enum Pulse: Sendable {
  /// There is no sound, or no pulse in it.
  case none
  /// There was one a moment ago, as in a breakdown.
  case coasting
  /// `beat.count` is whole on the beat. With `knowsBar`, it is counted from the start of the song.
  case heard(Beat, knowsBar: Bool)
  /// From the map of a song.
  case known(Beat)
}

/// Follows the music's tempo and beat, hearing only the past.
struct BeatTracker: Sendable {
  private static let ticksBetweenLooks: Int = 6
  /// Another guess must be this much better than the one that is held.
  private static let loyalty: Float = 1.2
  /// A guess is believed once it has been this clear for a moment. Dense music never is, so less will do in sound
  /// that does not keep pausing as speech does.
  private static let clear: Float = 2.85
  private static let clearIfDense: Float = 1.7
  private static let trial: Int = Tick.count(in: 0.8)
  /// Once believed, it is followed down to this.
  private static let faint: Float = 1.3
  /// What a steady kick adds to its onset, so that the beat falls on it and not between two.
  private static let kickBonus: Float = 0.4
  /// The spectrum shows an onset this many ticks late.
  private static let delay: Double = 2
  /// The tempo is measured over as many looks as this.
  private static let baseline: Int = Tick.count(in: 16) / ticksBetweenLooks
  private static let longestBreakdown: Int = Tick.count(in: 45)
  /// After a gap this long, what comes is taken for another song.
  private static let gap: Int = Tick.count(in: 0.7)
  private static let longestSilence: Int = Tick.count(in: 4)

  /// The guess that is held, and what has been learnt by following it.
  private struct Held: Sendable {
    var guess: TempoFolds.Guess
    var count: Double
    /// In beats a tick.
    var pace: Double
    /// The count at each look since the onsets last paused.
    var counts: [Double] = []
    /// The most counts that the pace has been measured over.
    var longestRun: Int = 0
    var ticksClear: Int = 0
    var isBelieved: Bool = false
    /// The onsets that have just fallen on its beats.
    var support: Float = 0

    mutating func advance(hearing onset: Float) {
      count += pace
      let isOnBeat = abs(count - count.rounded()) < 0.05
      support = support * 0.99 + (isOnBeat ? onset : 0) + 1e-20
    }
  }

  private(set) var pulse: Pulse = .none
  private var folds: TempoFolds = TempoFolds()
  private var onsets: OnsetStrength = OnsetStrength()
  private var kick: SteadyKick = SteadyKick()
  private var held: Held?
  private var ticksOfSong: Int = 0
  private var ticksOfSilence: Int = gap
  private var ticksSinceHeard: Int = longestBreakdown

  mutating func hear(_ bands: SIMD64<Float>, isSound: Bool, isKick: Bool) {
    let strength = onsets.strength(of: bands) + (kick.hear(isKick: isKick) ? Self.kickBonus : 0)
    let onset = isSound ? strength : 0
    ticksOfSilence = isSound ? 0 : ticksOfSilence + 1
    ticksSinceHeard = ticksOfSilence > Self.longestSilence ? Self.longestBreakdown : ticksSinceHeard + 1
    let isFirst = ticksSinceHeard > ticksOfSong
    pulse = ticksSinceHeard < Self.longestBreakdown ? .coasting : .none
    if ticksOfSilence == Self.gap {
      folds = TempoFolds()
      kick = SteadyKick()
      held = nil
      ticksOfSong = 0
    }
    guard ticksOfSilence < Self.gap else { return }

    ticksOfSong += 1
    folds.add(onset)
    held?.advance(hearing: onset)
    guard ticksOfSong % Self.ticksBetweenLooks == 0 else { return }
    folds.favouredPace = kick.pace
    folds.fade(ticks: Self.ticksBetweenLooks)
    guard var beat = look() else { return }
    // Songs mostly start on a bar line. One that takes up the last one's pulse keeps its bars, as after a rest.
    let knowsBar = isFirst && ticksOfSong < Tick.count(in: 8)
    if knowsBar { beat.count += (Double(ticksOfSong) * beat.pace - beat.count).rounded() }
    pulse = .heard(beat, knowsBar: knowsBar)
    ticksSinceHeard = 0
  }

  /// Nil unless a believed pulse is being heard right now.
  private mutating func look() -> Beat? {
    var current = chooseGuess()
    defer { held = current }
    let clarity = folds.clarity(of: current.guess)
    // The share of a pile that its last 0.8 s would make up, if the onsets still came as they did.
    let isSupported = current.support > 0.05 * folds.height(of: current.guess)
    let isClear = clarity > (onsets.isHalting ? Self.clear : Self.clearIfDense)
    current.ticksClear = isClear ? current.ticksClear + Self.ticksBetweenLooks : 0
    let hasItsKick = kick.isSteady(at: folds.pace(of: current.guess)) && clarity > Self.clearIfDense
    if current.ticksClear > Self.trial || hasItsKick { current.isBelieved = true }

    let error = folds.phase(of: current.guess) - current.count
    current.count += (error - error.rounded()) * (isSupported ? 0.3 : 0.02)
    guard current.isBelieved, clarity > Self.faint, isSupported else {
      if !current.isBelieved { current.pace = folds.pace(of: current.guess) }
      if ticksSinceHeard > Tick.rate * 2 { current.counts = [] }
      current.counts += current.counts.isEmpty ? [] : [current.count]
      return nil
    }
    current.counts = current.counts.suffix(Self.baseline) + [current.count]
    current.longestRun = max(current.longestRun, current.counts.count)
    current.pace = measuredPace(of: current)
    return Beat(count: current.count + Self.delay * current.pace, bpm: current.pace * Beat.ticksPerMinute)
  }

  private func chooseGuess() -> Held {
    let best = folds.best()
    if var held {
      held.guess = folds.best(near: held.guess.tempo, phase: held.count)
      if held.guess.score > 0, best.score <= held.guess.score * Self.loyalty { return held }
    }
    return Held(guess: best, count: folds.phase(of: best), pace: folds.pace(of: best))
  }

  /// The folds' tempos are 0.6% apart, too coarse to coast on. The slope of the count is much finer.
  private func measuredPace(of held: Held) -> Double {
    let coarse = folds.pace(of: held.guess)
    let looks = Double(held.counts.count)
    guard held.counts.count * Self.ticksBetweenLooks > 2 * Tick.rate else {
      return abs(held.pace / coarse - 1) < 0.025 ? held.pace : coarse
    }
    let moment = held.counts.enumerated().reduce(0) {
      $0 + (Double($1.offset) - (looks - 1) / 2) * ($1.element - held.count)
    }
    let slope = moment / (looks * (looks * looks - 1) / 12) / Double(Self.ticksBetweenLooks)
    // After a breakdown, a short new run must not undo what a long one found.
    let trust = pow(looks / Double(held.longestRun), 8)
    // A steady kick vouches for the coarse tempo, so a slope far from that is only the count finding its place.
    let leeway = kick.isSteady(at: coarse) ? 0.005 : mix(0.025, 0.01, trust)
    return mix(held.pace, slope, trust).clamped(to: coarse * (1 - leeway)...coarse * (1 + leeway))
  }
}
