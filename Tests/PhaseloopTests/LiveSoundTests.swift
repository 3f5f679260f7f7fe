import Foundation
import PhaseloopStorage
import Testing

/// The real program in a real window, beside a real sound server.
struct LiveSoundTests {
  private let box: Sandbox

  init() throws {
    box = try Sandbox()
    try box.startDesktop()
  }

  @Test("what the speakers play moves the wave, also after the sound server restarts, and a take keeps it")
  func systemSound() throws {
    try box.run("ffmpeg -v error -f lavfi -i sine=440:d=60 tone.wav")
    var server: Sandbox.Job = try box.startSoundServer()
    #expect(try box.run("phaseloop list audio").output.contains("Monitor of"))
    let job: Sandbox.Job = try box.openWindow("siri --fullscreen --no-hud --audio system --record a.take")
    for _ in 0..<2 {
      try waitUntil("the wave rests") { try (1..<20).contains(box.screenshot().inkHeight) }
      _ = try box.start(["paplay", "tone.wav"])
      try waitUntil("the wave rises") { try box.screenshot().inkHeight > 150 }

      server.process.send(SIGTERM)
      try server.wait()
      server = try box.startSoundServer()
    }
    job.process.send(SIGTERM)
    #expect(try job.wait().status == 0)
    #expect(job.errors.contains("went away"))
    try box.run("phaseloop render a.take --size 160x90 --fps 10 -o a.mp4")
    #expect(try box.run("ffmpeg -v error -i a.mp4 -f u8 -").bytes.max() ?? 0 > 135)
  }

  @Test("while no sound server answers, keys and resizing still work")
  func noSoundServer() throws {
    box.environment["PULSE_SERVER"] = "unix:" + box.path("no-server")
    let job: Sandbox.Job = try box.openWindow(
      "voice --size 320x200 --set background=blue --set glow=0 --audio system --record a.take")
    // By then it has tried to connect several times.
    try box.waitForTake(toHold: "\"tick\":480")
    try box.run("xdotool key F11")
    try waitUntil("the picture fills the screen") { try box.screenshot()[799, 0] == [0, 0, 255, 255] }
    try box.run("xdotool key Escape")
    #expect(try job.wait().status == 0)
    #expect(job.errors.contains("no sound device"))
  }

  @Test("a sound file is played, and moves the picture")
  func soundFile() throws {
    try box.run("ffmpeg -v error -f lavfi -i sine=440:d=60 tone.ogg")
    _ = try box.startSoundServer()
    _ = try box.openWindow("siri --fullscreen --no-hud --audio tone.ogg --set idle=0")
    try waitUntil("it is heard") {
      try box.attempt("timeout 1 parec -d speakers.monitor --format=u8 --latency-msec=20").bytes.max() ?? 0
        > 135
    }
    try waitUntil("the wave rises") { try box.screenshot().inkHeight > 150 }
  }

  @Test(
    "a sound server that hangs stops neither the picture nor the way out", arguments: ["system", "tone.wav"])
  func hungServerAtLength(source: String) throws {
    try box.run("ffmpeg -v error -f lavfi -i sine=440:d=60 tone.wav")
    let server: Sandbox.Job = try box.startSoundServer()
    let job: Sandbox.Job = try box.openWindow("ring --fullscreen --no-hud --audio \(source)")
    try waitUntil("it is connected") {
      try !box.run("pactl list short source-outputs; pactl list short sink-inputs").output.isEmpty
    }
    server.process.send(SIGSTOP)
    defer { server.process.send(SIGCONT) }
    if source == "system" { try waitUntil("it gives up") { job.errors.contains("went away") } }
    // More frames than the sound that was queued when the server stopped could account for.
    for _ in 0..<10 {
      let before: Picture = try box.screenshot()
      try waitUntil("the picture moves") { try box.screenshot() != before }
    }
    try box.run("xdotool key Escape")
    #expect(try job.wait().status == 0)
  }

  @Test("`system` follows the sound to other speakers")
  func otherSpeakers() throws {
    try box.run("ffmpeg -v error -f lavfi -i sine=440:d=60 tone.wav")
    _ = try box.startSoundServer()
    let job: Sandbox.Job = try box.openWindow("siri --fullscreen --no-hud --audio system")
    try waitUntil("it listens") { job.errors.contains("listening") }
    try box.run(
      "pactl load-module module-null-sink sink_name=phones sink_properties=device.description=Phones norewinds=1"
    )
    try box.run("pactl set-default-sink phones")
    #expect(try box.run("phaseloop list audio").output.contains("Monitor of Phones\tsystem\n"))
    _ = try box.start(["paplay", "tone.wav"])
    try waitUntil("the wave rises") { try box.screenshot().inkHeight > 150 }
    #expect(job.errors.contains("listening to Monitor of Phones"))
  }

  @Test("after a dropped sound, a scene goes back to moving by itself")
  func droppedSound() throws {
    try box.run("ffmpeg -v error -f lavfi -i anullsrc=d=2 hush.wav")
    let job = try box.openWindow("siri --fullscreen --no-hud --record a.take", pad: "0.1 drop hush.wav")
    try waitUntil("it has played") { job.errors.contains("has ended") }
    try waitUntil("the wave rises") { try box.screenshot().inkHeight > 100 }
    job.process.stop()
    #expect(try box.frames("a.take --fps 4", width: 400, height: 225).contains { $0.inkHeight < 10 })
  }

  @Test("a take of a sound file listens from its first frame, and holds the sound in one piece")
  func takeOfFile() throws {
    try box.run("ffmpeg -v error -f lavfi -i aevalsrc=0.5:d=0.5:s=48000 step.wav")
    _ = try box.startSoundServer()
    let job: Sandbox.Job = try box.openWindow("siri --size 320x180 --audio step.wav --record a.take")
    try waitUntil("it has played") { job.errors.contains("has ended") }
    func tick() -> Int { Int((try? Library().open(box.path("a.take")).length).map { $0 * 120 } ?? 0) }
    let ended = tick()
    try waitUntil("its end has been heard") { tick() > ended + 90 }
    try box.run("xdotool key Escape")
    try job.wait()
    #expect(try box.still("a.take", width: 800, height: 450).inkHeight < 20)
    try box.run("phaseloop render a.take --size 160x90 --fps 10 -o a.mov")
    let runs: [ArraySlice<UInt8>] = try box.run("ffmpeg -v error -i a.mov -ac 1 -f u8 -").bytes.split {
      $0 < 140
    }
    #expect(runs.count == 1)
    #expect(abs(runs[0].count - 24_000) < 10)
  }

  /// A microphone that hears a tone, and is the default.
  private func addMicrophone(_ name: String) throws {
    try box.run("pactl load-module module-sine-source source_name=\(name) frequency=440")
    try box.run("pactl set-default-source \(name)")
  }

  @Test("a capture never moves to the microphone when its source goes", arguments: ["system", "Phones"])
  func privacy(source: String) throws {
    _ = try box.startSoundServer()
    try addMicrophone("room")
    let phones = try box.run(
      "pactl load-module module-null-sink sink_name=phones sink_properties=device.description=Phones norewinds=1"
    ).output
    try box.run("pactl set-default-sink phones")
    let job = try box.openWindow("siri --size 160x90 --audio \(source) --record a.take")
    try waitUntil("it listens") { job.errors.contains("listening to Monitor of Phones") }
    try box.run(
      "pactl load-module module-remap-source master=room source_properties=device.description=Phones-mic")
    try box.run("pactl unload-module \(phones)")
    try waitUntil("it has noticed") { job.errors.split(separator: "\n").count > 1 }
    let length = try Library().open(box.path("a.take")).length ?? 0
    try waitUntil("it has had time to look again") {
      try Library().open(box.path("a.take")).length ?? 0 > length + 2.5
    }
    job.process.send(SIGTERM)
    try job.wait()
    try box.run("phaseloop render a.take --size 16x16 --fps 10 -o a.mov")
    #expect(try box.run("ffmpeg -v error -i a.mov -f s16le -").bytes.allSatisfy { $0 == 0 })
  }

  @Test("`mic` follows the default microphone")
  func otherMicrophone() throws {
    _ = try box.startSoundServer()
    try addMicrophone("room")
    let job = try box.openWindow("siri --fullscreen --no-hud --audio mic")
    try waitUntil("the wave rises") { try box.screenshot().inkHeight > 150 }
    try box.run("pactl load-module module-null-source source_name=hush description=Hush")
    try box.run("pactl set-default-source hush")
    try waitUntil("the wave rests") { try (1..<20).contains(box.screenshot().inkHeight) }
    #expect(job.errors.contains("listening to Hush"))
  }

  @Test("a sound file plays on while presenting blocks")
  func blockedWindow() throws {
    try box.run("ffmpeg -v error -f lavfi -i aevalsrc=0.5:d=60 step.wav")
    _ = try box.startSoundServer()
    _ = try box.start(
      [program, "siri", "--size", "160x90", "--audio", "step.wav"],
      adding: ["LD_PRELOAD": try box.library("slow-present")])
    let listener = try box.start([
      "parec", "-d", "speakers.monitor", "--format=u8", "--channels=1", "--latency-msec=20",
    ])
    try waitUntil("three seconds of it are heard") {
      try Data(contentsOf: URL(fileURLWithPath: listener.log + ".out")).count { $0 > 150 } > 132_300
    }
  }
}
