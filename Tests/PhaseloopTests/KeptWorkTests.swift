import Foundation
import PhaseloopBase
import PhaseloopEngine
import PhaseloopLive
import PhaseloopStorage
import Testing

/// Nothing that the user made is lost, and no file of ours keeps the window shut.
struct KeptWorkTests {
  private let box: Sandbox

  init() throws { box = try Sandbox() }

  @Test(
    "a scene that --save cannot or must not write goes with the user's others",
    arguments: ["rm -r stick", "mkdir stick/a.json", "phaseloop show ring > stick/a.json"])
  func targetGone(meanwhile: String) throws {
    try box.run("mkdir stick")
    let rig = try Rig("siri", in: box)
    let file = try SaveFile(path: box.path("stick/a.json"), playing: rig.timeline, isForced: false)
    rig.push("leftx", for: 0.5)
    try box.run(meanwhile)
    #expect(refusal { try file.write(from: rig.session) as Any }.contains("instead"))
    let saved = try #require(rig.session.library.userFolder.files(on: .scenes).first)
    #expect(try Library().open(saved).first.scene.json.compact == rig.stage.dialledScene().json.compact)
  }

  @Test("when the display goes away, the scene, the take and the statistics are written")
  func displayLost() throws {
    let server = try box.startDesktop()
    let job = try box.openWindow(
      "siri --size 160x90 --save a.json --record a.take --stats b.json", pad: "0 plug; 0.1 leftx 32767")
    try box.waitForTake(toHold: "frequency*")
    server.process.send(SIGKILL)
    #expect(try job.wait().status == 1)
    #expect(try #require(try box.savedLayer("a.json")["frequency"] as? Double) > 1.5)
    #expect(
      try box.json("b.json")["ticks"] as? Int
        == Int(((try Library().open(box.path("a.take")).length ?? 0) * 120).rounded()))
  }

  @Test("two windows keep each other's favourites and scenes")
  func twoWindows() throws {
    let rigs = [try Rig("ring", in: box), try Rig("silk", in: box), try Rig("silk", in: box)]
    for rig in rigs.prefix(2) {
      rig.tap("o")
      rig.run(0.1)
      rig.tap("c")
      rig.tick()
    }
    #expect(Favourites(in: rigs[0].session.library.userFolder).read().names == ["ring", "silk"])
    for _ in 0..<10 {
      for rig in rigs {
        for isDown in [true, false] { rig.send(.key("s", isDown: isDown, withControl: true)) }
        rig.session.tick()
      }
    }
    for rig in rigs { rig.tick() }
    #expect(box.files(in: "data/scenes").count == 30)
  }

  @Test("settings that are changed from several sides at once keep every change")
  func settings() throws {
    let file = SettingsFile(path: box.path("settings.json"))
    DispatchQueue.concurrentPerform(iterations: 16) {
      try? file.set("cc 1/\($0)", to: JSON("speed"), in: "midi")
    }
    #expect(try file.read()?["midi"]?.members().count == 16)
  }

  @Test(
    "a damaged file of ours costs a warning, and is set aside",
    arguments: [
      ("data/phaseloop/favourites.json", ""),
      ("data/phaseloop/favourites.json", #"{"version":1,"favourites":["blo"#),
      ("data/phaseloop/favourites.json", #"{"favourites": 3}"#),
      ("data/phaseloop/favourites.json", "\0\0\0\0"),
      ("config/phaseloop/settings.json", ""), ("config/phaseloop/settings.json", "\0\0\0\0"),
    ])
  func damaged(name: String, text: String) throws {
    try box.write(name, text)
    #expect(try box.run("SDL_VIDEODRIVER=dummy phaseloop --quit-after 0").errors.contains("set aside"))
    #expect(try box.text(name + ".damaged") == text)
    #expect(try box.run("SDL_VIDEODRIVER=dummy phaseloop --quit-after 0").errors == "")
  }

  @Test("favourites from a newer version cost a warning, and are left as they are")
  func newer() throws {
    let text = #"{"version": 2, "shelves": {}}"#
    for folder in ["data", "data/phaseloop"] { try box.write(folder + "/favourites.json", text) }
    #expect(try box.run("SDL_VIDEODRIVER=dummy phaseloop --quit-after 0").errors.contains("newer"))
    let rig = try Rig("ring", in: box)
    rig.tap("o")
    rig.run(0.1)
    rig.tap("c")
    rig.run(0.1)
    #expect("\(rig.requests)".contains("newer"))
    for folder in ["data", "data/phaseloop"] { #expect(try box.text(folder + "/favourites.json") == text) }
  }

  @Test(
    "a decoder that dies fails the render, and leaves no file",
    arguments: [(1, "KILL"), (2, "KILL"), (3, "KILL"), (2, "TERM")])
  func deadDecoder(run: Int, signal: String) throws {
    try box.run("ffmpeg -v error -f lavfi -i sine=440:d=6 song.m4a")
    try box.replace(
      program: "ffmpeg",
      with: """
        #!/bin/bash
        PATH=${PATH#*:}
        if [[ "$*" == *pcm_f32le* ]]; then
          run=1; until mkdir .logs/run$run 2>/dev/null; do run=$((run + 1)); done
          if [ $run = \(run) ]; then ffmpeg "$@" 2>/dev/null | head -c 400000; kill -\(signal) $$; fi
        fi
        exec ffmpeg "$@"
        """)
    let outcome = try box.attempt("phaseloop render scope --audio song.m4a --size 64x36 --fps 5 -o a.mp4")
    #expect(outcome.status == 1)
    #expect(outcome.errors.contains("song.m4a: cannot be decoded"))
    #expect(box.files() == ["song.m4a"])
  }
}
