import Foundation
import PhaseloopBase
import PhaseloopEngine
import PhaseloopLive
import Testing

/// Private sound stays private, links stay links, and names stay text.
struct SafeFileTests {
  private let box: Sandbox

  init() throws {
    box = try Sandbox()
    box.environment["SDL_VIDEODRIVER"] = "dummy"
  }

  private func mode(_ path: String) throws -> String { try box.run("stat -c %a '\(path)'").output.trimmed }

  private func hear(on rig: Rig, isLive: Bool) {
    let block = (0..<Audio.blockLength).map { Sample(repeating: $0 % 100 < 50 ? 9000 : -9000) }
    for _ in 0..<40 { rig.tick(hearing: [block], isLive: isLive) }
  }

  @Test("a take is private if live sound came at any time, and so is its video", arguments: [false, true])
  func takes(isLive: Bool) throws {
    try box.run("touch live.take a.mp4; chmod 644 live.take a.mp4")
    let rig = try Rig("siri", in: box)
    try rig.record()
    rig.run(0.5)
    hear(on: rig, isLive: isLive)
    _ = try rig.take()
    let notes = try box.run("phaseloop render live.take --size 64x36 --fps 5 --force -o a.mp4").errors
    #expect([try mode("live.take"), try mode("a.mp4")] == (isLive ? ["600", "600"] : ["644", "644"]))
    #expect(notes.contains("only you") == isLive)
  }

  @Test("a kept loop is private while its seconds hold live sound, and the notice says that the video has it")
  func keptLoops() throws {
    let rig = try Rig("siri", in: box)
    hear(on: rig, isLive: true)
    for isPrivate in [true, false] {
      rig.run(15)
      rig.press("start", for: 1)
      rig.tick()
      let take = try #require(rig.session.library.takes.first)
      #expect((try mode(take) == "600") == isPrivate)
      #expect("\(rig.requests.suffix(2))".contains("video with the sound of the microphone") == isPrivate)
    }
    #expect([try mode("data"), try mode("data/takes"), try mode("data/loops")] == ["700", "700", "700"])
  }

  @Test("a take that is recorded from a private take is private too")
  func copiedSound() throws {
    let first = try Rig("siri", in: box)
    try first.record()
    hear(on: first, isLive: true)
    _ = try first.take()
    try box.run(
      "mv live.take room.take; phaseloop room.take --size 64x36 --record copy.take --quit-after 0.3")
    #expect(try mode("copy.take") == "600")
  }

  @Test(
    "a link stays a link, and what it leads to is written, even if that is not there yet",
    arguments: [
      "render siri --force -o", "--quit-after 0 --save", "--quit-after 0 --stats",
      "--quit-after 0 --force --record",
    ])
  func links(command: String) throws {
    try box.run(
      "mkdir far; ln -s far/real.png near.png; ln -s near.png link.png; phaseloop \(command) link.png --size 16x16"
    )
    try box.run("test -L link.png -a -L near.png -a -s far/real.png")
  }

  @Test(
    "a link to a device, to itself, or without --force to nothing, is refused",
    arguments: ["/dev/null", "a.png", "gone.png"])
  func refusedLinks(destination: String) throws {
    let force = destination == "gone.png" ? "" : "--force"
    #expect(
      try box.attempt("ln -s \(destination) a.png; phaseloop render siri --size 16x16 \(force) -o a.png")
        .status == 2)
    try box.run("test -L a.png")
    #expect(box.files() == ["a.png"])
  }

  @Test("a stream goes down a pipe that has no name, and leaves the link to it", arguments: [1, 5])
  func streamToLink(descriptor: Int) throws {
    let outcome = try box.run(
      "ln -s /proc/self/fd/\(descriptor) link; phaseloop --size 64x36 --fps 10 --quit-after 1 --stream link "
        + (descriptor == 1 ? "" : "5>&1 > /dev/null") + " | wc -c")
    #expect(Int(outcome.output.trimmed) ?? 0 > 64 * 36 * 4)
    try box.run("test -L link")
  }

  @Test(
    "no name drives the terminal",
    arguments: [
      "check ./*.json", "list", "list takes", "render \"$BAD\"x.json -o a.png",
      "bench ./*.json --frames 1 --size 16x16", "sections ./*.mp3",
    ])
  func names(command: String) throws {
    let name = "a\u{1B}]0;b\u{7}\u{9B}2J\r\u{202E}"
    box.environment["BAD"] = name
    for path in [
      name + ".json", "data/phaseloop/scenes/\(name).json", "data/phaseloop/takes/\(name).take",
      name + ".mp3",
    ] {
      try box.write(path, #"{"layers": [{"shape": "siri"}]}"#)
    }
    let outcome = try box.attempt("phaseloop " + command)
    #expect((outcome.output + outcome.errors).contains("a?]0;b??2J??"))
  }
}
