import Foundation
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

  /// The take is made a moment after the window, so it may not be there yet.
  private func take(holds text: String) -> Bool { (try? box.text("a.take"))?.contains(text) == true }

  @Test("fullscreen shows just the picture, keys change it, and a still picture is not redrawn")
  func keyboard() throws {
    let job: Sandbox.Job = try box.openWindow(
      "still.json --fullscreen --no-hud --save saved.json --stats stats.json")
    try waitForScreen(toShow: "still.json")
    try box.run("xdotool keydown d sleep 3 keyup d")
    try waitForScreen(toShow: "still.json --set frequency=12")
    try box.run("xdotool key Next sleep 0.8 key Prior")
    try waitForScreen(toShow: "still.json --set frequency=12")
    try box.run("sleep 2; xdotool key p key ctrl+s key h sleep 0.2 key Escape sleep 0.2")
    #expect(job.process.isRunning)
    try box.run("xdotool key Escape")
    #expect(try job.wait().status == 0)
    #expect(try box.savedLayer()["frequency"] as? Double == 12)
    #expect(box.files(in: "data/phaseloop/pictures").count == 1)
    #expect(box.files(in: "data/phaseloop/scenes").count == 1)
    let stats: [String: Any] = try box.json("stats.json")
    #expect(stats["size"] as? [Int] == [800, 450])
    #expect(try #require(stats["frames"] as? Int) < #require(stats["ticks"] as? Int) / 2 - 100)
  }

  @Test("`make run` fills the screen, and with no display renders a video and says where")
  func makeRun() throws {
    let make: String = "make -f '\(repository)/Makefile' --assume-old=build run PROGRAM=$PHASELOOP"
    try box.run(make + " ARGS='--quit-after 1.5 --stats stats.json'")
    #expect(try box.json("stats.json")["size"] as? [Int] == [800, 450])
    #expect(try box.run("unset DISPLAY; " + make).output.contains("/phaseloop-demo.mp4"))
    #expect(
      try box.run("ffprobe -v error -show_entries stream=nb_frames -of csv=p=0 phaseloop-demo.mp4").output
        == "720\n")
  }

  @Test("the panel's sliders answer the arrows and the mouse")
  func panel() throws {
    let job: Sandbox.Job = try box.openWindow("still.json --fullscreen --save saved.json")
    try box.run(
      "xdotool sleep 0.5 key Tab sleep 0.2 key Down sleep 0.1 key Down sleep 0.1 key Right sleep 0.4")
    try box.run(
      "xdotool mousemove 250 113 mousedown 1 sleep 0.2 mousemove 700 113 sleep 0.2 mouseup 1 key ctrl+q")
    #expect(try job.wait().status == 0)
    #expect(try box.savedLayer()["waves"] as? Int == 7)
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
    try box.run("sleep 4")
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
    try waitUntil("two seconds are on disk") { take(holds: "\"tick\":240") }
    job.process.send(SIGKILL)
    #expect(try box.frames("a.take --fps 10").count >= 20)
    let full: Outcome = try box.attempt(
      "ulimit -f 4; xdotool sleep 1 keydown d sleep 1 keyup d & phaseloop --record b.take --quit-after 3 2>&1 | cat"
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

  @Test("a control takes over from the demo, and thirty idle seconds hand back")
  func demo() throws {
    try box.write(
      "list.json", #"{"fade": 0.1, "playlist": [{"play": "still.json", "seconds": 3}, {"play": "ring"}]}"#)
    let job: Sandbox.Job = try box.openWindow(
      "list.json --demo --size 320x180 --record a.take", pad: "0.1 plug; 0.3 leftx 32767; 0.5 leftx 0")
    try waitUntil("the demo goes on", seconds: 60) { take(holds: "\"change\"") }
    job.process.send(SIGINT)
    #expect(try job.wait().status == 0)
    let lines: [Substring] = try box.text("a.take").split(separator: "\n")
    func tick(_ line: Substring?) -> Int { Int(line?.dropFirst(8).prefix(while: \.isNumber) ?? "") ?? 0 }
    #expect(
      abs(
        tick(lines.first { $0.contains("\"change\"") }) - tick(lines.last { $0.contains("\"offset\":") })
          - 3600) <= 2)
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
}
