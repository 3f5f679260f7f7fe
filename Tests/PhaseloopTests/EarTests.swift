import PhaseloopBase
import PhaseloopEngine
import Testing

/// What is heard of a band whose score is known, ahead and live.
struct EarTests {
  @Test(
    "each drum's meter jumps at its strokes and no others: at once with a file, and live within 40 ms",
    arguments: [true, false])
  func drums(isAhead: Bool) throws {
    let band = Band()
    let frames = try band.music.frames(lookingAhead: isAhead)
    for (meter, times) in [
      (Meter.kick, band.kicks), (.beat, band.kicks), (.snare, band.snares), (.hat, band.hats),
    ] {
      let found = frames.jumps(of: meter).filter { $0 > 1.9 }
      let played = times.filter { $0 > 1.9 }
      #expect(found.count == played.count, "\(meter): \(found)")
      #expect(
        zip(found, played).allSatisfy { (isAhead ? -0.01...0.01 : 0...0.04).contains($0 - $1) },
        "\(meter): \(found)")
    }
    #expect(frames[at: 4.26][.kick] < 0.1)
  }

  @Test("a harder stroke jumps higher")
  func accents() throws {
    var band = Band()
    band.gains = [5: 0.4]
    let frames = try band.music.frames(lookingAhead: true)
    #expect(frames[seconds: 3.9..<4.1].peak(.kick) > 0.9)
    #expect((0.3...0.75).contains(frames[seconds: 4.9..<5.1].peak(.kick)))
  }

  @Test(
    "the drums are still in music that has none, and all the band is in speech", arguments: [true, false])
  func still(isAhead: Bool) throws {
    var speech = Music()
    speech.speak(seconds: 12)
    for music in [Band().withoutDrums.music, speech] {
      let frames = try music.frames(lookingAhead: isAhead)
      #expect([Meter.kick, .snare, .hat].allSatisfy { frames.peak($0) == 0 })
    }
  }

  @Test(
    "the bass, the melody and the chord are those of the score, and none in silence",
    arguments: [true, false])
  func notes(isAhead: Bool) throws {
    let band = Band()
    var music = band.music
    music.rest(seconds: 2)
    let frames = try music.frames(lookingAhead: isAhead)
    for (meter, notes) in [(Meter.bassNote, band.bass), (.melody, band.melody)] {
      let wrong = notes.filter { frames[at: $0.time + 0.25][meter] != Float($0.pitch) }
      #expect(wrong.count <= 2, "\(meter): \(wrong)")
    }
    #expect((0..<Band.bars).map { Int(frames[at: 2 * Double($0) + 1.1][.chord]) } == Band.roots)
    #expect([Meter.bassNote, .melody, .chord].map { frames[at: 17.5][$0] } == [0, 0, -1])
  }

  @Test("tune rises and falls with the melody, glides, holds through a rest, and is not thrown by an octave")
  func tune() throws {
    var band = Band()
    band.melody[19] = Band.Note(time: 9.5, length: 0.48, pitch: band.melody[19].pitch + 12)
    band.melody.removeAll { $0.time >= 14 }
    let frames = try band.music.frames(lookingAhead: true)
    let heights = (8..<16).map { frames[at: Double($0) / 2 + 0.4][.tune] }
    #expect(
      zip(heights, heights.dropFirst()).map { $0 < $1 } == [true, true, true, false, false, false, false])
    #expect(heights[0] < 0.2 && heights[3] > 0.8)
    #expect(abs(frames[at: 9.9][.tune] - heights[3]) < 0.05)
    #expect(zip(frames, frames.dropFirst()).allSatisfy { abs($0[.tune] - $1[.tune]) < 0.06 })
    #expect(frames[at: 15.9][.tune] > 0.8 && frames[at: 15.9][.lead] < 0.05)
  }

  @Test("lead jumps at each note of the melody")
  func lead() throws {
    let band = Band().withoutDrums
    let found = try band.music.frames(lookingAhead: true).jumps(of: .lead)
    #expect(found.count == band.melody.count)
    #expect(zip(found, band.melody).allSatisfy { abs($0 - $1.time) < 0.03 }, "\(found)")
  }

  @Test("harmony is 0 at home, and to either side for the chords a fifth away", arguments: [true, false])
  func harmony(isAhead: Bool) throws {
    let frames = try Band().music.frames(lookingAhead: isAhead)
    let sides = (0..<Band.bars).map { (2 * frames[at: 2 * Double($0) + 1.8][.harmony]).rounded() }
    #expect(sides == [0, 0, -1, 0, 1, 0, -1, 0])
  }

  @Test("force is low for plain notes and high for drums in a wall of noise, at any volume")
  func force() {
    var random = SeededRandom(seed: 4)
    let samples = Band().music.samples
    var wall = Music()
    wall.add(seconds: 16) {
      0.5 * tanh(4 * Double(samples[Int($0 * Double(Audio.rate) + 0.5)]) + 0.5 * random.next(in: -1...1))
    }
    for gain: Float in [1, 0.05] {
      #expect(Band().withoutDrums.music.frames(gain: gain)[at: 15][.force] < 0.2)
      #expect(wall.frames(gain: gain)[at: 15][.force] > 0.7)
    }
  }

  @Test("the meters do not jump when a song's analysis arrives")
  func takingOver() throws {
    let music = Band().music
    let song = music.song
    let rig = try Rig()
    let frames = music.blocks().enumerated().map { (tick: Int, block: [Sample]) in
      rig.session.tick(
        hearing: [block], at: SongPlace(time: Tick.seconds(in: tick), in: tick < 580 ? nil : song))
      return rig.stage.dialled.sound
    }
    for meter in [Meter.kick, .snare, .hat, .tune, .lead, .harmony, .force] {
      #expect(abs(frames[580][meter] - frames[579][meter]) < 0.05, "\(meter)")
    }
    #expect(frames.jumps(of: .kick).count { $0 > 1.9 } == 14)
  }

  @Test("a melody that joins soft chords is no drop")
  func noDrop() {
    var band = Band().withoutDrums
    band.bass = []
    band.melody.removeAll { $0.time < 8 }
    #expect(band.music.song.sections.allSatisfy { !$0.isDrop })
  }

  @Test("a loud lead in dotted eighths does not take the tempo from the kick", arguments: [110.0, 126, 140])
  func dottedEighths(bpm: Double) {
    var music = Music()
    music.add(seconds: 24) { (time: Seconds) in
      let (age, note) = (flooredRemainder(time, 60 / bpm), flooredRemainder(time, 45 / bpm))
      let hertz = 440 * pow(2, Double(Int(time * bpm / 45) * 5 % 12) / 12)
      return 0.5 * exp(-14 * age) * fastSine(tau * (50 * age + 3 * (1 - exp(-30 * age))))
        + 0.25 * exp(-14 * note) * (2 * flooredRemainder(hertz * note, 1) - 1)
    }
    #expect(abs(music.song.bpm - bpm) < 1)
  }
}
