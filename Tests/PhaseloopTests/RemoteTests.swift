import PhaseloopBase
import PhaseloopEngine
import PhaseloopLive
import PhaseloopOSC
import PhaseloopStorage
import Testing

/// MIDI and OSC, as events.
struct RemoteTests {
  private static let text: String = """
    {"dials": {"one": {"value": 5, "range": [0, 10]}, "two": {"value": 0}},
     "layers": [{"name": "voice", "shape": "siri", "amplitude": "one/10 + two"}, {"shape": "siri", "locked": true}]}
    """

  private let rig: Rig

  init() throws {
    var options = LiveOptions()
    options.hasMIDI = true
    rig = try Rig(scene: Self.text, options: options)
  }

  private func turn(_ knob: UInt8, through values: some Sequence<UInt8>) {
    for value in values {
      rig.midi(0xB0, knob, value)
      rig.tick()
    }
  }

  @Test("the first knobs that turn take the dials, but only once they have caught up with them")
  func softTakeover() {
    turn(9, through: [127, 0])
    turn(74, through: 1...55)
    #expect(rig.value("one", of: nil) == 5)
    turn(74, through: [80, 127])
    turn(20, through: [2, 0, 127])
    #expect([rig.value("one", of: nil), rig.value("two", of: nil)] == [10, 1])
    rig.osc("set/one", .number(2))
    turn(74, through: [126, 100])
    #expect(rig.value("one", of: nil) == 2)
  }

  @Test("L teaches a knob or a pad the panel's row, and the settings keep that and their comments")
  func learning() throws {
    try rig.box.write("settings.json", "{ // mine\n  \"deadZone\": 0.3 }")
    rig.tap("tab")
    rig.tick()
    for (key, status) in [("one", UInt8(0xB0)), ("alpha", 0xB0), ("lineWidth", 0x99)] {
      while rig.player.interface.panelKey != key {
        rig.press("dpdown")
        rig.tick()
      }
      rig.tap("l")
      rig.tick()
      rig.midi(status, 7, 127)
      rig.run(0.1)
    }
    #expect(abs(rig.value("lineWidth") - 40) < 1e-6)
    rig.midi(0x89, 7)
    turn(7, through: [0])
    rig.run(0.4)
    #expect([rig.value("lineWidth"), rig.value("alpha"), rig.value("alpha", of: "1")] == [1.5, 0, 1])

    #expect(try rig.box.text("settings.json").contains("// mine"))
    let root = try #require(try SettingsFile(path: rig.box.path("settings.json")).read())
    #expect(try root.required("midi").json.compact == #"{"cc 1/7":"alpha","note 10/7":"lineWidth"}"#)
    #expect(try Bindings(reading: root, keyNames: []).midi.count == 2)
  }

  @Test("settings of version 1 give a pad a control")
  func settings() throws {
    let root = try #require(
      try SettingsFile(path: repository + "/Tests/Fixtures/v1-data/settings.json").read())
    var options = LiveOptions()
    options.bindings = try Bindings(reading: root, keyNames: ["n"])
    let rig = try Rig("bloom", options: options)
    rig.midi(0x99, 36, 90)
    rig.run(0.1)
    #expect(rig.player.show.history.name == "canyon")
  }

  @Test("MIDI clock that arrives a frame at a time drives the beat, from the bar line of its start")
  func clock() {
    rig.run(0.7)
    rig.midi(0xFA)
    var pulses = 0
    for tick in 0..<20 * Tick.rate {
      let beats = Tick.seconds(in: tick) * 137 / 60
      while tick % 2 == 0, Double(pulses) <= beats * 24 {
        rig.midi(0xF8)
        pulses += 1
      }
      if tick > 5 * Tick.rate {
        #expect(abs(remainder(rig.stage.beatClock.beats() - beats, 4)) < 0.04)
        #expect(abs(rig.stage.beatClock.bpm - 137) < 0.2)
      }
      rig.tick()
    }
    rig.run(2)
    #expect(rig.stage.beatClock.bpm == 120)
  }

  @Test("OSC sets keys, dials, the tempo and the scene, and takes and the looper record it")
  func osc() throws {
    try rig.record()
    rig.osc("set/voice/frequency", .number(30))
    rig.osc("set/lineWidth", .number(9))
    rig.osc("dial/1", .number(0.25))
    rig.osc("bpm", .number(90))
    #expect(
      [rig.value("frequency"), rig.value("lineWidth"), rig.value("lineWidth", of: "1")] == [30, 9, 1.5])
    #expect(rig.value("one", of: nil) == 2.5)
    #expect(rig.stage.beatClock.bpm == 90)
    rig.osc("control/gesture")
    rig.osc("dial/2", .number(1))
    rig.run(2)
    rig.osc("control/gesture", .number(1))
    rig.osc("control/gesture", .number(0))
    #expect(rig.stage.gestures.count == 1)
    #expect(drawList(try endOf(try rig.take())) == drawList(rig.player.mixer))
    for (scene, name) in [(OSCMessage.Argument.text("Tide"), "tide"), (.number(1), "canyon")] {
      rig.osc("scene", scene)
      rig.run(1)
      #expect(rig.player.show.history.name == name)
    }
  }

  @Test("OSC cannot name a path, write or quit, even through a menu, and each kind of mistake is told once")
  func oscLimits() throws {
    rig.press("back", for: 1)
    for button in ["dpleft", "a", "dpup"] {
      rig.press(button)
      rig.run(0.05)
    }
    for _ in 0..<3 {
      for control in Control.allCases where ![.nextScene, .previousScene].contains(control) {
        rig.osc("control/\(control)")
      }
      rig.osc("scene", .text(rig.box.path("mine.json")))
      rig.osc("set/alpha", .text("1"))
      rig.osc("set/alpha", .number(.nan))
      rig.osc("set/copies", .number(3))
      rig.send(.osc(nil))
      rig.run(0.1)
    }
    #expect(rig.requests.count == 6)
    #expect(rig.requests.allSatisfy { if case .report = $0 { true } else { false } })
    #expect(rig.box.files() == ["mine.json"])
  }

  @Test("packets are read as the OSC specification lays them out, and no cut or changed one traps")
  func packets() {
    let float = Array("/a\0\0,f\0\0".utf8) + [0x3F, 0xC0, 0, 0]
    let text = Array("/abc\0\0\0\0,s\0\0hi\0\0".utf8)
    var bundle = Array("#bundle\0".utf8) + Array(repeating: 0, count: 8)
    for element in [float, text] { bundle += [0, 0, 0, UInt8(element.count)] + element }
    #expect(
      OSCListener.messages(in: bundle) == [
        OSCMessage("/a", [.number(1.5)]), OSCMessage("/abc", [.text("hi")]),
      ])
    #expect(OSCListener.messages(in: float.dropLast()) == [nil])
    var random = SeededRandom(seed: 1)
    for _ in 0..<20_000 {
      var packet = Array(bundle.prefix(Int.random(in: 1...bundle.count + 20, using: &random)))
      packet[Int.random(in: packet.indices, using: &random)] = UInt8.random(in: 0...255, using: &random)
      #expect(OSCListener.messages(in: packet).count <= 12)
    }
  }

  private func set() throws -> Rig {
    let box = try Sandbox()
    try box.write(
      "logo.json",
      #"{"layers": [{"name": "who", "shape": "text", "template": "{title}"}, {"name": "bar", "shape": "formula", "y": "0"}]}"#
    )
    try box.write(
      "set.json",
      #"{"overlay": "logo.json", "fade": 0.5, "playlist": [{"play": "sine", "seconds": 3}, {"play": "ring", "seconds": 3}, {"play": "tide", "seconds": 3}]}"#
    )
    return try Rig("set.json", in: box)
  }

  @Test("a held set stays, changes on the bar line when it is cued, and then goes on")
  func holding() throws {
    let rig = try set()
    rig.osc("hold", .number(1))
    rig.run(40.5)
    #expect(rig.player.mixer.changeCount == 0)
    rig.osc("fade", .number(4))
    rig.osc("transition", .text("zoom"))
    rig.osc("next", .impulse)
    rig.run(1.45)
    #expect(rig.player.mixer.changeCount == 0)
    rig.run(0.1)
    #expect(
      rig.player.mixer.outgoing.map(\.length) == [480] && rig.player.mixer.outgoing[0].transition == .zoom)
    rig.run(10)
    #expect(rig.player.show.history.name == "ring")
    rig.osc("hold", .number(0))
    rig.run(3.1)
    #expect(rig.player.show.history.name == "tide")
  }

  @Test("a palette is chosen by its name, and 0 comes back from it")
  func palette() {
    let own = drawList(rig.player.mixer).background
    rig.osc("set/palette", .text("Paper"))
    rig.run(0.5)
    #expect(drawList(rig.player.mixer).background.top.rgba.x > 0.8)
    rig.osc("set/palette", .number(0))
    rig.run(0.5)
    #expect(drawList(rig.player.mixer).background == own)
  }

  @Test("black is set and not toggled, and the overlay is faded and reworded")
  func overlayOrders() throws {
    let rig = try set()
    for _ in 0..<2 {
      rig.osc("black", .number(1))
      rig.tick()
    }
    #expect(rig.player.mixer.blackout.isOn)
    rig.osc("overlay/bar/alpha", .number(0), .number(2))
    rig.osc("overlay/who/text", .text("{artist} " + String(repeating: "x", count: 999)))
    rig.run(1)
    #expect(abs((drawList(rig.player.mixer).items.last?.paint.alpha ?? 0) - 0.5) < 0.02)
    let saved = rig.player.mixer.overlays.first?.scene.json.compact ?? ""
    #expect(
      saved.contains("\"{artist} " + String(repeating: "x", count: 191) + "\"") && !saved.contains("{title}"))
  }

  @Test(
    "address patterns reach what OSC 1.0 and 1.1 say",
    arguments: [
      ("bla?k", true), ("*k", true), ("{hold,black}", true), ("[a-c]lack", true), ("/black", true),
      ("[!b]lack", false), ("b*/k", false), ("blac[k", false),
    ])
  func patterns(pattern: String, reaches: Bool) throws {
    let rig = try set()
    rig.osc(pattern, .number(1))
    rig.tick()
    #expect(rig.player.mixer.blackout.isOn == reaches)
  }

  @Test("a knob with 14 bits takes one dial, and its fine byte counts")
  func fineKnob() throws {
    let rig = try Rig(
      scene:
        #"{"dials": {"one": {"value": 0.5, "range": [0, 1]}, "two": {"value": 0.5, "range": [0, 1]}}, "layers": [{"shape": "siri", "amplitude": "one*two"}]}"#
    )
    for level in stride(from: 8000, through: 9000, by: 50) {
      rig.midi(0xB0, 16, UInt8(level >> 7))
      rig.midi(0xB0, 48, UInt8(level & 127))
      rig.tick()
    }
    rig.run(1)
    #expect(abs(rig.value("one", of: nil) - 9000.0 / 16383) < 0.001 && rig.value("two", of: nil) == 0.5)
  }

  @Test("clock between Stop and Continue is no part of the song", arguments: [0, 24, 60])
  func stopping(pulses: Int) throws {
    let rig = try Rig()
    // At 100 beats a minute, a pulse is three ticks.
    for (message, count) in [(0xFA, 96), (0xFC, pulses), (0xFB, 192)] as [(UInt8, Int)] {
      rig.midi(message)
      for _ in 0..<count {
        rig.midi(0xF8)
        rig.run(0.025)
      }
    }
    #expect(abs(remainder(rig.stage.beatClock.target.count, 4)) < 0.1)
  }

  @Test("a trigger lets go after 30 seconds, with one scene open too")
  func lettingGo() throws {
    let rig = try Rig("siri")
    rig.osc("control/slow", .number(1))
    rig.run(29)
    #expect(rig.stage.dialled.brake == 1)
    rig.run(2)
    #expect(rig.stage.dialled.brake == 0)
  }
}
