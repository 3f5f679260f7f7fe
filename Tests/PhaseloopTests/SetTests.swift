import PhaseloopBase
import PhaseloopEngine
import PhaseloopExport
import PhaseloopLive
import PhaseloopStorage
import Testing

/// Playlists as sets, and overlays.
struct SetTests {
  private static let logo: String =
    ##"{"layers": [{"shape": "formula", "r": 0.2, "range": [0, 7], "fill": "inside", "fillAlpha": 1, "color": "#40c080"}]}"##

  private let box: Sandbox

  init() throws {
    box = try Sandbox()
    try box.write("mine.json", #"{"layers": [{"shape": "siri", "waves": 2}]}"#)
    try box.write("logo.json", Self.logo)
  }

  private func open(_ members: String) throws -> Rig {
    try box.write("set.json", "{\(members)}")
    return try Rig("set.json", in: box)
  }

  @Test("next and previous stay within the playlist, takes included, and it carries on from there")
  func stepping() throws {
    let take = repository + "/Tests/Fixtures/v1.take"
    let rig = try open(#""playlist": [{"play": "tide"}, {"play": "ring"}, {"play": "\#(take)"}]"#)
    var names: [String] = []
    for key in ["pagedown", "pagedown", "pagedown", "pageup", "pageup"] {
      rig.tap(key)
      rig.run(0.1)
      names.append(rig.player.show.history.name)
    }
    #expect(names == ["ring", take, "tide", take, "ring"])
    rig.run(30)
    #expect(rig.player.show.history.name == take)
  }

  @Test("it reloads when it or any of its scenes is saved, and an entry keeps what it sets")
  func reloading() throws {
    func list(width: Int) -> String {
      #""playlist": [{"play": "mine.json", "seconds": 4, "set": {"lineWidth": \#(width)}}, {"play": "late.json"}]"#
    }
    let rig = try open(list(width: 5))
    #expect(rig.value("lineWidth") == 5)
    try box.write("set.json", "{\(list(width: 7))}")
    rig.run(0.3)
    #expect(rig.value("lineWidth") == 7)
    try box.write("mine.json", #"{"layers": [{"shape": "siri", "waves": 3}]}"#)
    try box.write("late.json", #"{"name": "late", "layers": [{"shape": "siri"}]}"#)
    rig.run(0.3)
    #expect([rig.value("lineWidth"), rig.value("waves")] == [7, 3])
    try box.write("set.json", "{")
    rig.run(3.6)
    #expect(rig.player.show.title == "late")
  }

  @Test("an entry that sets a key that its scene lacks is named")
  func badSet() throws {
    try box.write("set.json", #"{"playlist": [{"play": "siri"}, {"play": "siri", "set": {"wavs": 2}}]}"#)
    #expect(try box.attempt("phaseloop check set.json").errors.contains("playlist[1].set.wavs: unknown key"))
  }

  @Test("a shuffle plays every entry each time through, never one twice in a row, and the same for a seed")
  func shuffle() throws {
    func played(seed: String) throws -> [String] {
      let entries = ["siri", "siri", "sine", "tide", "pen"].map { #"{"play": "\#($0)", "seconds": 0.1}"# }
      let rig = try open(#""shuffle": \#(seed), "playlist": [\#(entries.joined(separator: ","))]"#)
      return (0..<200).map { _ in
        rig.run(0.1)
        return rig.player.show.history.name
      }
    }
    let names = try played(seed: "true")
    let rounds = stride(from: 0, to: 200, by: 5).map { Array(names[$0..<$0 + 5]) }
    #expect(rounds.allSatisfy { $0.sorted() == ["pen", "sine", "siri", "siri", "tide"] })
    #expect(Set(rounds).count > 10)
    #expect(zip(names, names.dropFirst()).allSatisfy { $0 != $1 })
    #expect(try played(seed: "true") == names)
    #expect(try played(seed: "2") != names)
  }

  @Test("1,024 takes play with 64 descriptors")
  func manyTakes() throws {
    let entries = (0..<1024).map { #"{"play": "\#($0).take", "seconds": 0.05}"# }
    try box.write("set.json", #"{"playlist": [\#(entries.joined(separator: ","))]}"#)
    try box.run(
      "cp '\(repository)/Tests/Fixtures/v1.take' a.take; for n in {0..1023}; do ln a.take $n.take; done")
    #expect(try box.run("ulimit -n 64; phaseloop render set.json --at 50 --size 64x36 -o a.png").errors == "")
  }

  @Test("an overlay's pixels are constant through cross-fades and a loop's join", arguments: ["", "--loop"])
  func overlay(flag: String) throws {
    let entries =
      #""fade": 1, "playlist": [{"play": "bloom", "seconds": 1.5}, {"play": "comets", "seconds": 1.5}]"#
    try box.write("set.json", "{\(entries)}")
    try box.write("dressed.json", #"{"overlay": "logo.json", \#(entries)}"#)
    let frames = try box.frames("set.json --overlay logo.json --fps 10 \(flag)")
    #expect(frames.allSatisfy { $0[80, 45] == [0x40, 0xC0, 0x80, 255] })
    #expect(Set(frames.map { $0[40, 45] }).count > 10)
    #expect(try box.frames("dressed.json --fps 10 \(flag)") == frames)
  }

  @Test("a moving overlay closes with the loop")
  func movingOverlay() throws {
    try box.write(
      "set.json",
      #"{"overlay": "wake", "playlist": [{"play": "sine", "seconds": 2}, {"play": "pen", "seconds": 3.3}]}"#)
    #expect(try Join(box.path("set.json"), seconds: 5.3).isSeamless)
  }

  @Test("no control reaches an overlay, and it follows its file")
  func overlayInPlay() throws {
    let rig = try open(#""overlay": "logo.json", "playlist": [{"play": "siri"}]"#)
    for axis in ["lefty", "righttrigger"] { rig.axis(axis, 1) }
    rig.tap("c", "m", "b")
    rig.run(2)
    let logo = Stage(try scene(Self.logo))
    #expect(Picture(drawList(rig.player.mixer)) == Picture(drawList(logo, width: 320, height: 180)))
    try box.run("sed -i s/40c080/ff0000/ logo.json")
    rig.run(0.2)
    #expect(Picture(drawList(rig.player.mixer))[160, 90] == [255, 0, 0, 255])
  }

  @Test("an overlay's layer stays hidden when an edit moves it")
  func movedLayer() throws {
    func write(_ names: String...) throws {
      let layers = names.map { #"{"name": "\#($0)", "shape": "siri"}"# }
      try box.write("over.json", #"{"layers": [\#(layers.joined(separator: ", "))]}"#)
    }
    try write("a", "b")
    let rig = try open(#""overlay": "over.json", "playlist": [{"play": "siri"}]"#)
    rig.osc("overlay/a/alpha", .number(0))
    rig.run(2)
    try write("c", "b", "a")
    rig.run(0.5)
    #expect(rig.player.mixer.overlays[0].layerLevels == [2: 0])
  }

  @Test("saving a playlist leaves the screen as it is", arguments: [false, true])
  func undisturbed(isDirected: Bool) throws {
    func list(after first: String) -> String {
      let entries = [3, 4].map { #"{"play": "mine.json", "seconds": 60, "set": {"lineWidth": \#($0)}}"# }
      return #""director": \#(isDirected), "playlist": [\#(first + entries.joined(separator: ", "))]"#
    }
    let rig = try open(list(after: ""))
    rig.osc("next")
    rig.run(3)
    let before = rig.stage.scene.json.compact
    #expect(before.contains("palette") == isDirected)
    try box.write("set.json", "{\(list(after: #"{"play": "ring"}, "#))}")
    rig.run(1)
    #expect(rig.stage.scene.json.compact == before)
  }

  @Test("stepping passes over a playlist among the saved scenes")
  func savedPlaylist() throws {
    try box.write("data/scenes/a.json", #"{"playlist": [{"play": "ring"}, {"play": "silk"}]}"#)
    try box.write("data/scenes/b.json", Self.logo)
    let rig = try Rig(try #require(Library().scenes.last { !$0.contains("/") }), in: box)
    rig.tap("pagedown")
    rig.run(0.1)
    #expect(rig.player.show.history.name == box.path("data/scenes/b.json"))
  }
}
