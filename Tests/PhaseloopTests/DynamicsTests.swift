import PhaseloopBase
import PhaseloopEngine
import Testing

struct DynamicsTests {
  private static let decibels15: Double = pow(10, -15.0 / 20)

  @Test("half a minute that is 15 dB down reads quiet throughout, and the loud part fills the picture")
  func quietPassage() {
    var music = Music()
    music.play(.drop, bars: 4, bpm: 120)
    let quiet = music.play(.drop, bars: 15, bpm: 120, gain: Self.decibels15)
    let loud = music.play(.drop, bars: 4, bpm: 120)
    let frames = music.frames()
    for meter in [Meter.level, .bass, .mid, .treble] {
      #expect(frames[seconds: quiet.after(0.5)].peak(meter) < 0.3, "\(meter)")
      #expect(frames[seconds: loud].peak(meter) > 0.95, "\(meter)")
    }
    #expect(frames[seconds: loud].mean(.level) > 0.65)
  }

  @Test("the same song 24 dB quieter reads the same")
  func volume() {
    var music = Music()
    _ = music.playSong(bpm: 128, bars: 4)
    let pairs = zip(music.frames(), music.frames(gain: 1 / 16)).dropFirst(3 * Tick.rate)
    for meter in Meter.allCases {
      // A doubtful stroke or note may go either way.
      let doubts = meter.rawValue < Meter.kick.rawValue ? 0 : Tick.rate / 2
      #expect(pairs.count { abs($0[meter] - $1[meter]) >= 0.03 } <= doubts, "\(meter)")
    }
  }

  @Test(
    "a range or band with nothing in it reads near 0",
    arguments: [(70.0, Meter.bass), (700, .mid), (7000, .treble)])
  func emptyRanges(hertz: Double, meter: Meter) throws {
    var music = Music()
    music.add(seconds: 3) { 0.5 * sin(tau * hertz * $0) }
    let last = try #require(music.frames().last)
    for other in [Meter.bass, .mid, .treble] where other != meter { #expect(last[other] < 0.02) }
    let own = 64 * log(hertz / 50) / log(200)
    #expect((0..<64).allSatisfy { abs(Double($0) - own) < 16 || last.bands[$0] < 0.05 })
  }

  @Test("a source that starts quiet fills the picture within three seconds")
  func quietStart() {
    var music = Music()
    music.play(.drop, bars: 2, bpm: 120, gain: 0.01)
    #expect(music.frames()[seconds: 2..<3].peak(.level) > 0.95)
  }

  @Test("after the volume is turned down, the picture recovers within a minute")
  func turnedDown() {
    var music = Music()
    music.play(.drop, bars: 3, bpm: 120)
    let quiet = music.play(.drop, bars: 24, bpm: 120, gain: 0.03)
    #expect(music.frames()[seconds: quiet.after(46)].peak(.level) > 0.95)
  }

  @Test("speech stays lively, and a click or a cough costs it only a moment", arguments: [0.005, 0.7])
  func cough(seconds: Seconds) {
    var music = Music()
    var random = SeededRandom(seed: 2)
    music.speak(seconds: 6)
    music.add(seconds: seconds) { _ in random.next(in: -8...8) }
    let later = music.speak(seconds: 9)
    let levels = music.frames(gain: 0.1)[seconds: later.after(3)].map { $0[.level] }.sorted()
    #expect(levels[levels.count * 9 / 10] > 0.7)
    #expect(levels[levels.count / 10] < 0.4)
  }

  @Test(
    "energy is low in a breakdown, rises through a build, and is high in a drop", arguments: [90.0, 128, 174])
  func energy(bpm: Double) throws {
    var music = Music()
    let parts = music.playSong(bpm: bpm)
    let frames = music.frames()
    #expect(frames[seconds: try #require(parts[.breakdown]).after(4)].peak(.energy) < 0.25)
    #expect(frames[seconds: try #require(parts[.drop]).after(1)].allSatisfy { $0[.energy] > 0.75 })
    let build = frames[seconds: try #require(parts[.build])]
    let quarters = (0..<4).map { build.dropFirst($0 * build.count / 4).prefix(build.count / 4).mean(.energy) }
    #expect(zip(quarters, quarters.dropFirst()).allSatisfy { $1 > $0 + 0.03 }, "\(quarters)")
  }

  @Test("`beat` is the kick, and not the bass note on every off-beat", arguments: [90.0, 110, 128, 150, 174])
  func kicks(bpm: Double) {
    var music = Music()
    _ = music.playSong(bpm: bpm, bars: 4)
    let frames = music.frames()
    let found = frames.indices.filter { frames[$0][.beat] == 1 }.map(Tick.seconds)
    #expect(music.kicks.allSatisfy { (kick: Seconds) in found.contains { abs($0 - kick) < 0.04 } })
    // Until a clear kick has been heard, there is nothing to hold a bass note against.
    #expect(found.count { $0 > 1 } == music.kicks.count { $0 > 0.98 })
  }

  @Test("band(position) reads the spectrum in any formula")
  func band() throws {
    var music = Music()
    music.add(seconds: 1) { 0.5 * sin(tau * 50 * pow(200, 0.6) * $0) }
    let rig = try Rig(layer: #""shape": "formula", "y": "band(x)", "range": [0, 1], "steps": 101"#)
    for block in music.blocks() { rig.tick(hearing: [block]) }
    let heights = drawList(rig.stage).vertices.filter { !$0.isGap }.map { 1 - $0.y / 180 }
    #expect(heights[60] > 0.9)
    #expect(heights[30] < 0.05)
  }
}
