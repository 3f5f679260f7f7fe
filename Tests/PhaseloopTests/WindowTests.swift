import Foundation
import PhaseloopPosix
import PhaseloopStorage
import Testing

/// The real program in a real window, with real key events and SDL's virtual pad.
struct WindowTests {
  private let box: Sandbox

  init() throws {
    box = try Sandbox()
    try box.startDesktop()
    try box.write(
      "still.json",
      ##"{"background": "#200040", "layers": [{"shape": "siri", "speed": 0, "lineWidth": 8, "amplitude": 0.5}]}"##
    )
  }

  private func waitForScreen(toShow arguments: String) throws {
    let expected: Picture = try box.still(
      arguments, width: Sandbox.screen.width, height: Sandbox.screen.height)
    try waitUntil("the screen shows \(arguments)") { try box.screenshot() == expected }
  }

  @Test("fullscreen shows just the picture, and keys change it")
  func keyboard() throws {
    let job: Sandbox.Job = try box.openWindow(
      "still.json --fullscreen --no-hud --save saved.json")
    try waitForScreen(toShow: "still.json")
    try box.run("xdotool keydown d")
    try waitForScreen(toShow: "still.json --set frequency=12")
    try box.run("xdotool keyup d")
    for (away, back) in [("Next", "Prior"), ("h", "Escape")] {
      let before = try box.screenshot()
      try box.run("xdotool key \(away)")
      try waitUntil("\(away) shows") { try box.screenshot() != before }
      try box.run("xdotool key \(back)")
      try waitForScreen(toShow: "still.json --set frequency=12")
    }
    try box.run("xdotool key p key ctrl+s")
    try waitUntil("both are saved") { job.errors.components(separatedBy: "saved").count == 3 }
    #expect(job.process.isRunning)
    try box.run("xdotool key Escape")
    #expect(try job.wait().status == 0)
    #expect(try box.savedLayer()["frequency"] as? Double == 12)
    #expect(box.files(in: "data/phaseloop/pictures").count == 1)
    #expect(box.files(in: "data/phaseloop/scenes").count == 1)
  }

  @Test("a still picture is not redrawn")
  func stillPicture() throws {
    try box.run(
      box.steadily() + "phaseloop still.json --fullscreen --no-hud --quit-after 3 --stats stats.json")
    let stats: [String: Any] = try box.json("stats.json")
    #expect(stats["size"] as? [Int] == [800, 450])
    #expect(try #require(stats["frames"] as? Int) < #require(stats["ticks"] as? Int) / 2 - 100)
  }

  @Test("`make run` fills the screen, and with no display renders a video and says where")
  func makeRunAtLength() throws {
    let make: String = "make -f '\(repository)/Makefile' --assume-old=build run PROGRAM=$PHASELOOP"
    try box.run(make + " ARGS='--quit-after 1.5 --stats stats.json'")
    #expect(try box.json("stats.json")["size"] as? [Int] == [800, 450])
    #expect(try box.run("unset DISPLAY; " + make).output.contains("/phaseloop-demo.mp4"))
    #expect(
      try box.run("ffprobe -v error -show_entries stream=nb_frames -of csv=p=0 phaseloop-demo.mp4").output
        == "1440\n")
  }

  @Test("the mouse reaches the panel")
  func panel() throws {
    let job: Sandbox.Job = try box.openWindow(
      "still.json --fullscreen --no-hud --save saved.json --record a.take")
    try waitForScreen(toShow: "still.json")
    let plain = try box.screenshot()
    try box.run("xdotool key Tab")
    try waitUntil("the panel shows") { try box.screenshot() != plain }
    try box.run("xdotool mousemove 250 113 mousedown 1 mousemove 700 113 mouseup 1")
    try box.waitForTake(toHold: "\"amplitude\",0.9")
    try box.run("xdotool key ctrl+q")
    #expect(try job.wait().status == 0)

    #expect(try box.savedLayer()["amplitude"] as? Double == 1.4)
  }

  @Test("a pad changes the picture, and survives a replug", arguments: ["plug", "joystick"])
  func pad(kind: String) throws {
    _ = try box.openWindow(
      "still.json --fullscreen --no-hud",
      pad:
        "0.2 \(kind); 0.3 leftx 0; 0.4 lefty 0; 0.5 leftx -32768; 1.5 unplug; 1.6 \(kind); 1.7 lefty 0; 1.8 lefty -32768"
    )
    try waitForScreen(toShow: "still.json --set frequency=0.5 --set amplitude=1.4")
  }

  @Test("a take ends on the picture that the live run ended on, and renders to the same bytes twice")
  func take() throws {
    let script: String =
      "0.1 plug; 0.2 rightx 20000; 0.6 rightx 0; 0.7 rightshoulder 1; 0.8 rightshoulder 0; 1.5 a 1; 1.6 a 0; 1.7 x 1; 1.8 x 0; 3.2 lefttrigger 32767"
    let job: Sandbox.Job = try box.openWindow("still.json --fullscreen --no-hud --record a.take", pad: script)
    var live: Picture = try box.screenshot()
    try box.waitForTake(toHold: "\"brake\":1}")
    try waitUntil("the picture is frozen") {
      let earlier: Picture = live
      live = try box.screenshot()
      return live == earlier
    }
    job.process.send(SIGTERM)
    #expect(try job.wait().status == 0)
    try box.run("rm still.json")
    #expect(try box.frames("a.take --fps 10", width: 800, height: 450).last == live)
    #expect(try box.frames("a.take") == box.frames("a.take --threads 1"))
  }

  @Test("after kill -9 or a full disk, a take plays up to its last moments")
  func cutOff() throws {
    let job: Sandbox.Job = try box.openWindow("--record a.take")
    try box.waitForTake(toHold: "\"tick\":240")
    job.process.send(SIGKILL)
    #expect(try box.frames("a.take --fps 10").count >= 20)
    let full: Outcome = try box.attempt(
      "ulimit -f 4; \(try box.steadily(pad: "0.1 plug; 1 leftx 32767")) phaseloop --record b.take --quit-after 3 2>&1 | cat"
    )
    #expect(full.status == 1)
    #expect(full.output.contains("File too large"))
    #expect(try box.frames("b.take --fps 10").count >= 5)
  }

  @Test("holding Start keeps a take and a loop video")
  func keep() throws {
    let job: Sandbox.Job = try box.openWindow(
      "--size 320x180", pad: "0.1 plug; 0.5 start 1; 1.8 start 0; 2 back 1; 2.1 back 0; 2.2 back 1")
    #expect(try job.wait().status == 0)
    #expect(box.files(in: "data/phaseloop/takes").count == 1)
    let video: String = try #require(box.files(in: "data/phaseloop/loops").first)
    #expect(try box.decode("data/phaseloop/loops/" + video, width: 320, height: 180).count > 45)
    #expect(try box.frames("$(phaseloop list takes)").count > 45)
  }

  @Test("with a pad alone: a gesture, an overdub, undo and a loop, and all that the menu has")
  func padAloneAtLength() throws {
    var time = 0.3
    var steps = ["0.1 plug"]
    func set(_ name: String, to value: Int = 1, for seconds: Double = 0.05, then pause: Double = 0.05) {
      steps += ["\(time) \(name) \(value)", "\(time + seconds) \(name) 0"]
      time += seconds + pause
    }
    func choose(tile: Int, row: Int) {
      set("back", for: 0.8)
      for _ in 0..<tile { set("dpright") }
      set("a", then: 0.6)
      for _ in 0..<abs(row) { set(row < 0 ? "dpup" : "dpdown") }
      set("a", then: 0.4)
    }
    for axis in ["leftx", "righty"] {
      set("rightstick")
      set(axis, to: -32768, for: 0.5, then: 1.3)
      set("rightstick", then: 0.8)
    }
    choose(tile: 5, row: 1)
    set("b", then: 0.8)
    set("start", for: 1.2)
    // The scene, a picture, fullscreen, the three sound sources, the demo, the last take, and the way out.
    for (tile, row) in [(5, 1), (5, 2), (5, 3), (1, 0), (1, 1), (1, 3), (3, -1), (4, 0), (5, -1)] {
      choose(tile: tile, row: row)
    }

    _ = try box.startSoundServer()
    let job = try box.openWindow(
      "still.json --size 320x180 --stats stats.json --record a.take", pad: steps.joined(separator: "; "))
    #expect(try job.wait().status == 0)
    let saved = try box.files(in: "data/phaseloop/scenes").map { try box.json("data/phaseloop/scenes/" + $0) }
    #expect(saved.map { ($0["gestures"] as? [[String: Any]])?.map { $0["bars"] as? Int } } == [[1, 1], [1]])
    #expect(box.files(in: "data/phaseloop/pictures").count == 1)
    #expect(try box.json("stats.json")["size"] as? [Int] == [800, 450])
    #expect(job.errors.contains("listening to Monitor of"))
    #expect(job.errors.contains("no sound device for \"mic\""))
    let changes = try box.text("a.take").split(separator: "\n").filter { $0.contains("\"change\"") }
    let demoNames = try Library().openDemo().entries.compactMap(\.scene.name)
    #expect(
      changes.map { (line: Substring) in demoNames.contains { line.contains("\"\($0)\"") } } == [true, false])

    let video = try #require(box.files(in: "data/phaseloop/loops").first)
    let frames = try box.decode("data/phaseloop/loops/" + video, width: 320, height: 180)
    #expect(frames.count % 120 == 0)
    // The encoder's noise differs from frame to frame, so the seam is judged on the frames that it was given.
    let exact = try box.frames("$(phaseloop list takes) --loop", width: 320, height: 180)
    #expect(exact.count == frames.count)
    #expect(exact[0].meanDifference(from: exact[120]) < 0.05)
    #expect(frames[0...120].contains { frames[0].meanDifference(from: $0) > 0.6 })
  }

  @Test("saving the file updates the picture, a broken save keeps it, and a dropped file opens")
  func liveEditing() throws {
    try box.write("other.json", #"{"layers": [{"shape": "roulette"}]}"#)
    let job: Sandbox.Job = try box.openWindow("still.json --fullscreen --no-hud")
    try box.run("sed -i s/0.5/0.9/ still.json; cp still.json good.json")
    try waitForScreen(toShow: "good.json")
    try box.write("still.json", "{\"layers\": [")
    try waitUntil("the error is told") { job.errors.contains("still.json:1:13") }
    try waitForScreen(toShow: "good.json")
    try box.run("cat other.json > still.json")
    try waitForScreen(toShow: "other.json")
    job.process.send(SIGTERM)
    try job.wait()
    _ = try box.openWindow("--fullscreen --no-hud", pad: "0.3 drop good.json")
    try waitForScreen(toShow: "good.json")
  }

  @Test("Alt+Enter is fullscreen, other chords do nothing, and the compositor is left on")
  func chords() throws {
    let job = try box.openWindow("still.json --size 320x180 --no-hud")
    let hints = try box.run("xprop -id $(xdotool getwindowfocus)").output
    #expect(hints.contains("phaseloop"))
    #expect(!hints.contains("BYPASS_COMPOSITOR(CARDINAL) = 1"))
    try box.run("xdotool key alt+p super+p alt+c super+Return alt+Return")
    try waitForScreen(toShow: "still.json")
    try box.run("xdotool key Escape")
    #expect(try job.wait().status == 0)
    #expect(box.files() == ["still.json"])
  }

  @Test("the window opens on Wayland with no GPU")
  func wayland() throws {
    box.environment["XDG_RUNTIME_DIR"] = box.path(".logs")
    let options = "--no-config -B x11-backend.so --use-pixman --shell kiosk-shell.so --fullscreen -S wayland"
    _ = try box.start(["weston"] + options.split(separator: " ").map(String.init))
    try waitUntil("Weston is up") { try box.attempt("test -S .logs/wayland").status == 0 }
    _ = try box.start(["env", "-u", "DISPLAY", "WAYLAND_DISPLAY=wayland", program, "still.json", "--no-hud"])
    try waitUntil("it shows") { try box.screenshot()[400, 20] == [0x20, 0, 0x40, 255] }
  }

  @Test("Ctrl+Q is the key that says Q, and the help shows the user's letters")
  func frenchKeyboard() throws {
    func help(layout: String) throws -> (Sandbox.Job, Picture) {
      try box.write("a.json", #"{"layers": [{"shape": "siri", "alpha": 0}]}"#)
      let job = try box.openWindow("a.json --fullscreen --no-hud")
      // The first key from xdotool brings a keyboard of its own.
      try box.run("xdotool key shift && setxkbmap \(layout) && xdotool key ctrl+a h")
      var shown = [try box.screenshot()]
      try waitUntil("the help stands") {
        shown = [shown[shown.count - 1], try box.screenshot()]
        return shown[0] == shown[1] && shown[1].inkHeight > 300
      }
      try box.run("xdotool key ctrl+q")
      try job.wait()
      return (job, shown[1])
    }
    let (american, french) = (try help(layout: "us"), try help(layout: "fr"))
    #expect(french.0.process.status == 0 && american.1 != french.1)
  }

}
