import PhaseloopBase
import PhaseloopEngine
import Testing

/// `ago`, `soft`, `hit` and `drive`.
struct PastTests {
  private static let blocks: [[Sample]] = Band().music.blocks()

  private func readings(of formula: String, hearing blocks: [[Sample]] = blocks) throws -> [Double] {
    let rig = try Rig(reading: formula)
    return blocks.map {
      rig.tick(hearing: [$0])
      return rig.reading
    }
  }

  @Test(
    "ago gives a meter as it was, with sound and without",
    arguments: ["kick", "level", "melody", "hit", "drive"])
  func delayed(meter: String) throws {
    let blocks = Array(Self.blocks.prefix(4 * Tick.rate))
    let heard = (
      try readings(of: meter, hearing: blocks), try readings(of: "ago(1.5, \(meter))", hearing: blocks)
    )
    let silent = (
      try Rig(reading: meter).readings(for: 4), try Rig(reading: "ago(1.5, \(meter))").readings(for: 4)
    )
    for (now, past) in [heard, silent] {
      #expect(zip(now, past.dropFirst(180)).allSatisfy { abs($0 - $1) < 1e-4 })
    }
  }

  @Test("it is smooth between ticks but for notes, and reaches 8 s back")
  func between() throws {
    let (kicks, notes) = (try readings(of: "kick"), try readings(of: "ago(1/240, melody)"))
    let halves = try readings(of: "ago(1/240, kick)")
    #expect((1..<kicks.count).allSatisfy { abs(halves[$0] - (kicks[$0] + kicks[$0 - 1]) / 2) < 1e-6 })
    #expect(notes.allSatisfy { $0 == $0.rounded() })
    #expect(zip(kicks, try readings(of: "ago(100, kick)").dropFirst(960)).allSatisfy { abs($0 - $1) < 1e-6 })
  }

  @Test(
    "a curve reads the past as a single value does, whether that was heard, the house band's, or some of each",
    arguments: ["ago(@, kick)", "soft(@, snare)", "ago(@, melody)/60", "soft(@, tune)", "ago(@, hit)"],
    [0, 3, 10])
  func alongACurve(reading: String, secondsHeard: Int) throws {
    // Each eighth of the curve looks back to one moment. Some of those lie between the same two ticks.
    let moments = [0, 0.001, 0.007, 0.31, 0.312, 2.9, 6.47, 8]
    func steps(_ value: (Double) -> String) -> String {
      moments.indices.map { "(x >= \($0))*(x < \($0 + 1))*\(value(moments[$0]))" }.joined(separator: " + ")
    }
    func heights(of formula: String) throws -> [Float] {
      let rig = try Rig(layer: #""shape": "formula", "y": "0.5*(\#(formula))", "range": [0, 7.9]"#)
      for _ in 0..<9 * Tick.rate + 7 { rig.tick() }
      for block in Self.blocks.prefix(secondsHeard * Tick.rate) { rig.tick(hearing: [block]) }
      return drawList(rig.stage).vertices.filter { !$0.isGap }.map(\.y)
    }
    let single = try heights(of: steps { reading.replacing("@", with: "\($0)") })
    let curve = try heights(of: reading.replacing("@", with: steps { "\($0)" }))
    #expect(Set(single).count > 2)
    #expect(single.count == curve.count && zip(single, curve).allSatisfy { abs($0 - $1) < 0.001 })
  }

  @Test("soft rounds a stroke into a swell that is about as high")
  func soft() throws {
    let swell = Array(try readings(of: "soft(kick)")[seconds: 3.9..<4.6])
    #expect((0.8...1).contains(try #require(swell.max())))
    #expect(zip(swell, swell.dropFirst()).allSatisfy { abs($0 - $1) < 0.2 })
  }

  @Test(
    "only a meter can be looked back at", arguments: ["ago(1, t)", "ago(1, 2*kick)", "soft(x)", "ago(kick)"])
  func refusals(text: String) {
    #expect(refusal { try Formula(text) }.contains(text == "ago(kick)" ? "2 arguments" : "built-in meter"))
  }

  private static let curves: String = #"""
    {"layers": [{"shape": "formula", "y": "0.5*ago(x, kick) + 0.3*soft(x, level)", "range": [0, 8], "lineWidth": 20},
      {"shape": "formula", "y": "0.5*ago(x, snare) - age", "range": [0, 3], "echo": 4, "echoRate": 1, "lineWidth": 20}]}
    """#

  @Test("an echo looks back from its birth")
  func echo() throws {
    let rig = try Rig(
      layer: #""shape": "formula", "y": "ago(x, kick)", "range": [0, 2], "echo": 3, "echoRate": 0.5"#)
    func heights() -> [Float] { drawList(rig.stage).vertices.filter { !$0.isGap }.map(\.y) }
    for block in Self.blocks.prefix(480) { rig.tick(hearing: [block]) }
    let born = heights().suffix(300)
    for block in Self.blocks[480..<640] { rig.tick(hearing: [block]) }
    #expect(zip(born, heights().suffix(600)).allSatisfy { abs($0 - $1) < 0.01 })
    #expect(Set(born).count > 20)
  }

  @Test("a take remembers what was heard before it began")
  func take() throws {
    let rig = try Rig(scene: Self.curves)
    for block in Self.blocks.prefix(1500) { rig.tick(hearing: [block]) }
    try rig.record()
    for block in Self.blocks[1500..<1510] { rig.tick(hearing: [block]) }
    #expect(drawList(try endOf(try rig.take())).resembles(drawList(rig.player.mixer)))
  }

  @Test("--at gives the picture that playing from the start does, and a loop closes with no cross-fade")
  func export() throws {
    let box = try Sandbox()
    try Band().music.write(to: "band.wav", in: box)
    try box.write("curves.json", Self.curves)
    let frames = try box.frames("curves.json --audio band.wav --fps 2 --allow-flashes")
    #expect(try box.still("curves.json --audio band.wav --at 12.5").largestDifference(from: frames[25]) == 0)
    let loop = try box.run(
      "phaseloop render curves.json --audio band.wav --at 5 --duration 3 --loop --size 64x36 -o - > /dev/null"
    )
    #expect(!loop.errors.contains("cross-fade"))
  }

  @Test("hit follows the drums, or the notes where there are none", arguments: [true, false])
  func hit(isAhead: Bool) throws {
    var band = Band()
    band.snares.append(6.75)
    let found = try band.music.frames(lookingAhead: isAhead).jumps(of: .hit).filter { $0 > 1.9 }
    let played = (band.kicks + band.snares).filter { $0 > 1.9 }.sorted()
    #expect(found.count == played.count && zip(found, played).allSatisfy { abs($0 - $1) < 0.04 })
    let plucked = try band.withoutDrums.music.frames(lookingAhead: isAhead).jumps(of: .hit)
    #expect(
      band.melody.dropFirst().allSatisfy { (note: Band.Note) in
        plucked.contains { abs($0 - note.time) < 0.06 }
      })
  }

  @Test("hit and drive rest while the band stops, and come back with it", arguments: [true, false])
  func stop(isAhead: Bool) throws {
    let frames = try Band().stopping(in: 8..<10).music.frames(lookingAhead: isAhead)
    let before = frames[seconds: 6..<7.9].mean(.drive)
    #expect(before > 0.5 && frames[seconds: 6..<7.9].allSatisfy { $0[.drive] > 0.8 * before })
    #expect(frames[seconds: 8.4..<9.95].allSatisfy { $0[.drive] < 0.15 && $0[.hit] < 0.05 })
    #expect(frames[at: 10.4][.drive] > 0.5 * before && frames[seconds: 9.95..<10.1].peak(.hit) > 0.4)
  }

  @Test("with no sound they are 0.6, and a pulse of that height")
  func idle() throws {
    #expect(
      try Rig(reading: "abs(drive - 0.6) + abs(hit - 0.6*pulse(1))").readings(for: 2).allSatisfy { $0 == 0 })
  }
}
