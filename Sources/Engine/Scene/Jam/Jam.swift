import PhaseloopBase

/// What hands and hits are doing to the picture. Left alone, all of it springs back.
package struct Jam: Sendable {
  /// It holds the picture at `anchor`, and has pulled that place away by `stretch`.
  struct Hand: Sendable {
    /// A hand that goes further than this slips, and takes hold of what it passes.
    private static let longestPull: Double = 0.8
    /// A picture is wider than it is high, so the same share of it is a longer way.
    private static let shape: SIMD2<Double> = [1.5, 1]

    var anchor: SIMD2<Double> = .zero
    var stretch: Spring = Spring()

    mutating func tick(
      from before: SIMD2<Double>, to place: SIMD2<Double>, isGripping: Bool, wasGripping: Bool
    ) {
      // A wide swing dies sooner than a narrow one, which can ring on without flashing.
      let swing = hypot(Self.length(stretch.position), Self.length(stretch.velocity) / 14)
      guard isGripping else { return stretch.tick(toward: .zero, hertz: 2.3, damping: 0.14 + 0.8 * swing) }
      // One that still rings is taken up where it is, so that nothing jumps.
      if !wasGripping {
        anchor +=
          (before - anchor)
          * max(0, 1 - 6 * (Self.length(stretch.position) + Self.length(stretch.velocity) / 20))
      }
      anchor +=
        (place - anchor)
        * max(0, 1 - Self.longestPull / max(1e-9, Self.length((place - anchor) * Self.shape))) * 0.2
      stretch.tick(toward: place - anchor, hertz: 7, damping: 0.55)
    }

    private static func length(_ way: SIMD2<Double>) -> Double { hypot(way.x, way.y) }
  }

  struct Wave: Sendable {
    static let life: Seconds = 1.1

    var origin: SIMD2<Double> = .zero
    var age: Seconds = life
  }

  /// By this long after the last touch, all has come to rest.
  private static let settling: Seconds = 3
  /// Enough for six bursts a second to run their course.
  private static let waveCount: Int = 7
  /// The mirror and the stutter stay on for this long, so that the briefest tap is seen.
  private static let shortestHold: Seconds = 0.1

  /// As the players hold them. The next tick takes them up.
  package var dialled: JamControls = JamControls()
  /// For this many ticks it stands still, in a stage that has been wound back.
  var waiting: Int = 0
  /// The players' two, and then the looper's.
  private(set) var hands: [Hand] = Array(repeating: Hand(), count: 4)
  private(set) var waves: [Wave] = Array(repeating: Wave(), count: waveCount)
  private(set) var lean: Spring = Spring()
  private(set) var punch: Spring = Spring()
  /// The seconds that the mirror has been on, or none.
  private(set) var mirrorTime: Seconds = 0
  private var stutterTime: Seconds = 0
  private var played: JamControls = JamControls()
  private var looped: JamControls = JamControls()
  private var quiet: Seconds = settling

  package init() {}

  package var isAtRest: Bool { quiet >= Self.settling }
  var isLeaning: Bool { lean.position != .zero || dialled[.leanX] != 0 || dialled[.leanY] != 0 }
  var isStuttering: Bool { stutterTime > 0 }
  /// `gestures` is what the looper plays in this tick.
  mutating func tick(with gestures: JamControls) {
    guard waiting == 0 else {
      waiting -= 1
      return
    }
    guard !isAtRest || dialled != played || gestures != looped else { return }
    follow(dialled, from: played, firstHand: 0)
    follow(gestures, from: looped, firstHand: 2)
    (played, looped) = (dialled, gestures)

    let leaning = SIMD2(played[.leanX] + looped[.leanX], played[.leanY] + looped[.leanY])
    lean.tick(toward: leaning, hertz: 4, damping: 0.55)
    punch.tick(toward: .zero, hertz: 1.7, damping: 0.55)
    for index in waves.indices { waves[index].age = min(Wave.life, waves[index].age + Tick.duration) }
    mirrorTime = hold(.mirror, after: mirrorTime)
    stutterTime = hold(.stutter, after: stutterTime)

    let isHeld = ([.grip, .secondGrip] + JamControls.Channel.hits).contains {
      played.isDown($0) || looped.isDown($0)
    }
    quiet = isHeld || leaning != .zero ? 0 : quiet + Tick.duration
    guard isAtRest else { return }
    hands = hands.map { Hand(anchor: $0.anchor) }
    (lean, punch) = (Spring(), Spring())
  }

  private mutating func follow(_ now: JamControls, from before: JamControls, firstHand: Int) {
    for (hand, channels) in JamControls.Channel.ofHands.enumerated() {
      hands[firstHand + hand].tick(
        from: before.place(ofHand: hand), to: now.place(ofHand: hand), isGripping: now.isDown(channels.grip),
        wasGripping: before.isDown(channels.grip))
    }
    if now.isDown(.punch), !before.isDown(.punch) {
      // It lands at once, since a quick way there would sweep stripes over the same pixels twice.
      punch.position.x = max(1, punch.position.x)
      punch.velocity.x = 3
    }
    if now.isDown(.burst), !before.isDown(.burst) {
      let hand = now.isDown(.secondGrip) && !now.isDown(.grip) ? 1 : 0
      waves[waves.map(\.age).indexOfGreatest] = Wave(origin: now.place(ofHand: hand), age: Tick.duration)
    }
  }

  /// The time that a hit has been on, a tick later.
  private func hold(_ hit: JamControls.Channel, after time: Seconds) -> Seconds {
    let isOn = played.isDown(hit) || looped.isDown(hit) || (time > 0 && time < Self.shortestHold)
    return isOn ? max(0, time) + Tick.duration : 0
  }
}

extension Jam {
  /// All of its state, for a take that starts in the middle of a jam.
  package var numbers: [Double] {
    get { Self.parts.map { self[keyPath: $0] } }
    set { for (part, number) in zip(Self.parts, newValue) { self[keyPath: part] = number } }
  }

  private static var parts: [WritableKeyPath<Jam, Double>] {
    let controls: [WritableKeyPath<Jam, JamControls>] = [\.dialled, \.played, \.looped]
    let springs: [WritableKeyPath<Jam, Spring>] = [\.lean, \.punch] + (0..<4).map { \.hands[$0].stretch }
    var points = springs.flatMap { [$0.appending(path: \.position), $0.appending(path: \.velocity)] }
    points += (0..<4).map { \.hands[$0].anchor }
    var parts: [WritableKeyPath<Jam, Double>] = [\.mirrorTime, \.stutterTime, \.quiet]
    for point in points { parts += [point.appending(path: \.x), point.appending(path: \.y)] }
    for channel in JamControls.Channel.allCases { parts += controls.map { $0.appending(path: \.[channel]) } }
    for wave in 0..<waveCount {
      parts += [\.waves[wave].age, \.waves[wave].origin.x, \.waves[wave].origin.y]
    }
    return parts
  }
}
