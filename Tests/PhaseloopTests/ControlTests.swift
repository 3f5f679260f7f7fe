import PhaseloopBase
import PhaseloopBuiltIn
import PhaseloopEngine
import PhaseloopLive
import Testing

struct ControlTests {
  @Test(
    "full tilt crosses a range in two seconds, a frequency's by ratio, stops at its end, and stays on release"
  )
  func tilt() throws {
    let rig = try Rig()
    rig.axis("rightx", -1)
    rig.push("leftx", for: 1)
    #expect(abs(rig.value("frequency") - 1.5 * (12 / 0.5).squareRoot()) < 1e-3)
    #expect(abs(rig.value("speed") - (9 - 40 / 2)) < 1e-3)
    rig.push("leftx", for: 2)
    rig.run(1)
    #expect(abs(rig.value("frequency") - 12) < 1e-6)
  }

  @Test(
    "a stick multiplies a formula, as far as `times` lets it, and the panel still reaches the whole range")
  func times() throws {
    let layer = #"{"shape": "siri", "copies": 2, "lineWidth": "2 + 4*i", "waves": 1}"#
    let rig = try Rig(
      scene: #"{"controls": {"rightY": {"key": "lineWidth", "times": [0.5, 2]}}, "layers": [\#(layer)]}"#)
    rig.push("righty", -1, for: 3)
    #expect(
      drawList(rig.stage, width: 1920, height: 1080).items.map(\.form) == [
        .stroke(width: 4), .stroke(width: 12),
      ])
    #expect(rig.stage.dialledScene().json.compact.contains("(2 + 4*i)*2"))
    rig.tap("tab")
    rig.tick()
    while rig.player.interface.panelKey != "lineWidth" {
      rig.press("dpdown", for: 0.1)
      rig.tick()
    }
    rig.press("dpright", for: 4)
    #expect(abs(rig.value("lineWidth") - 40) < 1e-6)
  }

  @Test("the panel leaves out keys that do nothing in the layer")
  func idleKeys() throws {
    func keys(_ layer: String) throws -> Set<String> {
      let rig = try Rig(layer: layer)
      rig.tap("tab")
      rig.tick()
      var keys: Set<String> = []
      for _ in 0..<40 {
        keys.insert(rig.player.interface.panelKey ?? "")
        rig.press("dpdown")
        rig.tick()
      }
      return keys.intersection(["speed", "radius", "fillAlpha", "colorShift", "lineWidth"])
    }
    #expect(try keys(#""shape": "text""#) == [])
    #expect(try keys(#""shape": "formula", "y": "x""#) == ["lineWidth"])
    #expect(
      try keys(#""shape": "formula", "y": "phase", "bend": 1, "fill": "under", "color": ["red", "blue"]"#)
        .count == 5)
  }

  @Test("two pads play two layers at once, and the keyboard goes with the first")
  func twoPlayers() throws {
    let rig = try Rig(scene: #"{"layers": [{"shape": "siri"}, {"shape": "siri"}]}"#)
    rig.press("dpup", onPad: 4)
    rig.press("dpdown", onPad: 7)
    rig.send(.padAxis(4, "rightx", value: 1))
    rig.send(.padAxis(7, "rightx", value: -1))
    rig.send(.key("d", isDown: true, withControl: false))
    rig.run(0.5)
    #expect(abs(rig.value("speed", of: "0") - 19) < 1e-3)
    #expect(abs(rig.value("speed", of: "1") + 1) < 1e-3)
    #expect(rig.value("frequency", of: "0") > 2)
    #expect(rig.value("frequency", of: "1") == 1.5)
  }

  @Test("a stick's move is in the picture after one tick")
  func latency() throws {
    let rig = try Rig(layer: #""shape": "siri", "speed": 0"#)
    let before = drawList(rig.stage)
    rig.push("lefty", for: Tick.duration)
    #expect(!drawList(rig.stage).resembles(before))
  }

  @Test("B fades to black and back, through a change of scene and in a take")
  func blackout() throws {
    let rig = try Rig("tide")
    try rig.record()
    func light() -> Double { Picture(drawList(rig.player.mixer)).meanLight }
    let full = light()
    rig.tap("b")
    rig.run(0.4)
    #expect((0.3 * full..<0.7 * full).contains(light()))
    rig.tap("pagedown")
    rig.run(0.5)
    #expect(light() == 0)
    #expect(Picture(drawList(try endOf(try rig.take()))).meanLight == 0)
    rig.tap("b")
    rig.run(1)
    #expect(drawList(rig.player.mixer) == drawList(rig.stage, width: 320, height: 180))
  }

  @Test("a worn stick moves nothing, and an unplugged pad leaves no axis stuck")
  func rest() throws {
    let rig = try Rig()
    for axis in ["leftx", "lefty"] { rig.axis(axis, 0.15) }
    rig.send(.padAxis(1, "rightx", value: 1))
    rig.send(.padRemoved(1))
    rig.run(1)
    #expect(rig.stage.offsets.isEmpty)
  }

  @Test("the left trigger freezes time, and both triggers spring back")
  func triggers() throws {
    let rig = try Rig()
    for trigger in ["lefttrigger", "righttrigger"] { rig.axis(trigger, 1) }
    rig.run(0.5)
    let frozen = drawList(rig.stage)
    rig.run(0.5)
    #expect(drawList(rig.stage) == frozen)
    #expect(rig.stage.dialled.swell == 1)
    rig.send(.padRemoved(0))
    rig.run(1.5)
    #expect(rig.stage.dialled.swell == 0)
    #expect(rig.stage.dialled.brake == 0)
  }

  @Test("a whole-number parameter comes to rest on a whole number")
  func settling() throws {
    let rig = try Rig(layer: #""shape": "roulette""#)
    rig.push("leftx", 0.6, for: 0.31)
    rig.run(1)
    #expect(rig.value("outerRadius") > 75)
    #expect(rig.value("outerRadius") == rig.value("outerRadius").rounded())
  }

  @Test("a tap between two ticks counts once, a hold replaces its tap, and Ctrl+S is not S")
  func buttons() throws {
    let rig = try Rig()
    rig.tap("c")
    rig.send(.padButton(0, "start", isDown: true))
    rig.send(.key("s", isDown: true, withControl: true))
    rig.run(1)
    rig.send(.padButton(0, "start", isDown: false))
    rig.run(0.1)
    #expect(rig.stage.offsets.map(\.id.key) == ["palette"])
    #expect(rig.value("palette", of: nil) == 1)
    #expect(rig.box.files(in: "data/scenes").count == 1)
    #expect(rig.box.files(in: "data/takes").count == 1)
    #expect(rig.session.recorder.recorded == nil)
  }

  @Test("settings rebind, invert and widen the dead zone")
  func settings() throws {
    let text = #"{"deadZone": 0.5, "invert": ["leftX"], "keys": {"K": "palette"}}"#
    var options = LiveOptions()
    options.bindings = try Bindings(
      reading: try Field(parsing: Array(text.utf8), source: "s"), keyNames: ["k"])
    let rig = try Rig(options: options)
    rig.tap("k")
    rig.axis("leftx", 1)
    rig.axis("rightx", 0.45)
    rig.run(1)
    #expect(rig.value("palette", of: nil) == 1)
    #expect(abs(rig.value("frequency") - 0.5) < 1e-6)
    #expect(rig.value("speed") == 9)
  }

  @Test("the panel's sliders answer the arrows and the mouse")
  func panel() throws {
    let rig = try Rig()
    rig.send(.windowChanged(size: PixelSize(width: 1920, height: 1080)))
    for key in ["tab", "down", "down", "right"] {
      rig.tap(key)
      rig.run(0.3)
    }
    #expect(rig.value("waves") == 7)
    rig.send(.mouseButton([400, 169], isDown: true))
    rig.send(.mouseMoved([900, 169]))
    rig.send(.mouseButton([900, 169], isDown: false))
    rig.tick()
    #expect(rig.value("amplitude") == 1.4)
  }

  @Test(
    "a stick that cuts an undo short does not lose the value that it was going back to",
    arguments: [0.05, 0.4])
  func undoCutShort(glided: Seconds) throws {
    let rig = try Rig()
    rig.push("leftx", for: 1)
    rig.tap("backspace")
    rig.run(glided)
    rig.push("leftx", for: 0.2)
    rig.run(1)
    rig.tap("backspace")
    rig.run(1)
    #expect(rig.value("frequency") == 1.5)
  }

  @Test(
    "`controls` leave a locked layer alone until it is chosen", arguments: ["rotation", "still.rotation"])
  func lockedLayers(target: String) throws {
    let layers =
      #"[{"name": "still", "shape": "siri", "locked": true}, {"shape": "siri"}, {"shape": "text"}]"#
    let rig = try Rig(scene: #"{"controls": {"leftX": "\#(target)"}, "layers": \#(layers)}"#)
    rig.push("leftx", for: 0.5)
    #expect(rig.stage.offsets.map(\.id.layer) == ["1"])
    rig.tap("]")
    rig.push("leftx", for: 0.5)
    #expect(rig.value("rotation", of: "still") > 80)
  }

  @Test(
    "every scene moves by itself, answers every stick, mutates by gliding, and undoes",
    arguments: BuiltIn.sceneNames)
  func gallery(name: String) throws {
    let idle = try Rig(name)
    let first = drawList(idle.stage)
    idle.run(0.3)
    #expect(!drawList(idle.stage).resembles(first))
    for axis in ["leftx", "lefty", "rightx", "righty"] {
      let rig = try Rig(name)
      rig.push(axis, -0.9, for: 0.3)
      #expect(!drawList(rig.stage).resembles(drawList(idle.stage)), "\(axis)")
    }
    idle.tap("m")
    idle.run(2 * Tick.duration)
    #expect(idle.stage.offsets.allSatisfy { abs($0.offset) < 0.01 })
    idle.run(2)
    #expect(idle.stage.offsets.contains { abs($0.offset) > 0.01 })
    idle.tap("backspace")
    idle.run(1)
    #expect(idle.stage.offsets.isEmpty)
  }
}
