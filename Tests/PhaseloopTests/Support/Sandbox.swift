import Foundation
import PhaseloopBase
import Synchronization
import Testing

/// The checkout, and the release build that sits beside the tests.
let repository: String = URL(fileURLWithPath: #filePath + "/../../../..").standardized.path
let program: String =
  URL(fileURLWithPath: CommandLine.arguments[0]).deletingLastPathComponent().path + "/phaseloop"

struct Outcome {
  let status: Int32
  let bytes: [UInt8]
  let errors: String

  var output: String { String(decoding: bytes, as: UTF8.self) }
}

/// An empty folder to run programs in, with no display, sound server or user's files.
final class Sandbox {
  let folder: String = NSTemporaryDirectory() + "phaseloop-test-" + UUID().uuidString.prefix(8)
  var environment: [String: String]
  private static let frameFlag: Mutex<String?> = Mutex(nil)
  private var started: [Child] = []

  init() throws {
    try FileManager.default.createDirectory(atPath: folder + "/.logs", withIntermediateDirectories: true)
    let path: String = ProcessInfo.processInfo.environment["PATH"] ?? "/usr/bin:/bin"
    environment = [
      "PATH": path, "HOME": folder + "/.logs", "XDG_DATA_HOME": folder + "/data",
      "XDG_CONFIG_HOME": folder + "/config", "PHASELOOP": program,
    ]
    // For a run against other builds of the libraries.
    environment["LD_LIBRARY_PATH"] = ProcessInfo.processInfo.environment["LD_LIBRARY_PATH"]
  }

  deinit {
    for process in started.reversed() { process.stop() }
    // What they started in turn is known by the home that it was given.
    for name in (try? FileManager.default.contentsOfDirectory(atPath: "/proc")) ?? [] {
      guard let identifier = pid_t(name),
        let variables = FileHandle(forReadingAtPath: "/proc/\(name)/environ"),
        (try? variables.readToEnd())?.range(of: Data("HOME=\(folder)/.logs\0".utf8)) != nil
      else { continue }
      kill(identifier, SIGKILL)
    }
    try? FileManager.default.removeItem(atPath: folder)
  }

  func path(_ name: String) -> String { folder + "/" + name }

  @discardableResult func write(_ name: String, _ text: String) throws -> String {
    try write(name, bytes: Array(text.utf8))
  }

  @discardableResult func write(_ name: String, bytes: [UInt8]) throws -> String {
    let file = URL(fileURLWithPath: path(name))
    try FileManager.default.createDirectory(
      at: file.deletingLastPathComponent(), withIntermediateDirectories: true)
    try Data(bytes).write(to: file)
    return file.path
  }

  func bytes(_ name: String) throws -> [UInt8] {
    Array(try Data(contentsOf: URL(fileURLWithPath: path(name))))
  }

  func text(_ name: String) throws -> String { String(decoding: try bytes(name), as: UTF8.self) }

  func json(_ name: String) throws -> [String: Any] {
    try #require(try JSONSerialization.jsonObject(with: Data(try bytes(name))) as? [String: Any])
  }

  func files(in name: String = ".") -> [String] {
    ((try? FileManager.default.contentsOfDirectory(atPath: path(name))) ?? []).filter { $0 != ".logs" }
      .sorted()
  }

  struct Job {
    let process: Child
    let log: String

    var errors: String { (try? String(contentsOfFile: log + ".err", encoding: .utf8)) ?? "" }

    /// A program that hangs is killed, and fails the test.
    @discardableResult func wait() throws -> Outcome {
      defer { process.send(SIGKILL) }
      try waitUntil("\(process.words) ends", seconds: 300) { !process.isRunning }
      return Outcome(
        status: process.status,
        bytes: Array(try Data(contentsOf: URL(fileURLWithPath: log + ".out"))), errors: errors)
    }
  }

  func start(_ words: [String], adding extra: [String: String] = [:]) throws -> Job {
    let log: String = path(".logs/\(started.count)")
    let job = Job(
      process: try Child(words, in: folder, environment: environment.merging(extra) { $1 }, log: log),
      log: log)
    started.append(job.process)
    return job
  }

  /// Runs a line of bash, in which `phaseloop` is the program.
  func attempt(_ line: String) throws -> Outcome {
    try start(["bash", "-c", "set -o pipefail; phaseloop() { \"$PHASELOOP\" \"$@\"; }; " + line]).wait()
  }

  /// The same, for a line that must succeed.
  @discardableResult func run(_ line: String, sourceLocation: SourceLocation = #_sourceLocation) throws
    -> Outcome
  {
    let outcome: Outcome = try attempt(line)
    try #require(outcome.status == 0, "\(line): \(outcome.errors)", sourceLocation: sourceLocation)
    return outcome
  }

  /// Puts a script first on the path. It runs as a copy, since a program that another test starts can inherit the
  /// file while we write it, and Linux runs no file that is open for writing.
  func replace(program name: String, with script: String) throws {
    try write(".logs/script", script)
    try run("install -D .logs/script .logs/bin/\(name)")
    environment["PATH"] = path(".logs/bin:") + environment["PATH", default: ""]
  }

  /// Builds some of the libraries in Tests/Tools, for LD_PRELOAD.
  func library(_ names: String...) throws -> String {
    try names.map { (name: String) in
      let sdl = name == "virtual-pad" ? "$(pkg-config --cflags --libs sdl2)" : ""
      let built = path(".logs/\(name).so")
      try run(
        "test -e \(built) || cc -shared -fPIC -O1 '\(repository)/Tests/Tools/\(name).c' -o \(built) \(sdl)")
      return built
    }.joined(separator: ":")
  }

  /// For the start of a line of bash: the window's time then passes by its frames, however busy the machine is.
  func steadily(pad script: String = "") throws -> String {
    "VIRTUAL_PAD='\(script)' LD_PRELOAD=\(try script.isEmpty ? library("steady-clock") : library("steady-clock", "virtual-pad")) "
  }

  /// Old versions of ffmpeg know only the one flag, and new ones only the other.
  private func everyFrame() throws -> String {
    let flag =
      try Self.frameFlag.withLock { $0 }
      ?? (run("ffmpeg -v 0 -h long").output.contains("fps_mode") ? "-fps_mode" : "-vsync")
    Self.frameFlag.withLock { $0 = flag }
    return flag + " passthrough"
  }

  /// A picture or video, as ffmpeg decodes it.
  func decode(_ input: String, width: Int, height: Int, options: String = "") throws -> [Picture] {
    let line: String =
      "ffmpeg -v error \(options) -i 'file:\(input)' \(try everyFrame()) -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgba -"
    return Picture.split(try run(line).bytes, width: width, height: height)
  }

  /// The frames of `phaseloop render ARGUMENTS`.
  func frames(_ arguments: String, width: Int = 160, height: Int = 90) throws -> [Picture] {
    Picture.split(
      try run("phaseloop render \(arguments) --size \(width)x\(height) -o -").bytes, width: width,
      height: height)
  }

  func still(_ arguments: String, width: Int = 160, height: Int = 90) throws -> Picture {
    try #require(try frames(arguments + " --duration 1 --fps 1", width: width, height: height).first)
  }
}

/// The limit only ends a test that has failed, so it is far more than a busy machine needs.
func waitUntil(
  _ what: String, seconds: Double = 90, sourceLocation: SourceLocation = #_sourceLocation,
  _ isTrue: () throws -> Bool
) throws {
  let deadline = Date() + seconds
  while try !isTrue() {
    if Date() > deadline {
      try #require(Bool(false), "gave up waiting until \(what)", sourceLocation: sourceLocation)
    }
    usleep(5000)
  }
}
