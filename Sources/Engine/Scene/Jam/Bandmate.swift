import PhaseloopBase

/// One player of a jam: their hand, the wave that it has drawn, and what they play of the band.
struct Bandmate: Sendable {
  /// The hand at one moment.
  struct Mark: Sendable {
    var place: SIMD2<Double> = .zero
    var swell: Double = 0
    /// How much of a wave it left.
    var ink: Double = 0
  }

  struct Hit: Sendable {
    var age: Seconds = memory
    /// 0 for a punch, and 1 for a burst.
    var sharpness: Double = 0
    /// 1 for one that was on the beat.
    var shine: Double = 0
  }

  /// It is longer than a wave, since a loop's closing fade looks further back.
  static let memory: Seconds = 4
  static let ticksPerMark: Int = 3
  /// So many hits on the beat earn the reward, which lasts this long.
  static let fullRun: Double = 8
  static let rewardLength: Seconds = 4
  /// A hit this near to a beat is on it.
  private static let tolerance: Seconds = 0.085
  /// The notes that the hand's height is divided into.
  private static let notes: Double = 10

  /// These two are the live hand's hold on the picture, and the looper's.
  var grip: Grip = Grip()
  var loopedGrip: Grip = Grip()
  /// From 0 to 1, as they come and go.
  private(set) var presence: Double = 0
  private(set) var home: SIMD2<Double> = .zero
  /// From its home.
  private var hand: Spring = Spring()
  private var swell: Double = 0
  private var ink: Double = 0
  /// The newest first.
  private(set) var marks: [Mark] = Array(repeating: Mark(), count: Tick.count(in: memory) / ticksPerMark)
  private(set) var ticksSinceMark: Double = 0
  private(set) var hits: [Hit] = Array(repeating: Hit(), count: 24)
  /// The hits on the beat so far, and how long ago the last one was.
  private(set) var run: Double = 0
  private var sinceOnBeat: Seconds = memory
  private(set) var rewardAge: Seconds = rewardLength

  // What they play, from 0 to 1. `voice` is their share of the tune.
  private(set) var kick: Double = 0
  private(set) var snare: Double = 0
  private(set) var lead: Double = 0
  private(set) var voice: Double = 0

  var now: Mark { Mark(place: home + hand.position, swell: swell, ink: ink) }
  var tune: Double { (0.5 + now.place.y / 1.8).clamped(to: 0...1) }
  /// Up a pentatonic scale from middle C.
  var note: Int { Int((tune * Self.notes).rounded()) }

  /// `seat` is where the hand rests, if the seat is taken, and `held` is where it is held, if it is.
  mutating func tick(
    seat: SIMD2<Double>?, held: SIMD2<Double>?, pressure: Double, punches: Bool, bursts: Bool, at beat: Beat
  ) {
    func follow(_ value: inout Double, _ target: Double, _ pace: Double) {
      value = abs(target - value) < 1e-3 ? target : mix(value, target, pace)
    }
    kick = punches ? 1 : kick > 1e-3 ? kick * 0.885 : 0
    snare = bursts ? 1 : snare > 1e-3 ? snare * 0.885 : 0
    if presence == 0, let seat { home = seat }
    follow(&presence, seat == nil ? 0 : 1, 0.15)
    guard presence > 0 else { return }

    let before = note
    let rest = seat ?? home
    for axis in 0..<2 { follow(&home[axis], rest[axis], 0.08) }
    if let held {
      hand.tick(toward: held - home, hertz: 7, damping: 0.7)
    } else {
      hand.ring(isLong: true)
    }
    follow(&voice, held == nil ? 0 : 1, held == nil ? 0.03 : 0.2)
    follow(&lead, 0.45 * voice, 0.1)
    if held != nil, note != before || voice < 0.25 { lead = 1 }
    follow(&swell, max(0, pressure), pressure > swell ? 0.25 : 0.06)

    for index in hits.indices { hits[index].age = min(Self.memory, hits[index].age + Tick.duration) }
    sinceOnBeat = min(Self.memory, sinceOnBeat + Tick.duration)
    rewardAge = min(Self.rewardLength, rewardAge + Tick.duration)
    if sinceOnBeat == Self.memory { run = max(0, run - 2 * Tick.duration) }
    if punches { strike(sharpness: 0, at: beat) }
    if bursts { strike(sharpness: 1, at: beat) }

    let isPlaying = held != nil || swell > 0.05 || kick + snare > 0.05 || rewardAge < Self.rewardLength / 2
    ink = (ink + (isPlaying ? 0.15 : -Tick.duration / 2)).clamped(to: 0...1)
    ticksSinceMark += 1
    if ticksSinceMark >= Double(Self.ticksPerMark) { leaveMark() }
  }

  /// A hit off the beat takes nothing away.
  private mutating func strike(sharpness: Double, at beat: Beat) {
    let period = 60 / beat.bpm
    let isOnBeat = abs(remainder(beat.count, 1)) * period < min(Self.tolerance, period / 4)
    hits[hits.map(\.age).indexOfGreatest] = Hit(age: 0, sharpness: sharpness, shine: isOnBeat ? 1 : 0)
    guard isOnBeat, sinceOnBeat > period / 2 || sinceOnBeat == Self.memory else { return }
    sinceOnBeat = 0
    run = run.rounded(.up) + 1
    if run >= Self.fullRun { (run, rewardAge) = (0, 0) }
  }

  /// Rounded, which keeps the start of a take short.
  private mutating func leaveMark() {
    func rounded(_ value: Double) -> Double { (value * 1e4).rounded() / 1e4 }
    let mark = now
    marks.removeLast()
    marks.insert(
      Mark(
        place: SIMD2(rounded(mark.place.x), rounded(mark.place.y)), swell: rounded(swell), ink: rounded(ink)),
      at: 0)
    ticksSinceMark = 0
  }

  /// All of its state but the grips.
  mutating func visitNumbers(_ visit: (inout Double) -> Void) {
    for part in [
      \Bandmate.presence, \.home.x, \.home.y, \.hand.position.x, \.hand.position.y, \.hand.velocity.x,
      \.hand.velocity.y, \.swell, \.ink, \.ticksSinceMark, \.run, \.sinceOnBeat, \.rewardAge, \.kick, \.snare,
      \.lead, \.voice,
    ] {
      visit(&self[keyPath: part])
    }
    for index in hits.indices {
      for part in [\Hit.age, \.sharpness, \.shine] { visit(&hits[index][keyPath: part]) }
    }
    for index in marks.indices {
      for part in [\Mark.place.x, \.place.y, \.swell, \.ink] { visit(&marks[index][keyPath: part]) }
    }
  }
}
