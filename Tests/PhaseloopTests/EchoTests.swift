import PhaseloopBase
import PhaseloopEngine
import PhaseloopExport
import Testing

struct EchoTests {
  /// A dot whose height is the time of its birth, and whose distance to the right is its age.
  private static let dot: String =
    #""shape": "formula", "steps": 1, "x": "age", "y": "t/10", "echo": 2, "echoRate": 5"#
  private static let tunnel: String = """
    {"glow": 0.5, "dials": {"lobes": {"value": 0.2}}, "controls": {"leftX": "lobes"}, "layers": [
      {"name": "rings", "shape": "formula", "echo": 1.5, "echoRate": 7, "speed": "1 + level", "lineWidth": 12,
       "r": "0.3 + (lobes + 0.3*pulse(1) + level)*sin(3*u + phase)/3", "scale": "4^age", "blend": "add", "alpha": 0.5},
      {"shape": "scope", "echo": 0.5, "idle": 0.3, "speed": 1, "offsetY": "age/2", "lineWidth": 8}]}
    """

  /// Where each dot is, in half heights from the centre.
  private func dots(_ stage: Stage) -> [SIMD2<Double>] {
    drawList(stage).vertices.map { SIMD2(Double($0.x) - 320, 180 - Double($0.y)) / 180 }
  }

  @Test(
    "each echo keeps the time of its birth, ages evenly, and a scene starts with a past",
    arguments: [0.1, 3.35])
  func births(time: Seconds) throws {
    let rig = try Rig(layer: Self.dot)
    rig.run(time)
    let newest = (time * 5).rounded(.down)
    let births: [Seconds] = stride(from: newest - 9, through: newest, by: 1).map { $0 / 5 } + [time]
    let found = dots(rig.stage)
    #expect(found.count == births.count)
    for (dot, birth) in zip(found, births) {
      let age: Double = (time - birth) / 2
      #expect(abs(dot.x - age) < 1e-4)
      #expect(abs(dot.y - birth / 10) < 1e-4)
    }
  }

  @Test("an echo keeps the phase of its birth, in the invented past too")
  func phases() throws {
    let rig = try Rig(
      layer: #""shape": "formula", "steps": 1, "x": "t", "y": "phase", "speed": "2*t", "echo": 2"#)
    rig.run(1)
    #expect(dots(rig.stage).allSatisfy { abs($0.y - $0.x * $0.x) < 1e-3 })
  }

  @Test("it fades out, and is gone at exactly its time")
  func fading() throws {
    let rig = try Rig(
      layer: #""shape": "formula", "steps": 1, "x": "age", "y": "0", "echo": 1, "echoRate": 0.1"#)
    rig.run(0.5)
    var alphas: [Float] = []
    while drawList(rig.stage).items.count == 2 {
      alphas.append(drawList(rig.stage).items[0].paint.alpha)
      rig.tick()
    }
    #expect(alphas.count == 60)
    #expect(alphas == alphas.sorted(by: >))
    #expect(alphas[0] == 1)
    #expect(alphas[59] < 0.01)
  }

  @Test("a dial reaches only new echoes, unless it is declared to move them all", arguments: [false, true])
  func dials(movesAll: Bool) throws {
    let rig = try Rig(
      scene: """
        {"dials": {"lift": {"value": 0, "allEchoes": \(movesAll)}}, "controls": {"leftX": "lift"},
         "layers": [{"shape": "formula", "steps": 1, "x": "age", "y": "lift", "echo": 2}]}
        """)
    rig.push("leftx", for: 0.5)
    let heights = dots(rig.stage).map(\.y)
    #expect(abs(try #require(heights.last) - 0.5) < 1e-3)
    #expect(abs(heights[0] - (movesAll ? 0.5 : 0)) < 1e-3)
  }

  @Test("a burst of sound travels outward")
  func sound() throws {
    let rig = try Rig(
      layer: #""shape": "formula", "steps": 1, "x": "age", "y": "level", "echo": 2, "echoRate": 20"#)
    var music = Music()
    music.add(seconds: 0.2) { 0.5 * sin(tau * 440 * $0) }
    music.rest(seconds: 1)
    for block in music.blocks() { rig.tick(hearing: [block]) }
    let loud = dots(rig.stage).filter { $0.y > 0.9 }
    #expect(loud.count >= 3)
    #expect(loud.allSatisfy { (0.48...0.61).contains($0.x) })
  }

  @Test("`colorBy` may be age, and `echoOrder` puts the oldest in front")
  func colours() throws {
    let rig = try Rig(
      layer: Self.dot + #", "color": ["black", "lime"], "colorBy": "age", "echoOrder": "front""#)
    rig.run(0.1)
    let list = drawList(rig.stage)
    let greens = list.items.map { Double(list.stops[$0.paint.stops.lowerBound].rgba.y) }
    #expect(zip(greens, dots(rig.stage)).allSatisfy { abs($0 - $1.x) < 1e-4 })
    #expect(greens == greens.sorted())
  }

  @Test("echoes are kept through an edit, and by a take that starts in the middle")
  func keeping() throws {
    let rig = try Rig(scene: Self.tunnel)
    var music = Music()
    music.play(.drop, bars: 1, bpm: 120)
    rig.axis("leftx", 0.7)
    for block in music.blocks() { rig.tick(hearing: [block]) }
    rig.axis("leftx", 0)
    try rig.record()
    var edited = rig.stage.reloaded(
      with: try scene(Self.tunnel.replacing("0.5, \"dials", with: "0.6, \"dials")))
    edited.beatClock = rig.stage.beatClock
    edited.change { $0.sound = rig.stage.dialled.sound }
    edited.settle()
    #expect(drawList(edited).vertices == drawList(rig.stage).vertices)

    try rig.box.write(
      "mine.json", Self.tunnel.replacing("\"layers\": [", with: "\"layers\": [{\"shape\": \"siri\"},"))
    for block in music.blocks().prefix(20) { rig.tick(hearing: [block]) }
    #expect(rig.stage.scene.layers.count == 3)
    #expect(drawList(try endOf(try rig.take())).resembles(drawList(rig.player.mixer)))
  }

  @Test("they are the same at any rate, right with --at, and paths in an SVG")
  func exporting() throws {
    let box = try Sandbox()
    try box.write("a.json", Self.tunnel)
    let slow = try box.frames("a.json --duration 2 --fps 25 --allow-flashes")
    #expect(
      try slow
        == box.frames("a.json --duration 2 --fps 100 --allow-flashes").enumerated().filter {
          $0.offset % 4 == 0
        }.map(
          \.element))
    #expect(try box.still("a.json --at 1.24") == slow[31])
    try box.run("phaseloop render a.json --at 0.04 -o a.svg")
    #expect(try box.text("a.svg").ranges(of: "<path").count == 12 + 7)
  }

  @Test(
    "they close in a loop with no cross-fade, even one shorter than their life", arguments: [0.7, 4, 5.3])
  func looping(seconds: Seconds) throws {
    let box = try Sandbox()
    let path = try box.write("a.json", Self.tunnel)
    #expect(try Join(path, seconds: seconds).isSeamless)
    #expect(
      try !box.run("phaseloop render a.json --loop --duration \(seconds) -o a.png").errors.contains(
        "cross-fade"))
  }

  @Test("symmetry turns a layer about its frame's centre, and with a mirror makes a kaleidoscope")
  func symmetry() throws {
    let dot = #""shape": "formula", "steps": 1, "x": "0.25", "y": "0", "offsetY": -0.25, "symmetry": 4"#
    func places(_ keys: String) throws -> Set<SIMD2<Double>> {
      Set(dots(try Rig(layer: keys).stage).map { ($0 * 100).rounded(.toNearestOrEven) })
    }
    let turned: Set<SIMD2<Double>> = [[25, 50], [50, -25], [-25, -50], [-50, 25]]
    #expect(try places(dot) == turned)
    #expect(try places(dot + #", "mirror": "x""#) == turned.union(turned.map { $0 * [-1, 1] }))
  }
}
