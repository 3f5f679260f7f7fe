import Foundation
import PhaseloopBase
import PhaseloopStorage
import Testing

/// `--audio app:NAME` and the speakers' latency, against real sound servers.
struct OneProgramTests {
  private let box: Sandbox

  init() throws {
    box = try Sandbox()
    box.environment["SDL_VIDEODRIVER"] = "dummy"
  }

  /// A level that stays, so that a sum of programs shows which of them are in it.
  private func play(_ level: Double, as name: String) throws -> Sandbox.Job {
    try box.run("ffmpeg -v error -f lavfi -i aevalsrc=\(level):d=240:s=8000 -y \(level).wav")
    return try box.start(["paplay", "--client-name=\(name)", "--latency-msec=100", "\(level).wav"])
  }

  /// In tenths of full scale: those that last for a fifth of a second of the take.
  private func levels() throws -> [Int] {
    let tenths = try box.run(
      "cp a.take b.take && phaseloop render b.take --size 16x16 --fps 2 --force -o a.mov && "
        + "ffmpeg -v error -i a.mov -af 'pan=mono|c0=c0' -ar 50 -f u8 -"
    ).bytes.map { Int(((Double($0) - 128) / 12.8).rounded()) }
    var found: [Int] = []
    for end in tenths.indices.dropFirst(9)
    where Set(tenths[end - 9...end]).count == 1 && tenths[end] != found.last {
      found.append(tenths[end])
    }
    return found
  }

  @Test("it waits for the program, hears all its streams, and nothing else", arguments: [true, false])
  func oneProgram(isPipeWire: Bool) throws {
    if isPipeWire { try box.startPipeWire() } else { _ = try box.startSoundServer() }
    _ = try play(0.4, as: "Tunes call")
    let job = try box.start([
      program, "siri", "--size", "64x64", "--audio", "app:tunes", "--record", "a.take",
    ])
    func waitToHear(_ level: Int) throws {
      try waitUntil("the take ends at \(level)") { try levels().last == level }
    }
    try waitUntil("it waits") { job.errors.contains("waiting for \"tunes\"") }
    try box.waitForTake(toHold: "\"tick\":240")
    let first = try play(0.1, as: "Tunes")
    try waitToHear(1)
    let second = try play(0.2, as: "Tunes")
    try waitToHear(3)
    #expect(try box.run("phaseloop list audio").output.hasSuffix("\napp:Tunes\napp:Tunes call\n"))
    first.process.stop()
    try waitToHear(2)
    second.process.stop()
    try waitToHear(0)
    _ = try play(0.1, as: "Tunes")
    try waitToHear(1)
    job.process.stop()
    #expect(try levels().allSatisfy { $0 < 4 })
    #expect(job.errors.components(separatedBy: "listening to").count == 2)
  }

  @Test("the notice names every client of an executable, and comes again when another joins")
  func twoClients() throws {
    _ = try box.startSoundServer()
    _ = try play(0.1, as: "Tunes")
    // paplay is a link to pacat.
    let job = try box.start([program, "siri", "--size", "64x64", "--audio", "app:pacat"])
    try waitUntil("it names the first") { job.errors.contains("listening to Tunes\n") }
    _ = try play(0.2, as: "Radio")
    try waitUntil("it names both") { job.errors.contains("listening to Radio and Tunes\n") }
  }

  @Test("PipeWire's late speakers are allowed for", arguments: ["system", "app:Tunes", "0.1.wav"])
  func latency(source: String) throws {
    try box.startPipeWire()
    _ = try box.start([
      Sandbox.pipeWire, "pw-loopback", "--capture-props=media.class=Audio/Sink node.name=far",
      "--playback-props=target.object=speakers",
    ])
    try waitUntil("they are there") { try box.attempt("pactl set-default-sink far").status == 0 }
    try box.run("'\(Sandbox.pipeWire)' pw-cli set-param far Props '{latencyOffsetNsec: 400000000}'")
    try waitUntil("they are the default") { try box.run("pactl get-default-sink").output == "far\n" }
    _ = try play(0.1, as: "Tunes")
    let job = try box.start([program, "siri", "--size", "64x64", "--audio", source])
    try waitUntil("it has measured") { job.errors.contains(" ms late") }
    let said = job.errors.components(separatedBy: " ms late")[0].split(separator: " ").last
    // PipeWire adds its own quantum, of 43 ms at most.
    #expect((400...450).contains(said.flatMap { Int($0) } ?? 0))
  }

  @Test("a program is named whole, by its title or its file, and is never taken for a device")
  func names() {
    var player = SoundSource(
      identity: "speakers.monitor", name: "VLC media player", speakers: "s", isDefault: true)
    player.stream = SoundSource.Stream(number: 1, binary: "vlc", isPaused: false)
    for word in ["app:VLC", "APP: vlc media player"] {
      #expect([player].chosen(by: SoundChoice(word)) == [player])
    }
    for word in ["app:media", "app:", "vlc", "system", "mic"] {
      #expect([player].chosen(by: SoundChoice(word)).isEmpty)
    }
  }

  @Test(
    "it needs a name, and the window", arguments: ["--audio app:", "render siri --audio app:mpv -o a.png"])
  func refusals(arguments: String) throws {
    let outcome = try box.attempt("phaseloop \(arguments)")
    #expect(outcome.status == 2 && outcome.errors.contains("--audio app:"))
  }
}
