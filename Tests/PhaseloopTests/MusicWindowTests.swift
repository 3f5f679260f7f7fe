import Foundation
import PhaseloopEngine
import PhaseloopStorage
import Testing

/// Music in the real window, beside a real sound server, bus and player.
struct MusicWindowTests {
  private let box: Sandbox

  init() throws {
    box = try Sandbox()
    try box.startDesktop()
    try box.write("cover.json", #"{"layers": [{"shape": "image", "file": "{cover}", "fit": "cover"}]}"#)
  }

  private func makeSong(_ color: String, seconds: Int = 600) throws {
    try box.run(
      "ffmpeg -v error -f lavfi -i anullsrc=r=8000:d=\(seconds) -f lavfi -i color=\(color):s=32x32:d=0.04 -map 0 -map 1 -c:v png "
        + "-disposition:v attached_pic -metadata title=\(color) \(color).flac")
  }

  private func startBus() throws {
    let address = "unix:path=" + box.path(".logs/bus")
    box.environment["DBUS_SESSION_BUS_ADDRESS"] = address
    _ = try box.start(["dbus-daemon", "--session", "--nofork", "--address=" + address])
    try waitUntil("the bus is up") { FileManager.default.fileExists(atPath: box.path(".logs/bus")) }
  }

  /// The card lies lower down.
  private func waitForCover(_ color: String) throws {
    let wanted = ["red": [1, 0, 0], "lime": [0, 1, 0], "blue": [0, 0, 1], "none": [0, 0, 0]][color]
    try waitUntil("the cover is \(color)") {
      try box.screenshot()[700, 150].prefix(3).map { $0 / 128 } == wanted
    }
  }

  @Test("songs follow each other with no gap, and a bad one is skipped with a notice")
  func gapless() throws {
    try box.run(
      "mkdir album; cd album; for n in 1 3 4; do ffmpeg -v error -f lavfi -i aevalsrc=0.5:s=48000 -t 1.003 $n.wav; done; echo no > 2.mp3"
    )
    box.environment["SDL_AUDIODRIVER"] = "dummy"
    let job = try box.openWindow("cover.json --size 160x90 --audio album --record a.take")
    try waitUntil("the album has ended") { job.errors.contains("has ended") }
    let ticks = try box.text("a.take").split(separator: "\n").count
    try waitUntil("its end has been heard") {
      try box.text("a.take").split(separator: "\n").count > ticks + 240
    }
    job.process.send(SIGTERM)
    #expect(try job.wait().status == 0 && job.errors.contains("skipping album/2.mp3"))
    let lines = try box.text("a.take").split(separator: "\n").dropFirst().compactMap {
      try JSONSerialization.jsonObject(with: Data($0.utf8)) as? [String: Any]
    }
    let blocks = lines.compactMap { ($0["sound"] as? String).flatMap { Data(base64Encoded: $0) } }.map {
      Array($0.dropFirst(76).prefix(1600))
    }
    // On a busy machine whole ticks may be missed, but only the very last block may end in silence.
    let loud = blocks.map { (bytes: [UInt8]) in
      stride(from: 1, to: bytes.count, by: 4).count { bytes[$0] == 0x40 }
    }.filter { $0 > 0 }
    #expect(loud.reduce(0, +) == 3 * 48_144 && loud.dropLast().allSatisfy { $0 == 400 })
  }

  @Test("the media keys skip among the songs, and a song that is over is closed")
  func mediaKeys() throws {
    for color in ["red", "lime"] { try makeSong(color, seconds: 200) }
    try box.write("a.m3u", "red.flac\nmissing.flac\nlime.flac\n")
    box.environment["SDL_AUDIODRIVER"] = "dummy"
    let job = try box.openWindow("cover.json --fullscreen --audio a.m3u")
    func isOpen(_ name: String) throws -> Bool {
      try box.attempt("ls -l /proc/\(job.process.identifier)/fd").output.contains(name)
    }
    try waitForCover("red")
    #expect(try isOpen("red.flac"))
    try box.run("xdotool key XF86AudioNext")
    try waitForCover("lime")
    try waitUntil("the first song is closed") { try !isOpen("red.flac") }
    try waitUntil("it has gone back past the missing song") {
      try box.run("xdotool key XF86AudioPrev")
      return try box.screenshot()[700, 150][0] > 128
    }
  }

  @Test("the desktop sees what is playing, and can pause and skip it, but cannot have an address opened")
  func desktopControls() throws {
    for color in ["red", "lime"] { try makeSong(color, seconds: 400) }
    try startBus()
    box.environment["SDL_AUDIODRIVER"] = "dummy"
    let job = try box.openWindow("red.flac lime.flac --size 64x36 --fps 10 --no-lookahead")
    func call(_ method: String) throws -> Outcome {
      try box.attempt(
        "gdbus call -e -d org.mpris.MediaPlayer2.phaseloop.instance\(job.process.identifier) -o /org/mpris/MediaPlayer2 -m \(method)"
      )
    }
    let player = "org.mpris.MediaPlayer2.Player"
    for (method, property, value) in [
      ("Play", "Metadata", "'xesam:title': <'red'>"), ("PlayPause", "PlaybackStatus", "Paused"),
      ("Play", "PlaybackStatus", "Playing"), ("Next", "Metadata", "'xesam:title': <'lime'>"),
    ] {
      try waitUntil("\(method) is taken") { try call("\(player).\(method)").status == 0 }
      try waitUntil("\(property) has \(value)") {
        try call("org.freedesktop.DBus.Properties.Get \(player) \(property)").output.contains(value)
      }
    }
    #expect(try call("\(player).OpenUri file://\(box.path("red.flac"))").errors.contains("NotSupported"))
    job.process.send(SIGTERM)
    #expect(try job.wait().status == 0 && !job.errors.contains("GLib"), "\(job.errors)")
  }

  @Test("the demo asks once, and then listens by itself and says so")
  func asksOnce() throws {
    _ = try box.startSoundServer()
    let first = try box.openWindow("--demo --size 160x90")
    try box.run("xdotool key Return")
    try waitUntil("it listens") { first.errors.contains("listening to Monitor") }
    first.process.send(SIGTERM)
    try first.wait()
    let second = try box.openWindow("--demo --size 160x90")
    try waitUntil("it listens again") {
      second.errors.contains("as you chose") && second.errors.contains("listening to Monitor")
    }
    #expect(try !box.run("phaseloop --demo --audio none --quit-after 0").errors.contains("listening"))
  }

  @Test("it follows the desktop's player through a new song, a second player, one that hangs, and none")
  func players() throws {
    for color in ["red", "lime", "blue"] { try makeSong(color) }
    try startBus()
    let window = try box.openWindow("cover.json --fullscreen --audio system")
    let player = ["mpv", "--no-terminal", "--ao=null", "--vid=no"]
    let first = try box.start(
      player + ["--input-ipc-server=mpv.socket", box.path("red.flac"), box.path("lime.flac")])
    try waitForCover("red")
    try box.run(
      #"python3 -c 'import socket; s = socket.socket(socket.AF_UNIX); s.connect("mpv.socket"); s.send(b"playlist-next\n")'"#
    )
    try waitForCover("lime")
    let second = try box.start(player + [box.path("blue.flac")])
    first.process.send(SIGSTOP)
    defer { first.process.send(SIGCONT) }
    try waitForCover("blue")
    // A cover that comes late.
    try box.run("cp red.flac next.flac; mv next.flac blue.flac")
    try waitForCover("red")
    second.process.send(SIGTERM)
    try waitForCover("none")
    try box.run("xdotool key Escape")
    #expect(try window.wait().status == 0)
  }
}
