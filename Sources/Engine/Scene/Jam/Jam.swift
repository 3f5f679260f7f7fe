import PhaseloopBase

/// What hands and hits are doing to the picture. Left alone, all of it springs back.
package struct Jam: Sendable {
  struct Wave: Sendable {
    static let life: Seconds = 1.1

    var origin: SIMD2<Double> = .zero
    var age: Seconds = life
  }

  private typealias Channel = JamControls.Channel

  /// By this long after the last touch, all has come to rest.
  private static let settling: Seconds = 3
  /// Enough for six bursts a second to run their course.
  private static let waveCount: Int = 7
  /// The mirror and the stutter stay on for this long, so that the briefest tap is seen.
  private static let shortestHold: Seconds = 0.1
  /// From one player's resting place to the next one's.
  private static let spacing: SIMD2<Double> = [0.3, -0.36]
  private static let holds: [Channel] = Channel.seats.flatMap { [$0.isTaken, $0.grip] } + Channel.hits
  private static let nobody: [Bandmate] = Array(repeating: Bandmate(), count: Channel.seats.count)

  /// As the players hold them. The next tick takes them up.
  package var dialled: JamControls = JamControls()
  /// For this many ticks it stands still, in a stage that has been wound back.
  var waiting: Int = 0
  private(set) var players: [Bandmate] = nobody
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
  var isStuttering: Bool { stutterTime > 0 }

  /// Whether a player's run of hits on the beat was completed in the last tick.
  package func isRewarded(seat: Int) -> Bool { players[seat].rewardAge == 0 }

  /// `gestures` is what the looper plays in this tick.
  mutating func tick(with gestures: JamControls, at beat: Beat) {
    guard waiting == 0 else {
      waiting -= 1
      return
    }
    guard !isAtRest || dialled != played || gestures != looped else { return }
    let isSeated = Channel.seats.map { dialled.isDown($0.isTaken) || gestures.isDown($0.isTaken) }
    for seat in players.indices {
      let rank = Double(isSeated[..<seat].count { $0 }) - Double(isSeated.count { $0 } - 1) / 2
      follow(seat: seat, gestures: gestures, home: isSeated[seat] ? Self.spacing * rank : nil, at: beat)
    }
    (played, looped) = (dialled, gestures)

    let leaning = SIMD2(played[.leanX] + looped[.leanX], played[.leanY] + looped[.leanY])
    lean.tick(toward: leaning, hertz: 4, damping: 0.55)
    punch.tick(toward: .zero, hertz: 1.7, damping: 0.55)
    for index in waves.indices { waves[index].age = min(Wave.life, waves[index].age + Tick.duration) }
    mirrorTime = hold(.mirror, after: mirrorTime)
    stutterTime = hold(.stutter, after: stutterTime)

    let isHeld = Self.holds.contains { played.isDown($0) || looped.isDown($0) }
    quiet = isHeld || leaning != .zero ? 0 : quiet + Tick.duration
    guard isAtRest else { return }
    players = players.map { (player: Bandmate) in
      var resting = Self.nobody[0]
      (resting.grip.anchor, resting.loopedGrip.anchor) = (player.grip.anchor, player.loopedGrip.anchor)
      return resting
    }
    (lean, punch) = (Spring(), Spring())
  }

  /// A seat that is not taken has no `home`, though its hand can still pull the picture.
  private mutating func follow(seat index: Int, gestures: JamControls, home: SIMD2<Double>?, at beat: Beat) {
    let seat = Channel.seats[index]
    let rest = home == nil ? .zero : players[index].home
    // A stick at rest is at home, and at full tilt it still reaches the edge.
    func place(in controls: JamControls) -> SIMD2<Double> {
      let tilt = controls.place(of: seat)
      return tilt + rest * (1 - pointwiseMax(tilt, -tilt))
    }
    var (punches, bursts) = (false, false)
    for (grip, now, before) in [(\Bandmate.grip, dialled, played), (\.loopedGrip, gestures, looped)] {
      players[index][keyPath: grip].tick(
        from: place(in: before), to: place(in: now), isGripping: now.isDown(seat.grip),
        wasGripping: before.isDown(seat.grip), ringsLong: home != nil)
      if now.isDown(seat.punch), !before.isDown(seat.punch) {
        // It lands at once, since a quick way there would sweep stripes over the same pixels twice.
        punch.position.x = max(1, punch.position.x)
        punch.velocity.x = 3
        punches = true
      }
      if now.isDown(seat.burst), !before.isDown(seat.burst) {
        // With nobody seated, the first two hands share one burst.
        let isSeconds = home == nil && now.isDown(.secondGrip) && !now.isDown(.grip)
        waves[waves.map(\.age).indexOfGreatest] = Wave(
          origin: isSeconds ? now.place(of: Channel.seats[1]) : place(in: now), age: Tick.duration)
        bursts = true
      }
    }
    let held = [dialled, gestures].first { $0.isDown(seat.grip) }.map(place)
    players[index].tick(
      seat: home, held: held, pressure: max(dialled[seat.swell], gestures[seat.swell]), punches: punches,
      bursts: bursts, at: beat)
  }

  /// The time that a hit has been on, a tick later.
  private func hold(_ hit: Channel, after time: Seconds) -> Seconds {
    let isOn = played.isDown(hit) || looped.isDown(hit) || (time > 0 && time < Self.shortestHold)
    return isOn ? max(0, time) + Tick.duration : 0
  }

  /// Adds the players to the band. Whoever holds their hand out has the tune.
  func play(into sound: inout SoundFrame) {
    func raise(_ meter: Meter, to value: Double) { sound[meter] = max(sound[meter], Float(min(1, value))) }
    for player in players {
      raise(.kick, to: player.kick)
      raise(.snare, to: player.snare)
      raise(.hit, to: max(player.kick, player.snare))
      raise(.lead, to: player.lead)
    }
    if sound[.listening] == 0, players.contains(where: { $0.presence > 0 }) { sound[.hearsBand] = 1 }
    let voices = players.reduce(0) { $0 + max(0, $1.voice) }
    guard voices > 0, let loudest = players.max(by: { $0.voice < $1.voice }) else { return }
    let tune = players.reduce(0) { $0 + max(0, $1.voice) * $1.tune } / voices
    sound[.tune] = Float(mix(Double(sound[.tune]), tune, min(1, voices)))
    if loudest.voice > 0.5 {
      sound[.melody] = Float(60 + loudest.note / 5 * 12 + [0, 2, 4, 7, 9][loudest.note % 5])
    }
  }
}

extension Jam {
  /// All of its state, for a take that starts in the middle of a jam. What is left off the end stays as it is.
  package var numbers: [Double] {
    get {
      var (copy, numbers) = (self, [Double]())
      copy.visitNumbers { numbers.append($0) }
      return numbers
    }
    set {
      var rest = newValue[...]
      visitNumbers { $0 = rest.popFirst() ?? $0 }
    }
  }

  /// What only two hands and the hits need comes first, so that a take of those can leave the rest off.
  private mutating func visitNumbers(_ visit: (inout Double) -> Void) {
    func visitAll(_ parts: [WritableKeyPath<Jam, Double>]) {
      for part in parts { visit(&self[keyPath: part]) }
    }
    func visitPoints(_ points: [WritableKeyPath<Jam, SIMD2<Double>>]) {
      visitAll(points.flatMap { [$0.appending(path: \.x), $0.appending(path: \.y)] })
    }
    func visitGrips(of seats: Range<Int>, after others: [WritableKeyPath<Jam, Spring>] = []) {
      let grips: [WritableKeyPath<Jam, Grip>] =
        seats.map { \.players[$0].grip } + seats.map { \.players[$0].loopedGrip }
      let springs = others + grips.map { $0.appending(path: \.stretch) }
      visitPoints(springs.flatMap { [$0.appending(path: \.position), $0.appending(path: \.velocity)] })
      visitPoints(grips.map { $0.appending(path: \.anchor) })
      for spring in springs { self[keyPath: spring].keepInReach() }
    }
    func visitChannels(_ channels: ArraySlice<Channel>) {
      visitAll(channels.flatMap { [\.dialled[$0], \.played[$0], \.looped[$0]] })
    }
    let (shared, seated) = (Channel.allCases.prefix { $0 != .first }, Channel.allCases.drop { $0 != .first })
    visitAll([\.mirrorTime, \.stutterTime, \.quiet])
    visitGrips(of: 0..<2, after: [\.lean, \.punch])
    visitChannels(shared)
    visitAll(waves.indices.flatMap { [\.waves[$0].age, \.waves[$0].origin.x, \.waves[$0].origin.y] })
    visitGrips(of: 2..<4)
    visitChannels(seated)
    for index in players.indices { players[index].visitNumbers(visit) }
  }
}
