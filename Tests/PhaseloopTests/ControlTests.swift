import Controls
import Drawing
import GameLoop
import JSON
import Scene
import Show
import Testing

/// Devices, a performer and a show, ticked together.
private struct Rig {
  var devices: Devices
  var mapper: InputMapper = InputMapper(seed: 1)
  var mixer: SceneMixer
  var taps: [Control] = []
  var holds: [Control] = []

  init(_ scene: Scene, bindings: Bindings = Bindings()) {
    mixer = SceneMixer(Stage(scene))
    devices = Devices(bindings: bindings)
  }

  init(layer: String = #""shape": "siri""#, bindings: Bindings = Bindings()) throws {
    self.init(try scene("{\"layers\": [{\(layer)}]}"), bindings: bindings)
  }

  mutating func run(_ seconds: Seconds) {
    for _ in 0..<Tick.count(in: seconds) {
      var commands: [Command] = []
      let intent: Intent = devices.tick(isPanelOpen: false)
      taps = taps + intent.taps
      holds = holds + intent.holds
      mapper.tick(intent, on: mixer.stage, into: &commands)
      for command in commands { mixer.apply(command) }
      mixer.tick()
    }
  }

  func value(_ key: String) -> Double {
    Reading(ParameterID(layer: 0, key: key), on: mixer.stage)?.value ?? .nan
  }
}

struct ControlTests {
  @Test("full tilt crosses a range in two seconds, stops at its end, and stays on release")
  func tilt() throws {
    var rig = try Rig()
    rig.devices.axis("leftx", ofPad: 0, value: 1)
    rig.run(1)
    #expect(abs(rig.value("frequency") - (1.5 + 11.5 / 2)) < 1e-3)
    rig.run(2)
    rig.devices.axis("leftx", ofPad: 0, value: 0)
    rig.run(1)
    #expect(rig.value("frequency") == 12)
  }

  @Test("a worn stick moves nothing, and an unplugged pad leaves no axis stuck")
  func rest() throws {
    var rig = try Rig()
    for axis in ["leftx", "lefty"] { rig.devices.axis(axis, ofPad: 0, value: 0.15) }
    rig.devices.axis("rightx", ofPad: 1, value: 1)
    rig.devices.release(pad: 1)
    rig.run(1)
    #expect(rig.mixer.stage.offsets.isEmpty)
  }

  @Test("the left trigger freezes time, and both triggers spring back")
  func triggers() throws {
    var rig = try Rig()
    for trigger in ["lefttrigger", "righttrigger"] { rig.devices.axis(trigger, ofPad: 0, value: 1) }
    rig.run(0.5)
    let frozen: DrawList = drawList(rig.mixer.stage)
    rig.run(0.5)
    #expect(drawList(rig.mixer.stage) == frozen)
    #expect(rig.mixer.stage.dialled.swell == 1)
    rig.devices.release(pad: 0)
    rig.run(1.5)
    #expect(rig.mixer.stage.dialled.swell == 0)
    #expect(rig.mixer.stage.dialled.brake == 0)
  }

  @Test("a whole-number parameter comes to rest on a whole number")
  func settling() throws {
    var rig = try Rig(layer: #""shape": "roulette""#)
    rig.devices.axis("leftx", ofPad: 0, value: 0.6)
    rig.run(0.31)
    rig.devices.axis("leftx", ofPad: 0, value: 0)
    rig.run(1)
    #expect(rig.value("outerRadius") > 75)
    #expect(rig.value("outerRadius") == rig.value("outerRadius").rounded())
  }

  @Test("a tap between two ticks counts once, a hold replaces its tap, and Ctrl+S is not S")
  func buttons() throws {
    var rig = try Rig()
    for isDown in [true, false] { rig.devices.button("a", ofPad: 0, isDown: isDown) }
    rig.devices.button("start", ofPad: 0, isDown: true)
    rig.devices.key("s", isDown: true, withControl: true)
    rig.run(1)
    rig.devices.button("start", ofPad: 0, isDown: false)
    rig.run(0.1)
    #expect(rig.taps == [.mutate, .save])
    #expect(rig.holds == [.record])
    #expect(rig.mixer.stage.offsets.isEmpty)
  }

  @Test("settings rebind, invert and widen the dead zone")
  func settings() throws {
    let text: String = #"{"deadZone": 0.5, "invert": ["leftX"], "keys": {"K": "palette"}}"#
    var rig = try Rig(
      bindings: try Bindings(reading: try Field(parsing: Array(text.utf8), source: "s"), keyNames: ["k"]))
    rig.devices.key("k", isDown: true, withControl: false)
    rig.devices.axis("leftx", ofPad: 0, value: 1)
    rig.devices.axis("rightx", ofPad: 0, value: 0.45)
    rig.run(1)
    #expect(rig.taps == [.palette])
    #expect(rig.value("frequency") == 0.5)
    #expect(rig.value("speed") == 9)
  }

  @Test(
    "every scene moves by itself, answers every stick, mutates by gliding, and undoes",
    arguments: Library.builtInScenes)
  func gallery(name: String) throws {
    let fresh = Rig(try Library().open(name).entries[0].scene)
    var idle: Rig = fresh
    idle.run(0.3)
    #expect(!drawList(idle.mixer.stage).resembles(drawList(fresh.mixer.stage)))
    for axis in ["leftx", "lefty", "rightx", "righty"] {
      var rig: Rig = fresh
      rig.devices.axis(axis, ofPad: 0, value: -0.9)
      rig.run(0.3)
      #expect(!drawList(rig.mixer.stage).resembles(drawList(idle.mixer.stage)), "\(axis)")
    }
    idle.mapper.mutate(idle.mixer.stage)
    idle.run(Tick.duration)
    #expect(idle.mixer.stage.offsets.allSatisfy { abs($0.offset) < 0.01 })
    idle.run(2)
    #expect(idle.mixer.stage.offsets.contains { abs($0.offset) > 0.01 })
    let undid: Bool = idle.mapper.undo(idle.mixer.stage)
    idle.run(1)
    #expect(undid)
    #expect(idle.mixer.stage.offsets.isEmpty)
  }
}
