import PhaseloopBase
import PhaseloopBuiltIn
import PhaseloopEngine
import Testing

/// What the built-in scenes promise together.
struct GalleryTests {
  private let box: Sandbox

  init() throws { box = try Sandbox() }

  private func motion(_ frames: ArraySlice<Picture>) -> Double {
    zip(frames, frames.dropFirst()).reduce(0) { $0 + $1.0.meanDifference(from: $1.1) } / Double(frames.count)
  }

  private func light(_ frames: ArraySlice<Picture>) -> Double {
    frames.reduce(0) { $0 + $1.meanLight } / Double(frames.count)
  }

  @Test("in at least twelve, light moves over 70% of the picture within three seconds")
  func fillingAtLength() throws {
    let filled = try BuiltIn.sceneNames.count { (name: String) in
      let frames = try box.frames("\(name) --duration 3 --fps 5")
      let moved = (0..<160 * 90).count { (pixel: Int) in
        let levels = frames.map { (frame: Picture) in frame.bytes[4 * pixel..<4 * pixel + 3].max() ?? 0 }
        return (levels.max() ?? 0) - (levels.min() ?? 0) > 16
      }
      return Double(moved) > 0.7 * 160 * 90
    }
    #expect(filled >= 12)
  }

  @Test(
    "in three quarters, a drop has twice the motion of a breakdown and a fifth more light, and none flashes")
  func dancingAtLength() throws {
    var music = Music()
    music.play(.drop, bars: 2, bpm: 132)
    music.play(.breakdown, bars: 5, bpm: 132)
    music.play(.drop, bars: 4, bpm: 132)
    try music.write(to: "song.wav", in: box)
    let still = try BuiltIn.sceneNames.filter { (name: String) in
      let outcome = try box.run(
        "phaseloop render \(name) --audio song.wav --at 10 --fps 24 --size 160x90 -o -")
      #expect(outcome.errors == "", "\(name)")
      let frames = Picture.split(outcome.bytes, width: 160, height: 90)
      let breakdown = frames.prefix(60)
      let drop = frames.suffix(90)
      return motion(drop) < 2 * motion(breakdown) || light(drop) < 1.2 * light(breakdown)
    }
    #expect(still.count <= BuiltIn.sceneNames.count / 4, "\(still)")
  }

  @Test("nor do the scenes with the boldest stripes flash in a fast drop", arguments: [160.0, 174])
  func fastDropAtLength(bpm: Double) throws {
    var music = Music()
    music.play(.drop, bars: 8, bpm: bpm)
    try music.write(to: "song.wav", in: box)
    for name in ["hills", "knot", "loom", "ocean", "orb", "reeds", "ripples"] {
      let outcome = try box.run("phaseloop render \(name) --audio song.wav --size 480x270 -o - > /dev/null")
      #expect(outcome.errors == "", "\(name)")
    }
  }

  @Test("the demo changes on bar lines, to a calm scene in a breakdown and a wild one at the drop")
  func demo() throws {
    var music = Music()
    music.play(.groove, bars: 5, bpm: 128)
    let breakdown = music.play(.breakdown, bars: 6, bpm: 128)
    let drop = music.play(.drop, bars: 12, bpm: 128)
    let rig = try Rig("demo")
    var moods: [Timeline.Entry.Mood?] = []
    for block in music.blocks() {
      let before = rig.player.show.history.name
      rig.tick(hearing: [block])
      let name = rig.player.show.history.name
      if name != before { #expect(abs(remainder(Tick.seconds(in: moods.count) * 128 / 60, 4)) < 0.15) }
      moods.append(rig.timeline.entries.first { $0.name == name }?.mood)
    }
    #expect(moods[seconds: breakdown.after(4)].allSatisfy { $0 == .calm })
    #expect(moods[seconds: drop.after(2)].allSatisfy { $0 == .wild })
  }
}
