import Foundation
import Testing

extension Sandbox {
  static let screen: (width: Int, height: Int) = (800, 450)

  /// Starts an X server and a window manager, without which fullscreen is reported but does not happen.
  @discardableResult func startDesktop() throws -> Job {
    let server: Job = try start([
      "Xvfb", "-displayfd", "2", "-noreset", "-nolisten", "tcp", "-screen", "0",
      "\(Self.screen.width)x\(Self.screen.height)x24",
    ])
    func number() -> Int? { server.errors.split(separator: "\n").compactMap { Int($0) }.first }
    try waitUntil("Xvfb is up") { number() != nil }
    environment["DISPLAY"] = ":\(number() ?? 0)"
    _ = try start(["openbox"])
    try waitUntil("openbox is up") { try attempt("xdotool get_num_desktops").status == 0 }
    return server
  }

  /// Starts a PulseAudio server whose speakers go nowhere.
  func startSoundServer() throws -> Job {
    environment["XDG_RUNTIME_DIR"] = path(".logs")
    environment["PULSE_SERVER"] = "unix:" + path(".logs/pulse-socket")
    let server: Job = try start([
      repository + "/Tests/Tools/sound-server", "-n", "--daemonize=no", "--exit-idle-time=-1",
      "--use-pid-file=no", "--disable-shm=yes",
      "-L", "module-native-protocol-unix socket=\(path(".logs/pulse-socket")) auth-anonymous=1",
      "-L", "module-null-sink sink_name=speakers rate=44100 norewinds=1",
    ])
    try waitUntil("PulseAudio is up") { try attempt("pactl list short sinks").output.contains("speakers") }
    return server
  }

  static let pipeWire: String = repository + "/Tests/Tools/pipewire"

  /// Starts a PipeWire that looks for no hardware, and whose speakers go nowhere.
  func startPipeWire() throws {
    environment["XDG_RUNTIME_DIR"] = path(".logs")
    environment["PULSE_SERVER"] = "unix:" + path(".logs/pulse/native")
    for bus in ["SESSION", "SYSTEM"] {
      environment["DBUS_\(bus)_BUS_ADDRESS"] = "unix:path=" + path("no-bus")
    }
    _ = try start([Self.pipeWire, "pipewire"])
    try waitUntil("PipeWire is up") { try attempt("'\(Self.pipeWire)' pw-cli info 0").status == 0 }
    _ = try start([Self.pipeWire, "wireplumber", "--profile", "policy"])
    _ = try start([Self.pipeWire, "pipewire-pulse"])
    try waitUntil("it answers") {
      try attempt("pactl load-module module-null-sink sink_name=speakers").status == 0
    }
    try waitUntil("it has speakers") { try attempt("pactl get-default-sink").output == "speakers\n" }
  }

  /// Opens the window, and waits until it has the keyboard. `pad` is a script for Tests/Tools/virtual-pad.c.
  func openWindow(_ arguments: String, pad: String? = nil) throws -> Job {
    let extra: [String: String] =
      try pad.map { ["VIRTUAL_PAD": $0, "LD_PRELOAD": try library("steady-clock", "virtual-pad")] } ?? [:]
    // Its pixels are compared with an export's, also on a busy machine.
    let words = arguments.split(separator: " ").map(String.init) + ["--full-resolution"]
    let job: Job = try start([program] + words, adding: extra)
    try waitUntil("the window is open") {
      try !job.process.isRunning
        || attempt("xdotool getwindowfocus getwindowname").output.contains("phaseloop")
    }
    return job
  }

  func screenshot() throws -> Picture {
    let grab: Outcome = try run(
      "ffmpeg -v error -probesize 32 -f x11grab -draw_mouse 0 -i $DISPLAY -frames:v 1 -f rawvideo -pix_fmt rgba -"
    )
    return Picture(bytes: grab.bytes, width: Self.screen.width, height: Self.screen.height)
  }

  /// Waits until the window has written `text` to a.take.
  func waitForTake(toHold text: String) throws {
    try waitUntil("the take holds \(text)") { (try? self.text("a.take"))?.contains(text) == true }
  }

  /// The first layer of a scene that `--save` wrote.
  func savedLayer(_ name: String = "saved.json") throws -> [String: Any] {
    try #require((try json(name)["layers"] as? [[String: Any]])?.first)
  }
}
