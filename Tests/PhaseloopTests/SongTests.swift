import PhaseloopBase
import PhaseloopEngine
import PhaseloopStorage
import Testing

extension Music {
  var song: SongMap {
    var survey = Survey(rate: Audio.rate)
    survey.hear(samples)
    return survey.finish()
  }
}

/// What is found in a whole song before it plays.
struct SongTests {
  @Test(
    "the beats, bars and drop are found after a late start or a pickup", arguments: [92.0, 128, 174],
    [0, 1, 3])
  func arrangement(bpm: Double, pickup: Int) throws {
    var music = Music()
    music.rest(seconds: 0.83 * Double(pickup))
    music.add(seconds: Double(pickup) * 60 / bpm) {
      0.4 * exp(-flooredRemainder($0, 60 / bpm) / 0.05) * sin(3000 * $0)
    }
    let parts = music.playSong(bpm: bpm)
    let song = music.song
    #expect(abs(song.bpm - bpm) < 0.3)
    let first = song.beat(at: music.beats[0]).count
    #expect(abs(remainder(first, 4)) < 0.06)
    for (index, time) in music.beats.enumerated() where music.kicks.contains(time) {
      #expect(
        abs(song.beat(at: time).count - first.rounded() - Double(index)) * 60 / bpm < 0.03, "beat \(index)")
    }
    let drops = song.sections.filter { $0.isDrop && $0.start > music.beats[4] }
    try #require(drops.count == 1)
    #expect(abs(drops[0].start - (try #require(parts[.drop]).lowerBound)) < 0.03)
    #expect(song.peak.start == drops[0].start)
    #expect(
      song.sections.contains {
        abs($0.start - (parts[.breakdown]?.lowerBound ?? 0)) < 0.07 && $0.strength < 0.3
      })
  }

  @Test("it follows a tempo that drifts, and then another song")
  func changingTempo() {
    var music = Music()
    for bar in 0..<24 { music.play(.groove, bars: 1, bpm: 112 + 0.75 * Double(bar)) }
    music.play(.drop, bars: 16, bpm: 97)
    let song = music.song
    let missed = music.beats.count { abs(remainder(song.beat(at: $0).count, 1)) > 0.1 }
    #expect(missed <= 4)
  }

  @Test("speech, a drone, silence and a song of one loudness have no drop, ahead or live", arguments: 0..<4)
  func noDrop(kind: Int) {
    var music = Music()
    music.rest(seconds: 3)
    switch kind {
    case 0: music.speak(seconds: 30)
    case 1: music.add(seconds: 20) { 0.3 * fastSine(345 * $0) + 0.1 * fastSine(693 * $0) * (1 + sin($0 / 2)) }
    case 2: music.rest(seconds: 5)
    default: music.play(.drop, bars: 12, bpm: 124)
    }
    #expect(!music.song.sections.contains(where: \.isDrop) && music.song.hasPulse == (kind == 3))
    #expect(music.frames().peak(.drop) == 0)
  }

  @Test("live, a drop is noticed within a beat", arguments: [92.0, 174])
  func liveDrop(bpm: Double) throws {
    var music = Music()
    let drop = try #require(music.playSong(bpm: bpm, bars: 4)[.drop]).lowerBound
    let frames = music.frames()
    let found = frames.indices.filter { frames[$0][.drop] == 1 }.map(Tick.seconds)
    #expect(found.count == 1 && (drop - 0.01..<drop + 60 / bpm).contains(found[0]))
  }

  @Test("live, the bar line is found in a song that is joined in the middle of a bar", arguments: [1, 2, 3])
  func liveBars(skipped: Int) throws {
    var music = Music()
    music.play(.drop, bars: 14, bpm: 120)
    let rig = try Rig()
    for block in music.blocks().dropFirst(60 * skipped) { rig.tick(hearing: [block]) }
    #expect(abs(remainder(rig.stage.beatClock.beats(), 4)) < 0.1)
  }

  @Test("build rises to the drop, drop falls after it, progress runs through, and energy steps at once")
  func meters() throws {
    var music = Music()
    let parts = music.playSong(bpm: 120, bars: 4)
    let (drop, breakdown) = (
      try #require(parts[.drop]).lowerBound, try #require(parts[.breakdown]).lowerBound
    )
    let song = music.song
    let rig = try Rig()
    try rig.record()
    let frames = music.blocks().enumerated().map { (tick: Int, block: [Sample]) in
      rig.session.tick(hearing: [block], at: SongPlace(time: Tick.seconds(in: tick), in: song))
      return rig.stage.dialled.sound
    }
    func meter(_ meter: Meter, at time: Seconds) -> Float { frames[Tick.count(in: time)][meter] }
    #expect(
      meter(.build, at: 4) == 0 && abs(meter(.build, at: drop - 4) - 0.75) < 0.02
        && meter(.build, at: drop + 0.05) == 0)
    #expect(
      meter(.drop, at: drop - 0.05) == 0 && meter(.drop, at: drop + 0.05) > 0.9
        && meter(.drop, at: drop + 3.1) == 0)
    #expect(abs(meter(.progress, at: 8) - 0.25) < 0.001)
    #expect(
      meter(.energy, at: breakdown - 0.1) > 0.7 && meter(.energy, at: breakdown + 0.1) < 0.3
        && meter(.energy, at: drop + 0.05) > 0.8)
    #expect(try endOf(try rig.take()).stage.dialled.sound.meters == frames.last?.meters)
  }

  @Test(
    "after some seconds of silence a scene moves as it does with no source, and sound brings it back at once")
  func silence() {
    var music = Music()
    music.play(.drop, bars: 1, bpm: 120)
    music.rest(seconds: 7)
    music.play(.drop, bars: 1, bpm: 120)
    let frames = music.frames()
    #expect(
      frames[seconds: 0..<5].allSatisfy { $0[.listening] == 1 }
        && frames[seconds: 8..<9].peak(.listening) == 0)
    #expect(frames[seconds: 9.2..<11].allSatisfy { $0[.listening] == 1 })
  }

  @Test("`sections` prints a song, --at peak starts at its drop, and --no-lookahead knows of no build")
  func commands() throws {
    let box = try Sandbox()
    var music = Music()
    _ = music.playSong(bpm: 120, bars: 4)
    try music.write(to: "a.wav", in: box)
    let rows = try box.run("phaseloop sections a.wav").output.split(separator: "\n").map {
      $0.split(separator: " ")
    }
    #expect(
      rows[0] == ["tempo:", "120.0", "bpm"] && rows.last?.prefix(2) == ["0:24.0", "4"]
        && rows.last?.last == "drop")
    func shown(_ meter: String, _ options: String) throws -> Double {
      try box.write(
        "a.json", #"{"layers": [{"shape": "formula", "y": "0", "lineWidth": 4000, "alpha": "\#(meter)"}]}"#)
      return try box.still("a.json --audio a.wav \(options)").green(80, 45)
    }
    #expect(
      try shown("drop", "--at peak") > 0.98 && shown("build", "--at 23") > 0.9
        && shown("build", "--at 23 --no-lookahead") == 0)
    for line in ["sections", "sections missing.wav", "render siri --at peak -o a.png"] {
      #expect(try box.attempt("phaseloop \(line)").status == 2, "\(line)")
    }
  }

  @Test(
    "a sound of any length and rate has a map", arguments: [0, 1, 300, 5000, 60_000], [200, 8000, 384_000])
  func shortSounds(count: Int, rate: Int) {
    var survey = Survey(rate: rate)
    survey.hear((0..<count).map { $0 % 100 < 3 ? 1 : 0 })
    let song = survey.finish()
    #expect(
      song.sections[0].start == 0 && Beat.tempos.contains(song.bpm) && song.beat(at: 1e5).count.isFinite)
  }
}
