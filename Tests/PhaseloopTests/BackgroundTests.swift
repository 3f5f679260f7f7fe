import Foundation
import PhaseloopBase
import PhaseloopEngine
import PhaseloopLive
import PhaseloopStorage
import Synchronization
import Testing

/// Files are read, watched and written away from the window's thread.
struct BackgroundTests {
  private let box: Sandbox

  init() throws { box = try Sandbox() }

  private func writeScene(_ name: String, called title: String) throws {
    try box.write(name, #"{"name": "\#(title)", "layers": [{"shape": "siri"}]}"#)
  }

  @Test("the window's thread touches none of the user's files")
  func windowThread() throws {
    try box.run("phaseloop render ring --size 64x64 -o a.png; ffmpeg -v error -f lavfi -i sine=440:d=9 a.mp3")
    try box.write(
      "data/phaseloop/scenes/a.json",
      #"{"background": {"image": "\#(box.path("a.png"))"}, "layers": [{"shape": "siri"}]}"#)
    try box.run("cp '\(repository)/Tests/Fixtures/v1.take' a.take")
    try box.write(
      "config/phaseloop/settings.json", #"{"pad": {"a": "picture", "b": "save", "y": "browser"}}"#)
    let presses = ["leftshoulder", "a", "b", "start", "y", "x", "y", "start"].enumerated().map {
      "\(0.2 + 0.2 * Double($0)) \($1) 1; \(0.3 + 0.2 * Double($0)) \($1) 0"
    }
    let script = (["0 plug"] + presses + ["2 drop a.mp3", "2.2 drop a.take"]).joined(separator: "; ")
    let outcome = try box.run(
      "SDL_VIDEODRIVER=dummy strace -y -o .logs/calls -e trace=%file,read,pread64,write -s 0 env "
        + box.steadily(pad: script) + "$PHASELOOP bloom --size 320x180 --quit-after 3")
    #expect(outcome.errors.ranges(of: "saved").count == 3)
    // It looks for pad mappings after its first frame.
    let calls = try box.text(".logs/calls").split(separator: "\n").reversed().prefix {
      !$0.contains("gamecontrollerdb")
    }
    #expect(
      calls.filter { !$0.hasPrefix("getcwd") }.filter {
        ($0.contains(box.folder) && !$0.contains(".logs")) || $0.contains("\"a.")
      } == [])
  }

  @Test("the old scene plays until the new one's picture is ready, and a playlist's next is asked for ahead")
  func preparing() throws {
    final class Slow: ArtworkSource, Sendable {
      let gate: DispatchSemaphore = DispatchSemaphore(value: 0)
      let asked: Mutex<Set<String>> = Mutex([])

      func lettering(_ line: String, font: String, size: Int) -> Lettering? { nil }
      func paragraph(_ text: String, font: String, mostLines: Int) -> Paragraph {
        Paragraph(lines: [], width: 0)
      }
      func image(at path: String, size: PixelSize, covering: Bool) -> Bitmap? {
        asked.withLock { _ = $0.insert(String(path.suffix(5))) }
        _ = gate.wait(timeout: .now() + 90)
        return nil
      }
    }
    for name in ["a", "b"] {
      try box.write(
        name + ".json", #"{"background": {"image": "\#(name).png"}, "layers": [{"shape": "siri"}]}"#)
    }
    let artwork = Slow()
    defer { artwork.gate.signal() }
    let library = Library(userFolder: UserFolder(root: box.path("data")))
    let list = try box.write(
      "list.json", #"{"playlist": [{"play": "siri", "seconds": 9999}, {"play": "b.json"}]}"#)
    let session = LiveSession(
      try library.open(list), options: LiveOptions(), library: library,
      settings: SettingsFile(path: box.path("s")),
      artwork: artwork)
    func play(until isDone: () -> Bool) throws {
      try waitUntil("it is done") {
        session.pollFiles()
        session.tick()
        return isDone()
      }
    }
    session.player.handle(.dropped(path: box.path("a.json")))
    try play { artwork.asked.withLock { $0 == ["a.png", "b.png"] } }
    #expect(session.player.show.history.name == "siri")
    for _ in 0..<2 { artwork.gate.signal() }
    try play { session.player.show.history.name.hasSuffix("a.json") }
  }

  @Test("each of twelve large photos is read as often for four frames as for one")
  func photos() throws {
    try box.run(
      "ffmpeg -v error -f lavfi -i color=red:s=3000x3000 -frames:v 1 a.jpg; for i in $(seq 12); do ln a.jpg $i.jpg; done"
    )
    let layers = (1...12).map { #"{"shape": "image", "file": "\#($0).jpg"}"# }.joined(separator: ",")
    try box.write("a.json", #"{"layers": [\#(layers)]}"#)
    let counts = try [1, 4].map {
      try box.run(
        "strace -f -e trace=openat $PHASELOOP render a.json --size 16x16 --fps 1 --duration \($0) -o - 2>&1 >/dev/null | grep -c jpg"
      ).output
    }
    #expect(counts[0] == counts[1])
  }

  @Test("a playlist is watched, however it was opened", arguments: ["browser", "favourite", "drop"])
  func watchedSet(way: String) throws {
    func write(_ scene: String) throws {
      try box.write("data/scenes/set.json", #"{"playlist": [{"play": "\#(scene)", "seconds": 99}]}"#)
    }
    try write("ring")
    var options = LiveOptions()
    options.favourites = [box.path("data/scenes/set.json")]
    let rig = try Rig("band", in: box, options: options)
    if way == "drop" { rig.send(.dropped(path: options.favourites[0])) }
    for key in ["browser": ["o", "left", "return"], "favourite": ["1"]][way] ?? [] {
      rig.tap(key)
      rig.run(0.1)
    }
    rig.run(0.1)
    #expect(rig.player.show.history.name == "ring")
    try write("tide")
    rig.run(0.2)
    #expect(rig.player.show.history.name == "tide")
  }

  @Test("an overlay that outlasts its playlist is watched, and so is a scene's picture")
  func watchedParts() throws {
    try writeScene("over.json", called: "old")
    try box.write("a.png", "one")
    try box.write("a.json", #"{"background": {"image": "a.png"}, "layers": [{"shape": "siri"}]}"#)
    try box.write("set.json", #"{"overlay": "over.json", "playlist": [{"play": "ring"}]}"#)
    let rig = try Rig("set.json", in: box)
    rig.send(.dropped(path: box.path("a.json")))
    rig.run(0.2)
    let changes = rig.player.mixer.changeCount
    try writeScene("over.json", called: "newer")
    try box.write("a.png", "other")
    rig.run(0.3)
    #expect(rig.player.mixer.overlays.first?.scene.name == "newer")
    #expect(rig.player.mixer.changeCount == changes + 1)
  }
}
