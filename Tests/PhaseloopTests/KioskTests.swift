import PhaseloopBase
import PhaseloopEngine
import PhaseloopLive
import PhaseloopStorage
import Testing

struct KioskTests {
  private var options: LiveOptions = LiveOptions()

  init() { options.hasGuests = true }

  @Test("only five seconds of Ctrl+Q quit")
  func quitting() throws {
    let rig = try Rig("siri", options: options)
    rig.send(.quit)
    rig.tap("escape", "h")
    rig.press("back", for: 6)
    for (seconds, requests) in [(4.9, []), (5.1, [WindowRequest.quit])] {
      rig.send(.key("q", isDown: true, withControl: true))
      rig.run(seconds)
      rig.send(.key("q", isDown: false, withControl: true))
      rig.tick()
      #expect(rig.requests == requests)
    }
  }

  @Test("when the guests leave, their changes go", arguments: ["siri", "demo"])
  func leaving(input: String) throws {
    let rig = try Rig(input, options: options)
    let first = rig.player.show.history.name
    rig.tap("g")
    rig.push("leftx", for: 1)
    rig.tap("g", "c", "pagedown", "b", "tab")
    for _ in 0..<3 {
      rig.tap("t")
      rig.run(0.3)
    }
    rig.run(32)
    #expect(!rig.player.interface.isPanelOpen)
    #expect(!rig.player.mixer.blackout.isOn)
    #expect(rig.stage.beatClock.bpm == 120)
    #expect(input == "demo" ? rig.player.show.isOnAutopilot : rig.player.show.history.name == first)
    rig.send(.osc(OSCMessage("/phaseloop/scene", [.text(first)])))
    rig.run(3)
    #expect(rig.player.show.history.name == first)
    #expect(rig.stage.offsets.isEmpty)
    #expect(rig.stage.gestures.isEmpty)
  }

  @Test(
    "an axis that OSC left off zero is no hand", arguments: ["slow", "swell", "leftX", "alphaDown"],
    ["siri", "demo"])
  func restingAxis(control: String, input: String) throws {
    let rig = try Rig(input, options: options)
    rig.osc("control/" + control, .number(1))
    rig.run(1)
    #expect(!rig.player.show.isOnAutopilot)
    rig.run(32)
    #expect(rig.player.show.isOnAutopilot == (input == "demo"))
    // The director varies a scene's dials itself, just as much as after an axis that edits nothing.
    let unedited = try Rig(input, options: options)
    unedited.osc("control/slow", .number(1))
    unedited.run(33)
    #expect(rig.stage.offsets.map(\.offset) == (input == "demo" ? unedited.stage.offsets.map(\.offset) : []))
    #expect(rig.stage.dialled.swell + rig.stage.dialled.brake == 0)
  }

  @Test("the demo that a guest's cut began, and a guest's pause, end when they leave")
  func demoAndPause() throws {
    let rig = try Rig("ring", options: options)
    rig.session.player.noteMusic(hasSeveralSongs: false)
    rig.tap(".")
    rig.osc("control/pause")
    rig.run(3)
    #expect(rig.player.show.history.name != "ring" && rig.player.interface.music?.isPaused == true)
    rig.run(60)
    #expect(rig.player.show.history.name == "ring" && rig.player.interface.music?.isPaused == false)
  }
}
