import Foundation
import PhaseloopPosix
import Testing

/// No child program can hang us, ignore Ctrl-C, pile up or outlive us.
struct ChildTests {
  private let box: Sandbox

  init() throws {
    box = try Sandbox()
    try box.run("ffmpeg -v error -f lavfi -i sine=440:d=1 song.m4a")
  }

  /// The calls of `tool` that match note their process in "stalled", and then run `action`.
  private func stall(_ tool: String, matching pattern: String, with action: String = "exec sleep 200") throws
  {
    let real = try box.run("command -v \(tool)").output.trimmingCharacters(in: .newlines)
    try box.replace(
      program: tool,
      with:
        "#!/bin/bash\nif [[ \"$*\" == \(pattern) ]]; then echo $$ >> stalled; \(action); fi\nexec \(real) \"$@\"\n"
    )
  }

  private var stalled: [String] { ((try? box.text("stalled")) ?? "").split(separator: "\n").map(String.init) }

  private func isAlive(_ process: String) -> Bool {
    (try? String(contentsOfFile: "/proc/\(process)/stat", encoding: .utf8)).map { !$0.contains(") Z") }
      ?? false
  }

  @Test(
    "a signal ends a render and its stalled child, and leaves no file",
    arguments: [
      ("ffprobe", "*codec_type*", SIGINT), ("ffprobe", "*ignore_editlist*", SIGTERM),
      ("ffmpeg", "*pcm_f32le*", SIGINT),
      ("ffmpeg", "*pcm_f32le*", SIGHUP), ("ffmpeg", "*-encoders*", SIGINT), ("ffmpeg", "*rawvideo*", SIGINT),
      ("ffprobe", "*", SIGKILL),
    ])
  func signals(tool: String, pattern: String, signal: Int32) throws {
    try stall(tool, matching: pattern)
    let job = try box.start([program, "render", "song.m4a", "--size", "64x36", "--fps", "2", "-o", "a.mp4"])
    try waitUntil("\(tool) stalls") { !stalled.isEmpty }
    job.process.send(signal)
    let outcome = try job.wait()
    #expect(outcome.status == 128 + signal && !outcome.errors.contains("stopped answering"))
    try waitUntil("the child has gone", seconds: 15) { !stalled.contains(where: isAlive) }
    #expect(box.files() == ["song.m4a", "stalled"])
  }

  @Test("what a child has started goes with it")
  func grandchildren() throws {
    try stall("ffprobe", matching: "*", with: "sleep 200 & echo $! >> stalled; wait")
    let job = try box.start([program, "sections", "song.m4a"])
    try waitUntil("both run") { stalled.count == 2 }
    job.process.send(SIGINT)
    try job.wait()
    try waitUntil("both have gone", seconds: 15) { !stalled.contains(where: isAlive) }
  }

  @Test("a decoder that stops answering is given up on, by name")
  func patienceAtLength() throws {
    try stall("ffmpeg", matching: "*pcm_f32le*")
    let outcome = try box.attempt("phaseloop sections song.m4a")
    #expect(
      outcome.status == 1 && outcome.errors.contains("song.m4a: cannot be decoded: ffmpeg stopped answering"))
    #expect(!stalled.contains(where: isAlive))
  }

  @Test("kept loops render one after another, and all are finished")
  func keptLoops() throws {
    // Each encoder holds a lock while it works, and notes if another has it.
    try stall("ffmpeg", matching: "*rawvideo*", with: "exec 9> lock; flock -n 9 || touch overlapped; sleep 2")
    let holds = (0..<3).map { "\($0).2 start 1; \($0 + 1).1 start 0" }.joined(separator: "; ")
    try box.run(
      try box.steadily(pad: "0 plug; " + holds)
        + "SDL_VIDEODRIVER=dummy phaseloop siri --size 64x36 --fps 20 --quit-after 3.6")
    #expect(box.files(in: "data/phaseloop/loops").count == 3)
    #expect(!box.files().contains("overlapped"))
  }
}
