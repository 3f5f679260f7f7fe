import PhaseloopBase
import PhaseloopEngine
import Testing

struct BeatTests {
  /// The beat clock after each tick of live play.
  private func follow(_ music: Music, rig: Rig? = nil) throws -> [BeatClock] {
    let rig = try rig ?? Rig()
    let clocks = music.blocks().map { (block: [Sample]) in
      rig.tick(hearing: [block])
      return rig.stage.beatClock
    }
    // Smooth, and never backward.
    #expect(
      zip(clocks, clocks.dropFirst()).allSatisfy {
        (0.3...1.8).contains(($1.beats() - $0.beats()) * 7200 / $1.bpm)
      })
    return clocks
  }

  /// How many seconds the clock is off at the worst of the music's beats in `range`.
  private func worstError(_ clocks: [BeatClock], _ music: Music, in range: Range<Seconds>) -> Seconds {
    music.beats.filter(range.contains).map { (time: Seconds) in
      let moment = Moment(position: time * Double(Tick.rate))
      let clock = clocks[moment.tick - 1]
      let beats = clock.beats(at: moment.fraction)
      return abs(beats - beats.rounded()) * 60 / clock.bpm
    }.max() ?? .infinity
  }

  @Test(
    "it locks to a song, coasts through its breakdown, and has the drop on a bar line",
    arguments: [90.0, 104, 128, 140, 174])
  func song(bpm: Double) throws {
    var music = Music()
    let parts = music.playSong(bpm: bpm)
    let clocks = try follow(music)
    #expect(worstError(clocks, music, in: try #require(parts[.groove]).after(6)) < 0.025)
    #expect(worstError(clocks, music, in: 6..<music.length) < 0.05)
    #expect(clocks[seconds: 6..<music.length].allSatisfy { abs($0.bpm / bpm - 1) < 0.01 })
    let drop = clocks[Tick.count(in: try #require(parts[.drop]).lowerBound)].beats() / 4
    #expect(abs(drop - drop.rounded()) < 0.05)
  }

  @Test(
    "it finds the next song within about five seconds, with a gap or without", arguments: [0.0, 2],
    [100.0, 140])
  func nextSong(gap: Seconds, bpm: Double) throws {
    var music = Music()
    music.play(.drop, bars: 8, bpm: 124)
    music.rest(seconds: gap)
    let next = music.play(.groove, bars: 8, bpm: bpm)
    let clocks = try follow(music)
    #expect(worstError(clocks, music, in: next.after(5.5)) < 0.05)
    #expect(abs(try #require(clocks.last).bpm / bpm - 1) < 0.003)
  }

  @Test("under speech or a drone, and once the music is over, it runs at the tempo that was asked for")
  func noPulse() throws {
    var music = Music()
    music.speak(seconds: 30)
    music.play(.breakdown, bars: 4, bpm: 120)
    let song = music.play(.drop, bars: 5, bpm: 140)
    music.rest(seconds: 6)
    let clocks = try follow(music, rig: try Rig("siri", bpm: 97))
    #expect(clocks[seconds: 0..<song.lowerBound].allSatisfy { $0.bpm == 97 })
    #expect(abs(clocks[Tick.count(in: song.upperBound)].bpm - 140) < 1)
    #expect(clocks.last?.bpm == 97)
  }

  @Test("in silence, beats count at --bpm, and pulse(n) is 1 at every nth and falls away")
  func silence() throws {
    let box = try Sandbox()
    try box.write(
      "a.json", #"{"layers": [{"shape": "formula", "y": "0", "lineWidth": 2000, "alpha": "pulse(2)"}]}"#)
    let levels = try box.frames("a.json --bpm 100 --duration 3 --fps 10", width: 8, height: 8).map {
      $0.green(4, 4)
    }
    for (frame, level) in levels.enumerated() {
      #expect(abs(level - pow(1 - Double(frame % 12) / 12, 3)) < 0.005)
    }
  }

  @Test("the first tap marks beat one, more set the tempo at their press, and a hold hands back")
  func taps() throws {
    let rig = try Rig()
    rig.run(1.3)
    rig.tap("t")
    rig.run(4)
    #expect(abs(remainder(rig.stage.beatClock.beats(), 4)) < 0.001)
    #expect(rig.player.show.beatSource == "steady")
    rig.run(0.4)
    for held in [0.05, 0.5, 0.2, 0.4] {
      rig.send(.padButton(0, "leftstick", isDown: true))
      rig.run(held)
      rig.send(.padButton(0, "leftstick", isDown: false))
      rig.run(0.6 - held)
    }
    rig.run(2.4)
    #expect(rig.stage.beatClock.bpm == 100)
    #expect(abs(remainder(rig.stage.beatClock.beats(), 4)) < 0.001)
    #expect(rig.player.show.beatSource == "taps")

    var music = Music()
    music.play(.drop, bars: 4, bpm: 130)
    #expect(try follow(music, rig: rig).last?.bpm == 100)
    rig.send(.key("t", isDown: true, withControl: false))
    #expect(abs(try #require(try follow(music, rig: rig).last).bpm - 130) < 1)
    #expect(rig.player.show.beatSource == "music")
  }

  @Test("a freeze holds the count, which then finds its place in the bar again")
  func freeze() throws {
    let rig = try Rig()
    rig.push("lefttrigger", for: 1.3)
    #expect(rig.stage.beatClock.beats() < 0.2)
    rig.run(4.7)
    #expect(abs(remainder(rig.stage.beatClock.beats(), 4)) < 0.001)
  }

  @Test("a take with sound and taps replays with the same beats")
  func replay() throws {
    var music = Music()
    music.play(.drop, bars: 4, bpm: 133)
    let rig = try Rig()
    rig.run(0.7)
    try rig.record()
    rig.tap("t")
    let live = try follow(music, rig: rig).map { $0.beats() }
    let playback = try Playback(PlaybackInput(try rig.take()))
    let replayed = try live.indices.map { (tick: Int) in
      try playback.advance(to: Double(tick + 1))
      return playback.mixer.stage.beatClock.beats()
    }
    #expect(replayed == live)
  }

  @Test(
    "--at gives the frames of a render from the start", arguments: ["beats.json", "meters.json", "list.json"])
  func startingLate(input: String) throws {
    let box = try Sandbox()
    var music = Music()
    _ = music.playSong(bpm: 126, bars: 9)
    try music.write(to: "song.wav", in: box)
    let layer = #"{"layers": [{"shape": "siri", "lineWidth": 40, "amplitude": "#
    try box.write("beats.json", layer + #""pulse(4) + level"}]}"#)
    try box.write("meters.json", layer + #""energy + level + band(0.3) + beat - 1"}]}"#)
    try box.write(
      "list.json", #"{"playlist": [{"play": "meters.json", "bars": 3}, {"play": "beats.json", "bars": 2}]}"#)
    let whole = try box.frames("\(input) --audio song.wav --fps 5", width: 64, height: 36)
    #expect(
      try box.frames("\(input) --audio song.wav --fps 5 --at 65", width: 64, height: 36)
        == Array(whole[325...]))
  }

  @Test("an entry given in bars changes on the bar line")
  func bars() throws {
    let rig = try Rig(
      scene: #"{"playlist": [{"play": "siri", "seconds": 1.7}, {"play": "ring", "bars": 2}]}"#)
    rig.run(6)
    #expect(rig.player.show.history.name == "ring")
    rig.tick()
    #expect(rig.player.show.history.name == "siri")
  }

  @Test(
    "a loop holds whole bars, or whole beats if it is short, and says what that changes",
    arguments: [
      ("--bpm 124 --bars 8", "124 becomes 124.004, for exactly 32 beats"),
      ("--duration 7.3", "exactly 16 beats"),
      ("--duration 2.6", "exactly 5 beats"),
    ])
  func loops(options: String, note: String) throws {
    let box = try Sandbox()
    try box.write(
      "a.json", #"{"layers": [{"shape": "tapered", "amplitude": "pulse(3) + pulse(8) + fract(beats)"}]}"#)
    let errors = try box.run("phaseloop render a.json --loop \(options) --size 64x36 -o a.png").errors
    #expect(errors.contains(note))
    #expect(!errors.contains("cross-fade"))
  }
}
