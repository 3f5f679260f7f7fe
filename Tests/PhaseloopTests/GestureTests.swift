import PhaseloopBase
import PhaseloopEngine
import PhaseloopLive
import PhaseloopStorage
import Testing

/// At 120 beats a minute a bar is two seconds, and a full push of the right stick moves `lineWidth` or `speed`.
struct GestureTests {
  private let rig: Rig

  init() throws {
    rig = try Rig(scene: #"{"layers": [{"shape": "siri", "waves": 1, "speed": 0, "lineWidth": 2}]}"#)
    rig.run(0.3)
  }

  private func width(_ stage: Stage) -> Double {
    guard case .stroke(let width) = drawList(stage, width: 1920, height: 1080).items[0].form else {
      return .nan
    }
    return Double(width)
  }

  /// One for each tick.
  private func widths(for seconds: Seconds) -> [Double] {
    (0..<Tick.count(in: seconds)).map { _ in
      rig.tick()
      return width(rig.stage)
    }
  }

  /// Widens the line for half a second, which multiplies it by the fourth root of 80, and leaves it there.
  private func recordPass(lasting seconds: Seconds) {
    rig.press("rightstick")
    rig.push("righty", -1, for: 0.5)
    rig.run(seconds - 0.5)
    rig.press("rightstick")
  }

  @Test(
    "a pass closes at the nearest whole bar, eases home and repeats without drift",
    arguments: zip([0.7, 1.7, 2.8, 3.3], [1, 1, 1, 2]))
  func closing(seconds: Seconds, bars: Int) throws {
    recordPass(lasting: seconds)
    let closing = [width(rig.stage)] + widths(for: 1)
    #expect(zip(closing, closing.dropFirst()).allSatisfy { abs($0 - $1) < 0.2 })
    let turn = 2 * Double(bars)
    let first = widths(for: turn)
    let widest: Double = 2 * pow(80, 0.25)
    #expect(abs(try #require(first.max()) - widest) < 0.01)
    #expect(abs(try #require(first.min()) - 2) < 0.05)
    rig.run(100 * turn)
    #expect(zip(first, widths(for: turn)).allSatisfy { abs($0 - $1) < 1e-3 })
    #expect(rig.stage.offsets.isEmpty)
  }

  @Test("it follows the beat to another tempo")
  func tempo() throws {
    recordPass(lasting: 2)
    for _ in 0..<4 {
      rig.tap("t")
      rig.run(0.4)
    }
    rig.run(4)
    #expect(zip(widths(for: 1.6), widths(for: 1.6)).allSatisfy { abs($0 - $1) < 1e-3 })
  }

  @Test("an overdub and the hand add to it, undo removes the last pass, and a hold clears them all")
  func overdub() throws {
    func widest() -> Double {
      rig.run(1)
      return widths(for: 2).max() ?? 0
    }
    let push = pow(80, 0.25)
    recordPass(lasting: 2)
    rig.run(1)
    recordPass(lasting: 2)
    #expect(rig.stage.gestures.count == 2)
    #expect(widest() > 2.5 * push)
    rig.press("b")
    #expect(abs(widest() - 2 * push) < 0.01)
    rig.push("righty", -1, for: 0.5)
    #expect(abs(widest() - 2 * push * push) < 0.03)
    rig.press("rightstick", for: 1)
    #expect(rig.stage.gestures.isEmpty)
    #expect(abs(widest() - 2 * push) < 0.01)
  }

  @Test("a looped freeze lets go again")
  func freeze() throws {
    rig.press("rightstick")
    rig.push("lefttrigger", for: 1)
    rig.run(1)
    rig.tap("g")
    rig.run(4)
    let start = rig.stage.time(at: 1)
    rig.run(8)
    #expect(abs(rig.stage.time(at: 1) - start - 4) < 0.1)
  }

  @Test("gestures are in a take and a saved scene, and outlast an edit and a step away")
  func keeping() throws {
    try rig.record()
    recordPass(lasting: 2)
    rig.run(2.4)
    #expect(width(try endOf(try rig.take()).stage) == width(rig.stage))

    let gestures = rig.stage.gestures
    try rig.box.write(
      "mine.json", #"{"layers": [{"shape": "siri", "waves": 1, "speed": 0, "lineWidth": 3}]}"#)
    for key in ["", "pagedown", "pageup"] {
      rig.tap(key)
      rig.run(1)
    }
    #expect(rig.stage.gestures == gestures)
    try rig.save(to: "mine.json")
    var saved = try Library().open(rig.box.path("mine.json")).start()
    for _ in 0..<rig.player.ticks { saved.step() }
    #expect(abs(width(saved.stage) - width(rig.stage)) < 1e-4)
    #expect(width(saved.stage) > 3.5)
  }

  @Test("holding Start keeps whole turns, which close with no easing or cross-fade", arguments: [2.0, 6, 24])
  func keptLoop(turn: Seconds) throws {
    let rig = try Rig("bloom")
    rig.tap("g")
    rig.axis("righttrigger", 0.5)
    rig.push("lefty", for: 0.4)
    rig.axis("righttrigger", 0)
    rig.run(turn - 0.4)
    rig.tap("g")
    rig.run(3.3)
    rig.press("start", for: 1)
    let path = rig.box.path("data/takes/" + (try #require(rig.box.files(in: "data/takes").first)))
    let length = try #require(try Library().open(path).length)
    #expect(length >= turn)
    #expect(length.truncatingRemainder(dividingBy: turn) == 0)
    #expect(try Join(path, seconds: length).isSeamless)
    let notes = try rig.box.run("phaseloop render \(path) --loop --size 64x36 -o a.png").errors
    #expect(!notes.contains("ease"))
    #expect(!notes.contains("cross-fade"))
  }

  @Test("a scene's gestures are checked")
  func refusals() {
    func message(_ gesture: String) -> String {
      refusal { try scene(#"{"layers": [{"shape": "siri"}], "gestures": [\#(gesture)]}"#) }
    }
    #expect(message(#"{"bars": 1, "times": {"amplitude": [1, 2]}}"#) == "")
    #expect(message(#"{"bars": 0, "swell": [1]}"#).contains("gestures[0].bars"))
    #expect(message(#"{"bars": 1, "add": {"sped": [1]}}"#).contains("did you mean"))
    #expect(message(#"{"bars": 1, "times": {"speed": [1]}}"#).contains("not a size"))
    #expect(message(#"{"bars": 1, "add": {"speed": []}}"#).contains("at least 1"))
  }
}
