import PhaseloopBase
import PhaseloopEngine
import PhaseloopLive
import PhaseloopStorage
import Testing

/// Hands and hits.
struct JamTests {
  /// One straight line across the middle.
  private static let string: String = #""shape": "formula", "y": "0", "steps": 2, "speed": 0"#

  private var jamming: LiveOptions {
    var options = LiveOptions()
    options.startsInJam = true
    return options
  }

  /// How far above the middle the line is at a share of the width, in pixels of 180.
  private func height(at share: Float, on rig: Rig) -> Float {
    90
      - (line(in: drawList(rig.player.mixer)).min { abs($0.x - 320 * share) < abs($1.x - 320 * share) }?.y
        ?? .nan)
  }

  /// The scene's own, without the players who are drawn over it.
  private func line(in list: DrawList) -> ArraySlice<Vertex> { list.vertices[list.items[0].vertices] }

  @Test("J, the home screen's first tile and both shoulders go in and out, and the demo plays on")
  func waysIn() throws {
    let rig = try Rig("demo")
    let name = rig.player.show.history.name
    rig.send(.padButton(0, "leftshoulder", isDown: true))
    rig.run(0.04)
    rig.press("rightshoulder", for: 0.2)
    rig.send(.padButton(0, "leftshoulder", isDown: false))
    rig.push("leftx", for: 0.3)
    for button in ["a", "b", "x", "y", "dpright"] { rig.press(button, for: 0.1) }
    #expect(rig.player.jammer.isOn && rig.player.show.isOnAutopilot && rig.player.show.history.name == name)
    rig.tap("j")
    rig.tick()
    #expect(!rig.player.jammer.isOn)
    for button in ["guide", "a"] { rig.press(button) }
    #expect(rig.player.jammer.isOn)
  }

  @Test(
    "both shoulders leave the scene alone, however far apart they are pressed", arguments: [0, 0.1, 0.4, 2],
    [["leftshoulder", "rightshoulder"], ["rightshoulder", "leftshoulder"]])
  func chord(gap: Seconds, buttons: [String]) throws {
    let rig = try Rig("siri")
    for isDown in [true, false] {
      for button in buttons {
        rig.send(.padButton(0, button, isDown: isDown))
        rig.run(gap)
      }
      rig.run(0.2)
    }
    #expect(rig.player.jammer.isOn && rig.player.mixer.changeCount == 0)
  }

  @Test(
    "each control changes the very next frame, and leaves the show where it would have been",
    arguments: ["a", "b", "x", "y", "lefty", "righty"], ["siri", "bloom"])
  func answering(input: String, scene: String) throws {
    let (rig, untouched) = (try Rig(scene, options: jamming), try Rig(scene, options: jamming))
    func run(_ seconds: Seconds) { for rig in [rig, untouched] { rig.run(seconds) } }
    func set(_ isDown: Bool) {
      input.count == 1 ? rig.send(.padButton(0, input, isDown: isDown)) : rig.axis(input, isDown ? 1 : 0)
    }
    run(1)
    set(true)
    run(1.0 / 60)
    #expect(!drawList(rig.player.mixer).resembles(drawList(untouched.player.mixer)))
    run(0.6)
    set(false)
    run(8)
    #expect(drawList(rig.player.mixer).resembles(drawList(untouched.player.mixer)))
  }

  @Test(
    "a hand pulls a straight line up like a string, which rings when it lets go",
    arguments: ["stick", "mouse", "keys"])
  func pluck(device: String) throws {
    let rig = try Rig(layer: Self.string, options: jamming)
    func set(_ isDown: Bool) {
      if device == "stick" { rig.axis("lefty", isDown ? -1 : 0) }
      if device == "keys" { rig.send(.key("w", isDown: isDown, withControl: false)) }
      if device == "mouse" { rig.send(.mouseButton([640, isDown ? 360 : 100], isDown: isDown)) }
    }
    set(true)
    rig.tick()
    rig.send(.mouseMoved([640, device == "mouse" ? 100 : 360]))
    rig.run(0.6)
    #expect(height(at: 0.5, on: rig) > 45 && abs(height(at: 0, on: rig)) < 0.1)
    set(false)
    let heights = (0..<Tick.rate).map { _ in
      rig.tick()
      return height(at: 0.5, on: rig)
    }
    #expect(zip(heights, heights.dropFirst()).count { $0 * $1 < 0 } >= 4)
  }

  @Test("two pads are two hands")
  func twoHands() throws {
    let rig = try Rig(layer: Self.string, options: jamming)
    for (pad, side) in [(0, -1.0), (1, 1)] { rig.send(.padAxis(pad, "leftx", value: side)) }
    rig.run(0.3)
    for (pad, side) in [(0, -1.0), (1, 1)] { rig.send(.padAxis(pad, "lefty", value: side)) }
    rig.run(0.5)
    #expect(height(at: 0.25, on: rig) > 15 && height(at: 0.75, on: rig) < -15)
  }

  @Test("a stutter repeats every half beat, and OSC can hold it outside the jam")
  func stutter() throws {
    let rig = try Rig()
    rig.run(1)
    rig.osc("control/stutter", .number(1))
    rig.run(0.85)
    let first = drawList(rig.player.mixer)
    rig.run(0.125)
    #expect(drawList(rig.player.mixer) != first)
    rig.run(0.125)
    #expect(drawList(rig.player.mixer) == first)
  }

  @Test(
    "the mirror has eight like wedges, at any size", arguments: [[160, 90], [91, 161]], ["", "--transparent"])
  func mirror(size: [Int], options: String) throws {
    let rig = try Rig("canyon")
    try rig.record()
    rig.send(.key("z", isDown: true, withControl: false))
    rig.run(0.5)
    _ = try rig.take()
    let (width, height) = (size[0], size[1])
    let picture = try rig.box.still("live.take --at 0.4 \(options)", width: width, height: height)
    #expect(picture.ink > 100)
    #expect(
      (0..<40 * 40).allSatisfy { (index: Int) in
        let (x, y) = (width / 2 + index % 40, height / 2 + index / 40)
        return [
          picture[width - 1 - x, y], picture[x, height - 1 - y],
          picture[width / 2 + index / 40, height / 2 + index % 40],
        ].allSatisfy { $0 == picture[x, y] }
      })
  }

  @Test(
    "the d-pad cuts to a wilder scene on the next beat, whatever fade an operator has set",
    arguments: ["demo", "siri"])
  func cut(input: String) throws {
    let rig = try Rig(input, options: jamming)
    rig.osc("fade", .number(5))
    rig.run(1.1)
    rig.press("dpup")
    rig.run(0.35)
    #expect(rig.player.mixer.changeCount == 0)
    rig.run(0.06)
    #expect(
      rig.player.mixer.changeCount == 1 && rig.player.mixer.outgoing.isEmpty
        && rig.player.show.history.entry.mood == .wild)
  }

  @Test("a hit rumbles, unless the settings say no", arguments: [true, false])
  func rumble(isOn: Bool) throws {
    var options = jamming
    options.bindings = try Bindings(
      reading: Field(parsing: Array(#"{"rumble": \#(isOn)}"#.utf8), source: "settings"), keyNames: [])
    let rig = try Rig("siri", options: options)
    rig.press("a")
    #expect(rig.requests.count { if case .rumble = $0 { true } else { false } } == (isOn ? 1 : 0))
  }

  @Test("the looper repeats a hit on the beat, it is saved with the scene, and the demo leaves it alone")
  func looping() throws {
    let rig = try Rig("demo", options: jamming)
    rig.press("rightstick")
    rig.run(0.53)
    rig.press("a")
    rig.run(1.45)
    rig.press("rightstick")
    let track = try #require(rig.stage.gestures.first?.tracks.first { $0.subject == .jam(.punch) })
    #expect(track.values.firstIndex(of: 1) == 24)
    rig.run(31)
    #expect(!rig.player.show.isOnAutopilot && !rig.stage.jam.isAtRest)
    try rig.save(to: "saved.json")
    #expect(try Library().open(rig.box.path("saved.json")).entries[0].scene.gestures == rig.stage.gestures)
  }

  @Test(
    "a take of four pads at random replays exactly, though it starts in the middle, and closes as a loop",
    arguments: 1...4)
  func replayAtLength(seed: UInt64) throws {
    let rig = try Rig(["siri", "smoke", "demo", "ring"][Int(seed) - 1], options: jamming)
    var random = SeededRandom(seed: seed)
    let buttons = ["a", "b", "x", "y", "dpup", "dpdown", "dpleft", "dpright", "rightstick"]
    let axes = ["leftx", "lefty", "rightx", "righty", "righttrigger", "lefttrigger"]
    for step in 0..<150 {
      if step == 30 { try rig.record() }
      let pad = Int(random.next() % 4)
      rig.send(
        .padButton(
          pad, buttons[Int(random.next() % UInt64(step < 30 ? 3 : 9))], isDown: random.next() % 2 == 0))
      rig.send(.padAxis(pad, axes[Int(random.next() % (step < 30 ? 2 : 6))], value: random.next(in: -1...1)))
      rig.run(0.04)
    }
    let replayed = try endOf(try rig.take())
    #expect(
      replayed.stage.jam.numbers == rig.stage.jam.numbers
        && drawList(replayed).resembles(drawList(rig.player.mixer)))
    #expect(try rig.box.frames("live.take --loop --fps 5").count > 20)
  }

  @Test("mashing the hits does not flash", arguments: ["siri", "smoke", "hills", "brush"], [4.0, 12])
  func mashing(scene: String, hertz: Double) throws {
    let rig = try Rig(scene, options: jamming)
    try rig.record()
    for press in 0..<Int(4 * hertz) {
      rig.press(["a", "b", "a", "x", "b", "y"][press % 6], for: 0.5 / hertz)
      rig.run(0.5 / hertz)
    }
    _ = try rig.take()
    let means = try rig.box.frames("live.take").map { UInt8($0.meanLight) }
    #expect(
      PlainFlashCount(means.map { Picture(bytes: [$0, $0, $0, 255], width: 1, height: 1) }, rate: 60).worst
        == 0)
  }

  @Test("the last of six hits a second lands as the first did", arguments: ["a", "b", "x"])
  func fullStrength(button: String) throws {
    let rig = try Rig(layer: #""shape": "formula", "y": "0.5", "speed": 0"#, options: jamming)
    let rest = drawList(rig.session.player.mixer)
    var hits: [DrawList] = []
    for _ in 0..<12 {
      rig.press(button, for: 0.025)
      hits.append(drawList(rig.session.player.mixer))
      rig.run(0.14)
    }
    func reach(_ list: DrawList) -> Float { line(in: list).map { abs($0.y - rest.vertices[0].y) }.max() ?? 0 }
    #expect(
      hits.allSatisfy {
        button == "x" ? $0.fold == hits[0].fold && $0.fold != nil : reach($0) >= reach(hits[0])
      })
    #expect(button == "x" || hits.contains { reach($0) > 10 })
  }

  @Test("a stutter leaves a light scene light")
  func stutterOnPaper() throws {
    let rig = try Rig("harmony", options: jamming)
    try rig.record()
    rig.press("y", for: 2)
    rig.run(1)
    _ = try rig.take()
    let levels = try rig.box.frames("live.take --fps 20").map(\.meanLight)
    #expect(levels.allSatisfy { $0 > 0.9 * levels[0] })
  }

  @Test(
    "with a virtual pad, a press changes the next frame of the window, and nothing before it",
    arguments: ["a", "b", "x", "y"])
  func virtualPad(button: String) throws {
    let box = try Sandbox()
    func frames(_ script: String) throws -> [Picture] {
      try box.run(
        "SDL_VIDEODRIVER=dummy \(try box.steadily(pad: script)) phaseloop siri --jam --size 160x90 --force --record a.take --quit-after 1"
      )
      return try box.frames("a.take --duration 0.8")
    }
    let (plain, pressed) = (try frames("0.1 plug"), try frames("0.1 plug; 0.5 \(button) 1"))
    let first = try #require(plain.indices.first { plain[$0] != pressed[$0] })
    #expect((30...32).contains(first))
  }
}
