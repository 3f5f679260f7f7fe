import Foundation
import Testing

/// The real program, played by a real OSC client and through a private JACK server.
struct StageWindowTests {
  private let box: Sandbox

  init() throws {
    box = try Sandbox()
    try box.startDesktop()
    try box.write(
      "dial.json", #"{"dials": {"tall": {"value": 0}}, "layers": [{"shape": "siri", "amplitude": "tall"}]}"#)
  }

  @Test("oscsend plays it, on loopback only")
  func osc() throws {
    let find =
      "import socket; s = socket.socket(type=socket.SOCK_DGRAM); s.bind(('127.0.0.1', 0)); print(s.getsockname()[1], end='')"
    let port = try #require(Int(try box.run("python3 -c \"\(find)\"").output))
    let job = try box.openWindow("dial.json --osc \(port) --record a.take --save saved.json")
    #expect(try box.run("cat /proc/net/udp").output.contains(String(format: " 0100007F:%04X ", port)))
    #expect(try box.attempt("phaseloop --osc \(port)").errors.contains("in use"))
    for message in ["control/quit", "set/0/waves i 3", "dial/1 f 0.5", "bpm d 97"] {
      try box.run("oscsend 127.0.0.1 \(port) /phaseloop/\(message)")
    }
    try box.waitForTake(toHold: ",97]")
    try box.waitForTake(toHold: "\"waves\",-3]")
    job.process.send(SIGTERM)
    #expect(try job.wait().errors.contains("an action that OSC may not take"))
    #expect(try box.text("saved.json").contains(#""tall": {"value": 0.5"#))
  }

  @Test("MIDI devices come and go, a knob takes a dial, and clock sets the tempo")
  func midi() throws {
    // A machine has eight places for JACK servers, and one that dies keeps its place until its name is used again.
    // So every run uses the same name, and waits for any other that has it.
    let server = "phaseloop-tests"
    let lock = open("/dev/shm", O_RDONLY | O_CLOEXEC)
    defer { close(lock) }
    try waitUntil("no other run has JACK", seconds: 300) { flock(lock, LOCK_EX | LOCK_NB) == 0 }
    box.environment["JACK_DEFAULT_SERVER"] = server
    try box.run("cc '\(repository)/Tests/Tools/send-midi.c' -o send-midi -lrtmidi -ljack")
    let job = try box.openWindow("--midi dial.json --record a.take")
    try waitUntil("it waits") { job.errors.contains("no MIDI device") }
    let jack = try box.start([
      "jackd", "-n", server, "-r", "-d", "dummy", "-p", "256",
    ])
    defer { jack.process.stop() }

    _ = try box.start(["./send-midi", "Knobs", "wait:go", "b04a01", "b04a40", "b04a7f", "wait:end"])
    try waitUntil("it is found") { job.errors.contains("listening to \"Knobs:out\"") }
    #expect(try box.run("phaseloop list midi").output == "Knobs:out\n")
    try box.write("go", "")
    try box.waitForTake(toHold: "\"tall\",1]")
    try box.write("end", "")
    try waitUntil("it is missed") { job.errors.contains("\"Knobs:out\" went away") }

    let drums = try box.start(["./send-midi", "Drums", "clock:150"])
    try waitUntil("the tempo is 150") {
      let last = try box.text("a.take").split(separator: "\n").dropLast().last { $0.contains("\"beat\":") }
      return abs((last?.split(separator: ",").last.flatMap { Double($0.dropLast(2)) } ?? 0) - 150) < 0.5
    }
    job.process.send(SIGTERM)
    #expect(try job.wait().status == 0)
    drums.process.stop()
    // A server that is stopped while it still has a dead client ends before it has cleared up.
    try waitUntil("JACK has no clients") {
      try box.run("jack_lsp").output.split(separator: "\n").allSatisfy { $0.hasPrefix("system:") }
    }
    jack.process.stop()
    #expect(jack.process.status == 0)
    try box.run("rm -f /dev/shm/jack_sem.*_\(server)_*")
  }

  @Test("a kiosk fills the screen and stays there, and --fps caps its rate")
  func kiosk() throws {
    let job = try box.openWindow("strata --kiosk --fps 10 --stats stats.json")
    try box.run("xdotool key f Escape p ctrl+s r ctrl+q alt+F4 keydown ctrl+q")
    #expect(try job.wait().status == 0)
    let stats = try box.json("stats.json")
    let seconds = try #require(stats["seconds"] as? Double)
    #expect(seconds > 5)
    #expect(Double(try #require(stats["frames"] as? Int)) < 10 * seconds + 3)
    #expect(stats["size"] as? [Int] == [800, 450])
    #expect(box.files() == ["dial.json", "stats.json"])
  }
}
