import PhaseloopBase
import PhaseloopEngine
import PhaseloopStorage
import Testing

/// A name that the user gives means their own saved scene. One that the program gives means the built-in one.
struct NameTests {
  private let box: Sandbox
  private let library: Library

  init() throws {
    box = try Sandbox()
    library = Library(userFolder: UserFolder(root: box.path("data")))
    for name in ["siri", "smoke", "bloom", "card", "demo"] {
      try box.write("data/scenes/\(name).json", #"{"name": "mine", "layers": [{"shape": "siri"}]}"#)
    }
  }

  @Test(
    "on the command line and in a playlist, it is the saved scene",
    arguments: ["siri", "Smoke", "card", "demo"])
  func given(name: String) throws {
    #expect(try library.openChecked(name).first.scene.name == "mine")
    let list = try box.write("list.json", #"{"overlay": "\#(name)", "playlist": [{"play": "\#(name)"}]}"#)
    #expect(try library.builtIn.open(list).scenes.map(\.name) == ["mine", "mine"])
  }

  @Test("the built-in playlists and the default input have only built-in scenes")
  func builtIn() throws {
    for timeline in [
      try library.openDemo(), try library.open("calm"), try library.openChecked(nil, or: "siri"),
    ] {
      #expect(!timeline.scenes.contains { $0.name == "mine" })
    }
  }

  @Test("OSC finds the saved scene by name, and the shoulder buttons and positions the built-in one")
  func live() throws {
    let rig = try Rig("canyon", in: box)
    rig.tap("pageup")
    rig.run(1)
    #expect(rig.player.show.history.name == "bloom")
    for (scene, name) in [
      (OSCMessage.Argument.text("siri"), box.path("data/scenes/siri.json")), (.number(15), "siri"),
    ] {
      rig.osc("scene", scene)
      rig.run(1)
      #expect(rig.player.show.history.name == name)
    }
  }

  @Test("a built-in scene can be copied to the saved ones under its own name")
  func copying() throws {
    let scenes = "data/phaseloop/scenes"
    try box.run(
      "mkdir -p \(scenes); phaseloop show silk > \(scenes)/silk.json; phaseloop check \(scenes)/silk.json")
  }

  @Test(
    "a command's name is the command, even if a scene is saved under it", arguments: ["plot", "sections"])
  func commands(name: String) throws {
    try box.write("data/phaseloop/scenes/\(name).json", #"{"layers": [{"shape": "siri"}]}"#)
    let outcome = try box.attempt("phaseloop \(name)")
    #expect(outcome.status == 2 && outcome.errors.contains("usage: phaseloop \(name)"))
  }
}
