import PhaseloopBase

/// Decides who sets the beat, and says so in commands whenever the clock's target needs to move.
package struct Metronome: Sendable {
  package enum Source: Sendable {
    /// The tempo that was asked for.
    case steady
    case music, taps, midi
    /// A tempo that was sent to it.
    case remote
  }

  /// A tap later than this after the last is a first tap again, and one sooner than this is a bounce.
  private static let tapGaps: ClosedRange<Int> = Tick.count(in: 0.15)...Tick.count(in: 2)
  private static let tapsAveraged: Int = 8

  package private(set) var source: Source = .steady
  package var midiClock: MIDIClock = MIDIClock()
  private let steadyTempo: Double
  private var sentTempo: Double?
  private var tick: Int = 0
  /// The ticks of the taps in this series, and how many there have been.
  private var taps: [Int] = []
  private var tapCount: Int = 0
  private var isTapped: Bool = false
  /// How far the last tap moved the target, and how far it is now to be moved back.
  private var tapShift: Double = 0
  private var pendingShift: Double = 0

  package init(bpm: Double) { steadyTempo = bpm }

  /// The first tap marks beat one of the bar, and further taps set the tempo.
  package mutating func tap() {
    let gap = taps.last.map { tick - $0 } ?? .max
    guard gap >= Self.tapGaps.lowerBound else { return }
    if gap > Self.tapGaps.upperBound {
      taps = []
      tapCount = 0
    }
    taps = taps.suffix(Self.tapsAveraged) + [tick]
    tapCount += 1
    isTapped = true
  }

  /// It holds, as a tapped tempo does.
  package mutating func set(bpm: Double) {
    sentTempo = bpm.clamped(to: Beat.tempos)
    source = .remote
  }

  /// Hands back to the music. The press that began the hold was not meant as a tap, so it is taken back.
  package mutating func handBack() {
    source = .steady
    sentTempo = nil
    taps = []
    pendingShift = -tapShift
    tapShift = 0
  }

  /// Moves the bar line by whole beats, unless the player has marked it.
  mutating func moveBarLine(by beats: Double) {
    if taps.isEmpty { pendingShift += beats }
  }

  /// Whether the player has a say in the beat, even over a take's own.
  var isInHand: Bool { [.taps, .midi, .remote].contains(source) || isTapped }

  /// Where `target` should be instead, if anywhere.
  mutating func tick(target: Beat, pulse: Pulse) -> Beat? {
    tick += 1
    var beat = target
    beat.count += pendingShift
    pendingShift = 0
    beat.bpm = sentTempo.take() ?? beat.bpm
    let clocked = midiClock.advance()
    if isTapped {
      followTap(&beat)
    } else if source != .taps, source != .remote {
      midiClock.isRunning ? follow(clocked, &beat) : follow(pulse, &beat)
    }
    guard beat != target else { return nil }
    // Rounded before it is simulated, which keeps a take's lines short.
    return Beat(count: (beat.count * 1e6).rounded() / 1e6, bpm: beat.bpm)
  }

  private mutating func followTap(_ beat: inout Beat) {
    isTapped = false
    let place = Double(tapCount - 1)
    let tapped = place + ((beat.count - place) / Beat.perBar).rounded() * Beat.perBar
    tapShift = tapped - beat.count
    beat.count = tapped
    guard let first = taps.first, let last = taps.last, last > first else { return }
    source = .taps
    beat.bpm = Double(taps.count - 1) / Double(last - first) * Beat.ticksPerMinute
  }

  /// The sender knows the bar, unless a tap has marked another.
  private mutating func follow(_ clocked: Beat?, _ beat: inout Beat) {
    guard let clocked else { return }
    beat.count += remainder(clocked.count - beat.count, taps.isEmpty ? Beat.perBar : 1)
    beat.bpm = clocked.bpm
    source = .midi
  }

  private mutating func follow(_ pulse: Pulse, _ beat: inout Beat) {
    switch pulse {
    case .none:
      source = .steady
      beat.bpm = steadyTempo
    case .coasting: break
    case .known(let known):
      let error = remainder(known.count - beat.count, taps.isEmpty ? Beat.perBar : 1)
      source = .music
      // A take needs no line for what nobody could see.
      guard abs(error) > 0.004 || abs(known.bpm / beat.bpm - 1) > 0.001 else { return }
      beat = Beat(count: beat.count + error, bpm: (known.bpm * 1000).rounded() / 1000)
    case .heard(let heard, let knowsBar):
      let error = heard.count - beat.count
      let isSamePulse =
        source == .music && abs(heard.bpm / beat.bpm - 1) < 0.01 && abs(error - error.rounded()) < 0.1
      beat.count += knowsBar && !isSamePulse && taps.isEmpty ? error : error - error.rounded()
      beat.bpm = (heard.bpm * 1000).rounded() / 1000
      source = .music
    }
  }
}
