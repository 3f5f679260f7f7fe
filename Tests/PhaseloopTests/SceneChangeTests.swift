import PhaseloopBase
import PhaseloopBuiltIn
import Testing

/// What belongs to a scene must change at the same moment as the scene.
struct SceneChangeTests {
  private static let mine: String = #"{"name": "Mine", "layers": [{"shape": "siri"}]}"#

  @Test("a layer chosen as the scene changes is not looked for in the next one")
  func choiceAndChange() throws {
    let rig = try Rig("podcast")
    rig.tap("pagedown", "[")
    rig.push("leftx", for: 0.5)
    #expect(rig.player.show.history.name != "podcast")
    #expect(rig.player.mapper[seat: 0].layer == nil)
  }

  @Test("a touch as the demo starts does not make --save write the demo's scene over the user's")
  func demoAndTouch() throws {
    let rig = try Rig(scene: Self.mine)
    rig.tap("return", "m")
    rig.push("leftx", for: 0.5)
    #expect(refusal { try rig.save(to: "mine.json") as Any }.contains("another scene was on show"))
    #expect(try rig.box.text("mine.json") == Self.mine)
  }

  @Test("several steps in one tick add up, and no scene gets another's offsets")
  func steps() throws {
    let rig = try Rig(BuiltIn.sceneNames[0])
    rig.push("rightx", for: 0.5)
    let dialled = rig.stage.offsets.map(\.offset)
    rig.tap("pageup", "pagedown")
    rig.run(0.1)
    #expect(rig.player.show.history.name == BuiltIn.sceneNames[0])
    rig.tap("pagedown", "pagedown")
    rig.run(0.1)
    #expect(rig.player.show.history.name == BuiltIn.sceneNames[2])
    for expected in [[], [], dialled] {
      #expect(rig.stage.offsets.map(\.offset) == expected)
      rig.tap("pageup")
      rig.run(0.1)
    }
  }

  @Test("of two files dropped at once, neither gets the offsets of the scene before")
  func drops() throws {
    let rig = try Rig(scene: Self.mine)
    rig.push("leftx", for: 0.5)
    for name in ["a.json", "b.json"] { rig.send(.dropped(path: try rig.box.write(name, Self.mine))) }
    rig.run(0.1)
    #expect(rig.player.show.history.name == rig.box.path("b.json"))
    rig.send(.dropped(path: rig.box.path("a.json")))
    rig.run(0.1)
    #expect(rig.stage.offsets.isEmpty)
  }

  @Test("what was dialled is still there after the demo, and after an edit made meanwhile")
  func keptThroughDemo() throws {
    let rig = try Rig(scene: Self.mine)
    rig.push("leftx", for: 0.5)
    let frequency = rig.value("frequency")
    rig.tap("return")
    rig.run(1)
    #expect(rig.player.show.title != "Mine")
    rig.send(
      .dropped(path: try rig.box.write("mine.json", #"{"layers": [{"shape": "plot"}, {"shape": "siri"}]}"#)))
    rig.run(0.1)
    #expect(rig.value("frequency", of: "0") == 4)
    #expect(rig.value("frequency", of: "1") == frequency)
  }

  @Test("the chosen layer and undo follow a layer that an edit moves")
  func editUnderTheHand() throws {
    let rig = try Rig(scene: Self.mine)
    rig.tap("]")
    rig.push("leftx", for: 0.5)
    rig.run(0.5)
    let frequency = rig.value("frequency")
    rig.push("leftx", for: 0.5)
    try rig.box.write("mine.json", #"{"layers": [{"shape": "plot"}, {"shape": "siri"}]}"#)
    rig.run(0.1)
    #expect(rig.player.mapper[seat: 0].layer == 1)
    rig.tap("backspace")
    rig.run(1)
    #expect(rig.stage.offsets.map(\.id.layer) == ["1"])
    #expect(rig.value("frequency", of: "1") == frequency)
  }

  @Test("a control takes over from a playlist, and thirty idle seconds hand back")
  func handingBack() throws {
    let rig = try Rig(scene: #"{"playlist": [{"play": "siri", "seconds": 3}, {"play": "ring"}]}"#)
    rig.push("leftx", for: 0.2)
    rig.run(29.9)
    #expect(rig.player.show.history.name == "siri")
    rig.run(0.2)
    #expect(rig.player.show.history.name == "ring")
  }

  @Test("a list gives back the memory of one heavy picture, and keeps that of a steady one")
  func listMemory() {
    var list = DrawList(size: PixelSize(width: 16, height: 9))
    let capacities = [400_000, 400_000, 1000, 1000].map { (count: Int) in
      list.vertices += repeatElement(.gap, count: count)
      list.reset(size: list.size)
      return list.vertices.capacity
    }
    #expect(capacities[1] >= 400_000 && (1000..<4000).contains(capacities[3]))
  }
}
