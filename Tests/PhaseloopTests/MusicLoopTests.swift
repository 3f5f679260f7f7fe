import PhaseloopBase
import PhaseloopEngine
import PhaseloopStorage
import Testing

/// Loops whose sound has no seam either.
struct MusicLoopTests {
  private static let small: String = "--size 16x16 --force"

  /// A folder with song.wav, of so many bars of each at 120 bpm.
  private func song(breakdown: Int, drop: Int) throws -> Sandbox {
    let box = try Sandbox()
    var music = Music()
    music.play(.breakdown, bars: breakdown, bpm: 120)
    music.play(.drop, bars: drop, bpm: 120)
    try music.write(to: "song.wav", in: box)
    return box
  }

  /// A kick on every beat, from `delay` on. The tempo rises by `drift` in each second.
  private func kicks(bpm: Double, drift: Double = 0, delay: Seconds = 0) -> (music: Music, beats: [Seconds]) {
    var (music, beats) = (Music(), [Seconds]())
    music.rest(seconds: delay)
    while music.length < 32 {
      beats.append(music.length)
      music.add(seconds: 60 / (bpm + drift * music.length)) {
        0.8 * exp(-14 * $0) * sin(tau * (50 * $0 + 3 * (1 - exp(-40 * $0))))
      }
    }
    return (music, beats)
  }

  @Test(
    "bars are the song's, and the beat across the join is as long as the one before it",
    arguments: [
      (128.0, 0.0, 0.0, "60", "mov"), (128, 0, 3.37, "29.97", "mp4"), (113, 0.15, 0.2, "50", "webm"),
      (141.3, -0.1, 1, "29.97", "mov"),
    ])
  func beat(bpm: Double, drift: Double, delay: Seconds, rate: String, suffix: String) throws {
    let box = try Sandbox()
    let (music, beats) = kicks(bpm: bpm, drift: drift, delay: delay)
    try music.write(to: "song.wav", in: box)
    for start in [0, 17.2] {
      try box.run(
        "phaseloop render sine --audio song.wav --loop --at \(start) --bars 4 --fps \(rate) \(Self.small) -o a.\(suffix)"
      )
      let sound = try LoopSound("a.\(suffix)", in: box)
      let strokes = sound.strokes
      try #require(strokes.count == 3 * 16 && strokes[0] < 0.025, "\(strokes)")
      #expect(abs((strokes[16] - strokes[15]) - (strokes[15] - strokes[14])) < 0.004)
      let first = try #require(beats.firstIndex { $0 > max(start, delay) - 0.1 })
      #expect(abs(sound.length - (beats[first + 16] - beats[first])) < 0.06)
      let frames = try box.decode("a.\(suffix)", width: 16, height: 16).count
      #expect(
        abs(
          Double(sound.count) - Double(frames) * 48_000 / (rate == "29.97" ? 30 / 1.001 : Double(rate) ?? 0))
          <= 0.5)
    }
    #expect(try box.frames("sine --audio song.wav --loop --bpm 100 --bars 2 --fps 10").count == 48)
  }

  /// At 220.25 Hz, the wave at the end of two seconds is just the opposite of that at the start.
  @Test(
    "a held note neither dips nor clicks, wherever the loop lies in it",
    arguments: [
      (220.25, "--at 1 --duration 2"), (440, "--at 0.5 --duration 2.51"), (1003.1, "--duration 3"),
      (200.1, ""),
      (330.3, "--at best --duration 2.5"),
    ])
  func heldNote(hertz: Double, excerpt: String) throws {
    let box = try Sandbox()
    try box.run("sox -n -r 44100 -b 16 -D note.wav synth 5 sine \(hertz) vol 0.5")
    for (rate, video) in [("29.97", "a.mov"), ("50", "a.mov"), ("60", "a.mp4")] {
      try box.run(
        "phaseloop render sine --audio note.wav --loop \(excerpt) --fps \(rate) \(Self.small) -o \(video)")
      let sound = try LoopSound(video, in: box)
      #expect(sound.levelsAtJoin.allSatisfy { abs($0) < 1 }, "\(rate): \(sound.levelsAtJoin)")
      // AAC has noise of its own where its packets begin and end.
      if video == "a.mov" { #expect(sound.bendAtJoin < 1.5, "\(rate)") }
    }
  }

  @Test("an MP4 states its sound to be exactly as long as its picture")
  func statedLength() throws {
    let box = try Sandbox()
    try box.run("sox -n noise.wav synth 3 pinknoise")
    try box.run(
      "phaseloop render sine --audio noise.wav --loop --duration 2.03 --fps 60 \(Self.small) -o a.mp4")
    #expect(
      try box.run("ffprobe -v error -show_entries stream=start_time,duration -of csv=p=0 a.mp4").output
        == "0.000000,2.033333\n0.000000,2.033333\n")
    #expect(try LoopSound("a.mp4", in: box).levelsAtJoin.allSatisfy { abs($0) < 6 })
  }

  @Test(
    "the best loop is strong, and is as long as it may be",
    arguments: [("", 8), ("--duration 8", 4), ("--duration 7.49", 4), ("--duration 7", 2), ("--bars 3", 3)])
  func best(length: String, bars: Int) throws {
    let box = try Sandbox()
    var music = Music()
    music.play(.groove, bars: 4, bpm: 128, gain: 0.3)
    music.play(.breakdown, bars: 8, bpm: 128)
    let strong = music.play(.drop, bars: 14, bpm: 128)
    music.play(.breakdown, bars: 6, bpm: 128)
    try music.write(to: "song.wav", in: box)
    let outcome = try box.run(
      "phaseloop render sine --audio song.wav --loop --at best \(length) \(Self.small) -o -")
    let said = try #require(
      outcome.errors.firstMatch(of: /starts at 0:([\d.]+) and lasts [\d.]+ s: (\d+) bars at ([\d.]+) bpm/))
    let start = try #require(Double(said.1))
    #expect(abs(try #require(Double(said.3)) - 128) < 0.2)
    #expect(
      Int(said.2) == bars && start > strong.lowerBound - 0.1
        && start + 1.875 * Double(bars + 1) < strong.upperBound + 0.1)
    let seconds = Double(outcome.bytes.count / 1024) / 60
    #expect(abs(seconds - 1.875 * Double(bars)) < 0.02 && seconds <= Double(length.dropFirst(11)) ?? 99)
    #expect(
      try box.attempt("phaseloop render song.wav --loop --at best --duration 1 -o a.mp4").errors.contains(
        "one bar does not fit"))
  }

  /// The grey of the picture is the value of a formula.
  private func values(of formula: String, _ arguments: String, in box: Sandbox) throws -> [Int] {
    try box.write(
      "probe.json",
      #"{"layers": [{"shape": "formula", "y": "0", "lineWidth": 4000, "color": "white", "alpha": "\#(formula)"}]}"#
    )
    return try box.frames("probe.json \(arguments) --allow-flashes", width: 16, height: 16).map {
      $0[8, 8][1]
    }
  }

  @Test("at its start, a loop remembers its own end, and its join is no drop")
  func meters() throws {
    let box = try song(breakdown: 8, drop: 8)
    let loop = "--audio song.wav --loop --at 16 --bars 2"
    for meter in ["kick", "level"] {
      let (now, earlier) = (
        try values(of: meter, loop, in: box), try values(of: "ago(1, \(meter))", loop, in: box)
      )
      #expect(now.indices.allSatisfy { abs(earlier[($0 + 60) % 240] - now[$0]) < 4 } && now.count == 240)
    }
    // The kick does not swell toward the join, and comes after it as on any other beat.
    let kick = try values(of: "kick", loop, in: box)
    #expect(kick[225...].allSatisfy { $0 < 30 } && kick[..<4].contains { $0 > 150 })
    #expect(try values(of: "drop + build", loop, in: box).allSatisfy { $0 == 0 })
  }

  @Test("nothing stands still in a closing fade")
  func closingFade() throws {
    let box = try Sandbox()
    try kicks(bpm: 120).music.write(to: "song.wav", in: box)
    // A formula in plain t needs the fade.
    let kick = try values(of: "kick*(0.9 + t/200)", "--audio song.wav --loop --at 4 --bars 4", in: box)
    let peaks = stride(from: 0, to: 480, by: 30).map { kick[$0..<$0 + 30].max() ?? 0 }
    #expect(
      peaks.allSatisfy { 10 * $0 > 7 * peaks[4] }
        && stride(from: 25, to: 480, by: 30).allSatisfy { kick[$0] < 30 }, "\(peaks)")
  }

  @Test(
    "a demo loop has a few scenes of equal length, and a short one has one",
    arguments: [(4, 1), (6, 2), (8, 2), (12, 3), (16, 4)])
  func composed(bars: Int, scenes: Int) throws {
    let ticks = 100..<100 + 2 * bars * Tick.rate
    let round = try Library().openDemo().composed(for: ticks, of: Album())
    #expect(Set(round.entries.map(\.name)).count == scenes && round.entries.count == scenes)
    #expect(scenes == 1 || round.entries.allSatisfy { $0.length == .ticks(ticks.count / scenes) })
  }

  @Test(
    "its last scene gives way to the first as to any other, with no seam and no closing fade",
    arguments: [false, true])
  func round(hasSong: Bool) throws {
    let box = try Sandbox()
    var music = Music()
    music.play(.drop, bars: 12, bpm: 128)
    try music.write(to: "song.wav", in: box)
    try box.write(
      "set.json",
      #"{"director": true, "playlist": [{"play": "band", "set": {"background": "maroon"}}, {"play": "jelly", "set": {"background": "navy"}}]}"#
    )
    let outcome = try box.run(
      "phaseloop render set.json \(hasSong ? "--audio song.wav --at 2" : "") --loop --bars 8 --fps 29.97 --size 96x54 -o -"
    )
    let frames = Picture.split(outcome.bytes, width: 96, height: 54)
    let steps = frames.indices.map { frames[$0].meanDifference(from: frames[($0 + 1) % frames.count]) }
    #expect(
      !outcome.errors.contains("cross-fade")
        && steps[steps.count - 1] <= 1.3 * (steps.suffix(40).dropLast().max() ?? 0))
    // Each change takes two seconds, and begins with a half of the loop.
    for start in [0, frames.count / 2] {
      let reds = [0, 30, 62, frames.count / 2 - 1].map { frames[start + $0][0, 0][0] }
      #expect(
        abs(reds[0] - reds[3]) > 110 && abs(reds[2] - reds[3]) < 8 && (25...105).contains(reds[1]), "\(reds)")
    }
  }

  /// The sound card runs `pace` times as fast as the window's clock.
  @Test(
    "holding Start keeps whole phrases of the sound, up to the last bar line", arguments: [1, 1.05, 0.97])
  func kept(pace: Double) throws {
    let music = kicks(bpm: 128).music
    let (song, blocks) = (music.song, music.blocks())
    let rig = try Rig("sine")
    var past = RecentPast(from: rig.player.mixer)
    var played = 0
    for tick in 1...Tick.count(in: 29) {
      let heard = Array(blocks[played..<Int(Double(tick) * pace)])
      played += heard.count
      rig.session.tick(hearing: heard, at: SongPlace(time: Tick.seconds(in: max(0, played - 1)), in: song))
      past.add(rig.player.show.lastCommands, reaching: rig.player.mixer)
    }
    let loop = past.loop(reaching: rig.player.mixer)
    #expect(loop.bars == 8 && loop.ticks.count == 15 * Tick.rate)
    try TakeWriter(path: rig.box.path("a.take"), startingFrom: loop.start, isPrivate: false).add(loop.ticks)
    try rig.box.run("phaseloop render a.take --loop --fps 29.97 \(Self.small) -o a.mov")
    let strokes = try LoopSound("a.mov", in: rig.box).strokes
    #expect(strokes.count == 3 * 32 && strokes[0] < 0.04)
    #expect(zip(strokes, strokes.dropFirst()).allSatisfy { abs($1 - $0 - 60 / 128) < 0.01 })
  }

  @Test("the best bars at a tempo that was given lie within the song")
  func bestAtTempo() throws {
    let box = try song(breakdown: 6, drop: 4)
    let errors = try box.run(
      "phaseloop render sine --audio song.wav --loop --at best --bars 2 --bpm 40 --fps 1 \(Self.small) -o -"
    ).errors
    let said = try #require(errors.firstMatch(of: /starts at 0:([\d.]+) and lasts 12 s: 2 bars at 40 bpm/))
    #expect(try #require(Double(said.1)) + 12 <= 20.05)
  }
}
