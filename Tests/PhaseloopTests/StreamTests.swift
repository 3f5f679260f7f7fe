import Foundation
import Testing

/// The window beside other programs: its stream, and its places on the desktop.
struct StreamTests {
  private let box: Sandbox

  init() throws {
    box = try Sandbox()
    try box.startDesktop()
    try box.write(
      "a.json",
      #"{"background": "navy", "layers": [{"shape": "formula", "y": "0", "lineWidth": 0, "fill": "under", "fillAlpha": 0.5, "color": "lime"}]}"#
    )
  }

  private func read(frames: Int) throws -> [Picture] {
    Picture.split(
      try box.run("ffmpeg -v error -xerror -f nut -i pipe -frames:v \(frames) -f rawvideo -").bytes,
      width: 320, height: 180)
  }

  @Test(
    "readers come late, stall and go, and each gets the clean picture with its alpha",
    arguments: ["cpu", "gpu"])
  func readers(renderer: String) throws {
    let clean = try box.still("a.json --transparent", width: 320, height: 180)
    let job = try box.openWindow("a.json --transparent --stream pipe --size 320x180 --renderer \(renderer)")
    _ = try box.start(["bash", "-c", "exec sleep 600 < pipe"])
    try box.run("xdotool key h f && head -c 999 pipe > start")
    for _ in 0..<3 {
      let frames = try read(frames: 3)
      #expect(
        frames.count == 3
          && frames.allSatisfy {
            $0.meanDifference(from: clean) < 0.5 && abs(Int($0.bytes[$0.bytes.count - 1]) - 128) < 3
              && $0.bytes[3] == 0
          })
    }
    try waitUntil("the window has the help") { try box.screenshot().inkHeight > 300 }
    job.process.send(SIGTERM)
    #expect(try job.wait().status == 0 && !box.files().contains("pipe"))
  }

  @Test("it goes to standard output too, and never over a file")
  func places() throws {
    let probe = try box.run(
      "phaseloop a.json --stream - --size 64x36 --fps 30 --quit-after 1 | cat > a.nut && ffprobe -v error -show_entries stream=pix_fmt,width,time_base -of csv a.nut"
    )
    #expect(probe.output == "stream,64,rgba,1/30\n")
    let refused = try box.attempt("phaseloop --stream a.json")
    #expect(
      try refused.status == 2 && refused.errors.contains("not a named pipe")
        && box.text("a.json").contains("navy"))
  }

  @Test(
    "under a compositor, a transparent window on top shows the wallpaper through it",
    arguments: ["cpu", "gpu"])
  func desktop(renderer: String) throws {
    _ = try box.start(["picom", "--config", "/dev/null", "--backend", "xrender"])
    try box.write("red.json", #"{"background": "red", "layers": [{"shape": "siri", "alpha": 0}]}"#)
    let job = try box.openWindow(
      "a.json --transparent --on-top --no-hud --size 400x200 --renderer \(renderer)")
    _ = try box.start([program, "red.json", "--wallpaper", "--renderer", renderer])
    func color(_ picture: Picture, _ x: Int, _ y: Int) -> [Int] {
      picture.bytes[(4 * (y * picture.width + x))...].prefix(3).map { (Int($0) + 32) / 64 }
    }
    try waitUntil("all three show") {
      let shot = try box.screenshot()
      return [color(shot, 9, 9), color(shot, 400, 150), color(shot, 400, 300)] == [
        [4, 0, 0], [4, 0, 0], [2, 2, 0],
      ]
    }
    #expect(
      try box.run("xprop -id $(xdotool search --pid \(job.process.identifier)) _NET_WM_STATE").output
        .contains("ABOVE"))
  }

  @Test("a wallpaper is not covered by a window that is mapped on another workspace, as Mutter leaves them")
  func otherWorkspace() throws {
    _ = try box.openWindow("a.json --fullscreen")
    try box.run("xprop -id $(xdotool getwindowfocus) -f _NET_WM_DESKTOP 32c -set _NET_WM_DESKTOP 1")
    try box.run(try box.steadily() + "phaseloop --wallpaper --quit-after 3 --stats s.json")
    #expect(try (box.json("s.json")["frames"] as? Int ?? 0) > 80)
  }

  @Test("on Wayland, a window with a stream never waits to be seen", arguments: [true, false])
  func outOfSight(hasStream: Bool) throws {
    box.environment["XDG_RUNTIME_DIR"] = box.path(".logs")
    let options = "--no-config -B x11-backend.so --use-pixman --shell kiosk-shell.so --fullscreen -S wayland"
    _ = try box.start(["weston"] + options.split(separator: " ").map(String.init))
    try waitUntil("Weston is up") { try box.attempt("test -S .logs/wayland").status == 0 }
    let calls = try box.run(
      "env -u DISPLAY WAYLAND_DISPLAY=wayland SDL_VIDEODRIVER=wayland LD_PRELOAD=\(try box.library("swap-interval")) "
        + "$PHASELOOP a.json --renderer gpu --size 64x36 --quit-after 0" + (hasStream ? " --stream pipe" : "")
    )
    #expect(calls.output.hasSuffix(hasStream ? "0\n" : "1\n"))
  }

  @Test("a wallpaper rests while it is covered, and says where it cannot be")
  func resting() throws {
    _ = try box.openWindow("a.json --fullscreen")
    try box.run("phaseloop --wallpaper --quit-after 3 --stats s.json")
    #expect(try (box.json("s.json")["frames"] as? Int ?? 99) < 15)
    let outcome = try box.attempt("SDL_VIDEODRIVER=dummy phaseloop --wallpaper")
    #expect(outcome.status == 1 && outcome.errors.contains("needs an X11 session"))
  }

  @Test("a fifth reader, for which there is no room, ends with the stream")
  func waitingReader() throws {
    let job = try box.openWindow("a.json --stream pipe --size 320x180 --fps 5")
    let readers = try (1...5).map { (number: Int) in
      let reader = try box.start(["bash", "-c", "timeout 60 cat pipe > out\(number)"])
      try waitUntil("the reader has begun") {
        number < 5 ? (try? box.bytes("out\(number)").isEmpty) == false : box.files().contains("out5")
      }
      return reader
    }
    try box.run("sleep 0.5")
    job.process.send(SIGTERM)
    #expect(try readers.map { try $0.wait().status } == [0, 0, 0, 0, 0])
  }
}
