import Foundation
import Testing

/// `--save` onto the file that is being played and edited.
struct SaveTests {
  private static let mine: String = """
    { "$schema": "scene.schema.json", // mine
      "layers": [{"shape": "siri"}, {"shape": "image", "file": "art/logo.png"}] }
    """

  private let box: Sandbox

  init() throws {
    box = try Sandbox()
    box.environment["SDL_VIDEODRIVER"] = "dummy"
    try box.write("show/mine.json", Self.mine)
    try box.run("mkdir show/art; phaseloop render ring --size 16x16 -o show/art/logo.png")
  }

  @Test("an untouched scene is not rewritten, and a changed one keeps its schema and relative paths")
  func inPlace() throws {
    try box.run("phaseloop show/mine.json --save show/mine.json --quit-after 0")
    #expect(try box.text("show/mine.json") == Self.mine)
    try box.run("phaseloop show/mine.json --set glow=0.25 --save show/mine.json --quit-after 0")
    let saved: [String: Any] = try box.json("show/mine.json")
    #expect(saved["glow"] as? Double == 0.25)
    #expect(saved["$schema"] as? String == "scene.schema.json")
    try box.run("mv show moved; phaseloop check moved/mine.json")
  }

  @Test("another scene does not replace the one that was opened")
  func otherScene() throws {
    let outcome: Outcome = try box.attempt(
      "VIRTUAL_PAD='0 plug; 0.1 rightshoulder 1; 0.2 rightshoulder 0' LD_PRELOAD=\(try box.library("virtual-pad"))"
        + " phaseloop show/mine.json --size 160x90 --save show/mine.json --quit-after 1.5")
    #expect(outcome.status == 1)
    #expect(outcome.errors.contains("another scene was on show"))
    #expect(try box.text("show/mine.json") == Self.mine)
    #expect(box.files(in: "data/phaseloop/scenes").count == 1)
  }

  @Test("an edit is kept, whether it loaded or had a typo", arguments: ["}]}", " oops"])
  func edits(ending: String) throws {
    let job: Sandbox.Job = try box.start([
      program, "show/mine.json", "--size", "160x90", "--save", "show/mine.json", "--record", "a.take",
    ])
    try waitUntil("it plays") { box.files().contains("a.take") }
    let edit: String = #"{"layers": [{"shape": "tapered""# + ending
    try box.write("show/mine.json", edit)
    try waitUntil("it is read") {
      try job.errors.contains("mine.json:1") || box.text("a.take").contains("tapered")
    }
    job.process.send(SIGTERM)
    #expect(try job.wait().status == (ending == "}]}" ? 0 : 1))
    #expect(try box.text("show/mine.json") == edit)
  }

  @Test(
    "a file with another use is refused",
    arguments: [
      "list.json --save list.json", "--save a.take", "--record a.out --save ./a.out",
      "list.json --stats list.json", "--save a.json --stats a.json",
    ])
  func refusals(arguments: String) throws {
    let list: String = #"{"playlist": [{"play": "ring"}]}"#
    try box.write("list.json", list)
    #expect(try box.attempt("phaseloop --quit-after 0 \(arguments)").status == 2)
    #expect(try box.text("list.json") == list)
    #expect(box.files() == ["list.json", "show"])
  }
}
