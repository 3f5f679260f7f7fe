import PhaseloopBase
import PhaseloopEngine
import PhaseloopLive
import PhaseloopStorage
import Testing

/// The browser, the menu and the help.
struct PageTests {
  private func press(_ buttons: String..., on rig: Rig) {
    for button in buttons {
      rig.press(button)
      rig.run(0.05)
    }
  }

  @Test("holding Y opens the browser, where the pad chooses and marks favourites, which come first")
  func browser() throws {
    let rig = try Rig("band")
    rig.press("y", for: 0.6)
    #expect(!rig.player.interface.isPanelOpen)
    press("dpright", "dpright", "x", "dpleft", "a", on: rig)
    #expect(rig.player.show.history.name == "jelly")
    #expect(!rig.player.interface.hasPageOpen)
    #expect(rig.stage.offsets.isEmpty)
    #expect(Favourites(in: rig.session.library.userFolder).read().names == ["quill"])

    rig.tap("o")
    rig.run(0.1)
    press("dpleft", "dpleft", "a", on: rig)
    #expect(rig.player.show.history.name == "quill")
  }

  @Test("the mouse opens a thumbnail, and the browser lists saved scenes and takes")
  func mouse() throws {
    let rig = try Rig("band")
    try rig.box.write("data/scenes/mine.json", #"{"layers": [{"shape": "siri"}]}"#)
    try rig.box.run("mkdir data/takes; cp '\(repository)/Tests/Fixtures/v1.take' data/takes")
    rig.send(.windowChanged(size: PixelSize(width: 1920, height: 1080)))
    rig.tap("o")
    rig.run(0.1)
    rig.send(.mouseButton([700, 200], isDown: true))
    rig.run(0.1)
    #expect(rig.player.show.history.name == "jelly")
    for (steps, name) in [(2, "v1.take"), (1, "mine.json")] {
      rig.tap("o")
      rig.run(0.1)
      for _ in 0..<steps { press("dpleft", on: rig) }
      press("a", on: rig)
      #expect(rig.player.show.history.name.hasSuffix(name))
    }
  }

  @Test("the digits jump to a favourite, or to an entry of the open playlist")
  func digits() throws {
    var options = LiveOptions()
    options.favourites = Favourites(in: UserFolder(root: repository + "/Tests/Fixtures/v1-data")).read().names
    let rig = try Rig("demo", options: options)
    rig.tap("2")
    rig.run(0.1)
    #expect(rig.player.show.history.name == "silk")
    try rig.box.write("set.json", #"{"playlist": [{"play": "ring"}, {"play": "tide"}]}"#)
    rig.send(.dropped(path: rig.box.path("set.json")))
    rig.run(0.1)
    rig.tap("2", "9")
    rig.run(0.1)
    #expect(rig.player.show.history.name == "tide")
  }

  @Test("the browser turns pages, reaches the takes in one press, and deletes one only after a yes")
  func takes() throws {
    let rig = try Rig("smoke")
    try rig.box.run("mkdir -p data/takes; cp '\(repository)/Tests/Fixtures/v1.take' data/takes")
    rig.tap("o")
    rig.run(0.1)
    press("rightshoulder", "leftshoulder", "rightshoulder", "y", "start", "b", on: rig)
    #expect(rig.box.files(in: "data/takes") == ["v1.take"] && rig.player.show.history.name == "smoke")
    press("start", "a", on: rig)
    #expect(rig.box.files(in: "data/takes").isEmpty && rig.player.interface.hasPageOpen)
  }

  @Test("with a set open, the browser starts with its entries, even one that is there twice")
  func entries() throws {
    let rig = try Rig(
      scene: #"{"playlist": [{"play": "ring"}, {"play": "tide"}, {"play": "ring", "set": {"glow": 0.77}}]}"#)
    rig.tap("o")
    rig.run(0.1)
    press("dpright", "dpright", "a", on: rig)
    #expect(rig.value("glow", of: nil) == 0.77)
  }

  @Test("the menu plays only the favourites", arguments: [["silk"], ["silk", "siri"]])
  func favourites(names: [String]) throws {
    var options = LiveOptions()
    options.favourites = names
    let rig = try Rig("ring", options: options)
    press("guide", "dpdown", "a", "dpup", "dpup", "a", on: rig)
    let shown = (0..<9).map { _ in
      rig.run(5)
      return rig.player.show.history.name
    }
    #expect(Set(shown) == Set(names) && rig.player.show.isOnAutopilot)
  }

  @Test("nothing listens until a source is chosen in the menu")
  func listening() throws {
    let rig = try Rig("bloom")
    rig.press("back", for: 2)
    press("dpright", "a", "dpdown", on: rig)
    #expect(rig.requests.isEmpty)
    press("a", on: rig)
    #expect(rig.requests == [.sound(.listen(to: .mic))])
  }

  @Test(
    "B goes back one page at a time, and undoes nothing behind it",
    arguments: [
      ["back"], ["back", "a"], ["y"], ["guide"], ["guide", "dpdown", "a"],
      ["guide", "dpright", "dpright", "a"], ["guide", "dpleft", "a", "a", "a"],
    ])
  func goingBack(buttons: [String]) throws {
    let rig = try Rig("siri")
    rig.push("leftx", for: 0.3)
    rig.run(1)
    let offsets = rig.stage.offsets.map(\.offset)
    for button in buttons { press(button, on: rig) }
    for _ in 0...buttons.count(where: { $0 == "a" }) {
      #expect(rig.player.interface.hasPageOpen || rig.player.interface.isPanelOpen)
      press("b", on: rig)
    }
    #expect(!rig.player.interface.hasPageOpen && !rig.player.interface.isPanelOpen)
    #expect(!offsets.isEmpty && rig.stage.offsets.map(\.offset) == offsets)
  }

  @Test(
    "the help, the menu and the browser close when the demo takes back over",
    arguments: ["h", "application", "o"])
  func clearing(key: String) throws {
    for touchesAStick in [false, true] {
      let rig = try Rig("demo")
      if touchesAStick { rig.push("leftx", for: 0.1) }
      rig.tap(key)
      rig.run(29)
      #expect(rig.player.interface.hasPageOpen)
      rig.run(1.1)
      #expect(!rig.player.interface.hasPageOpen)
      #expect(rig.player.show.isOnAutopilot)
    }
  }
}
