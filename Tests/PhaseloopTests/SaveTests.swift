import Foundation
import PhaseloopEngine
import PhaseloopLive
import PhaseloopPosix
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
    let saved = try box.text("show/mine.json")
    for part in ["// mine", #""glow": 0.25"#, #""$schema": "scene.schema.json""#] {
      #expect(saved.contains(part))
    }
    try box.run("mv show moved; phaseloop check moved/mine.json")
  }

  @Test("another scene does not replace the one that was opened")
  func otherScene() throws {
    let outcome: Outcome = try box.attempt(
      box.steadily(pad: "0 plug; 0.1 rightshoulder 1; 0.2 rightshoulder 0")
        + "$PHASELOOP show/mine.json --size 160x90"
        + " --save show/mine.json --record a.take & until grep -qs change a.take; do sleep 0.02; done; kill $!; wait $!"
    )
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

  @Test(
    "a file of another kind is replaced only with --force",
    arguments: [
      ("--save", #"{"playlist": [{"play": "ring"}"#), ("--save", "notes"),
      ("--save", #"{"name": "a package"}"#),
      ("--save", #"{"frames": 1, "ticks": 1, "frameMs": {}}"#),
      ("--stats", #"{"layers": [{"shape": "siri"}]}"#),
      ("--stats", "notes"),
    ])
  func otherKinds(flag: String, text: String) throws {
    try box.write("a.json", text)
    let outcome = try box.attempt("phaseloop --quit-after 0 \(flag) a.json")
    #expect(outcome.status == 2)
    #expect(outcome.errors.contains("--force"))
    #expect(try box.text("a.json") == text)
    try box.run("phaseloop --quit-after 0 \(flag) a.json --force")
    #expect(try box.text("a.json") != text)
  }

  @Test(
    "an empty file or one of its own kind is replaced, and keeps its permissions",
    arguments: ["--save", "--stats"])
  func ownKind(flag: String) throws {
    try box.run(
      ": > a.json; chmod 640 a.json; umask 077; for s in ring silk; do phaseloop $s --quit-after 0 \(flag) a.json || exit; done"
    )
    #expect(try box.text("a.json").contains(flag == "--save" ? "Silk" : "frameMs"))
    #expect(try box.run("stat -c %a a.json").output == "640\n")
  }

  @Test("a replacement is synced before it takes the old file's place")
  func synced() throws {
    let trace: String = try box.run(
      "strace -e trace=fsync,rename,renameat,renameat2 $PHASELOOP ring --quit-after 0 --save show/mine.json"
    ).errors
    let calls: [String] = trace.split(separator: "\n").map { String($0.prefix(5)) }
    #expect(calls.filter(["fsync", "renam"].contains) == ["fsync", "renam"])
  }

  @Test("a file that became something else while the window was open is left alone")
  func changedKind() throws {
    let rig = try Rig()
    let file = try SaveFile(path: rig.box.path("a.json"), playing: rig.timeline, isForced: false)
    try rig.box.write("a.json", "notes")
    #expect(refusal { try file.write(from: rig.session) as Any }.contains("no longer a scene"))
    #expect(try rig.box.text("a.json") == "notes")
  }

  @Test("a scene dialled past a limit is saved as the nearest that opens, with a warning")
  func pastTheLimit() throws {
    let rig = try Rig(layer: #""shape": "harmonograph", "turns": 100, "copies": 64"#)
    rig.push("leftx", for: 2)
    #expect(try rig.save(to: "mine.json")?.contains("4 million") == true)
    let saved = try Rig("mine.json", in: rig.box).value("frequency")
    #expect(saved > 3)
    #expect(saved < 8)
  }

  @Test(
    "a file's name is only text",
    arguments: ["~", "~a.b.JSON", "50% a?b#c.json", "é x.json", "a:b.json", "a\\b.json"])
  func names(name: String) {
    for folder in [".", "sub dir", "/a%20b/../c", "../up"] {
      let path = Path.resolve(name, in: folder)
      #expect(Path.name(of: path) == name)
      #expect(Path.isSame(Path.folder(of: path), folder))
      #expect(Path.suffix(of: path) == (name == "~" ? "" : "json"))
    }
  }

  @Test(
    "a scene that does not open is not replaced unasked",
    arguments: [(#""glwo": 1"#, "glow"), (#""version": 2"#, "newer")])
  func unreadable(member: String, cause: String) throws {
    let text = "// my notes\n{\(member), \"layers\": [{\"shape\": \"siri\"}]}"
    try box.write("a.json", text)
    let outcome = try box.attempt("phaseloop ring --save a.json --quit-after 0")
    #expect(outcome.status == 2 && outcome.errors.contains(cause), "\(outcome.errors)")
    #expect(try box.text("a.json") == text)
    try box.run("phaseloop ring --save a.json --force --quit-after 0; phaseloop check a.json")
  }

  @Test("trails that only a flow implied are written when the flow goes")
  func implied() throws {
    try box.write("a.json", #"{"flow": {}, "layers": [{"shape": "siri"}]}"#)
    try box.run("phaseloop a.json --set flow=none --save a.json --quit-after 0")
    let saved = try box.json("a.json")
    #expect(saved["flow"] == nil && saved["trails"] as? Int == 3)
  }
}
