import PhaseloopBase
import PhaseloopEngine
import Testing

struct BadInputTests {
  private let box: Sandbox

  init() throws { box = try Sandbox() }

  private func expectRefusal(_ arguments: String, _ words: String) throws {
    let outcome: Outcome = try box.attempt("ulimit -v 1000000; phaseloop \(arguments)")
    #expect(outcome.status == 2, "\(outcome.errors)")
    #expect(outcome.errors.contains(words), "\(outcome.errors)")
  }

  @Test(
    "a bad scene is refused with its place and cause",
    arguments: [
      ("", "a.json: the file is empty"), ("{\n\"layers\": [", "a.json:2:12: the file ends too soon"),
      ("[]", "expected an object"),
      ("{}", "\"layers\" is missing"), (#"{"layers": []}"#, "at least 1"),
      (#"{"version": 2, "new": 1}"#, "version 2 is newer"),
      (
        #"{"layers": [{"shape": "sirri"}]}"#, #"layers[0].shape: unknown shape "sirri"; did you mean "siri"?"#
      ),
      (#"{"layers": [{"shape": "siri", "amplitud": 1}]}"#, #"did you mean "amplitude"?"#),
      (#"{"layers": [{"shape": "siri", "alpha": 1, "ALPHA": 1}]}"#, "given twice"),
      (#"{"glow": 0,5}"#, "decimal comma"),
      (#"{"glow": "0,5"}"#, "decimal point"), ("{“layers”: []}", "curly quote"),
      (#"{"glow": NaN}"#, "not a finite"),
      (#"{"name": "\ud83d\u0041"}"#, "not a character"), (#"{"name": "\ud83d\ud83d"}"#, "not a character"),
      (#"{"name": "\ud83d"}"#, "not a character"), (#"{"name": "\udc41"}"#, "not a character"),
      (#"{"layers": [{"shape": "siri", "lineWidth": 1e308}]}"#, "outside the limits"),
      (#"{"layers": [{"shape": "plot", "step": 0}]}"#, "outside the limits"),
      (#"{"layers": [{"shape": "siri", "speed": "phase"}]}"#, "cannot read"),
      (##"{"layers": [{"shape": "siri", "color": "#12"}]}"##, "not a colour"),
      (#"{"layers": [{"shape": "formula"}]}"#, "needs"),
      (#"{"layers": [{"shape": "image", "file": "no.png"}]}"#, "no.png: cannot be read"),
      (#"{"layers": [{"shape": "siri", "name": "a"}, {"shape": "siri", "name": "a"}]}"#, "already named"),
      (#"{"layers": [{"shape": "tapered", "steps": 3000000, "copies": 2}]}"#, "4 million"),
      (#"{"playlist": [{"play": "a.json"}]}"#, "another playlist"),
    ])
  func scenes(text: String, words: String) throws {
    try box.write("a.json", text)
    try expectRefusal("render a.json -o a.png", words)
    #expect(box.files() == ["a.json"])
  }

  @Test("each limit on a file is enforced by name")
  func limits() throws {
    func many(_ text: String, _ count: Int) -> String { String(repeating: text, count: count) }
    for (text, words) in [
      (many(" ", 5 << 20), "4 MB"),
      (
        "{\"layers\": ["
          + many("{\"shape\": \"tapered\", \"copies\": 1024, \"speed\": \"\(many("t+", 2000))t\"},", 2)
          + "]}", "4 million operations"
      ), (many("[", 100_000), "limit of 32"),
      ("{\"layers\": [" + many(#"{"shape": "siri"},"#, 1025) + "]}", "limit of 1024"),
      ("{\"glow\": \"\(many("1+", 2048))1\"}", "limit of 4096"),
      ("{\"glow\": \"\(many("(", 900))\"}", "limit of 64"),
    ] {
      try box.write("a.json", text)
      try expectRefusal("check a.json", words)
    }
    try expectRefusal("check /dev/zero", "4 MB")
  }

  @Test(
    "a bad call is refused with its cause",
    arguments: [
      ("missing.json", "No such file"), ("sirri", "did you mean \"siri\""), ("--fulscreen", "--fullscreen"),
      ("--loop", "phaseloop render"),
      ("render siri", "-o OUT"), ("render siri -o a.avi", ".mp4"),
      ("render siri -o no/a.png", "does not exist"), ("render siri -o", "needs a value"),
      ("render siri -o a.png --size 8193x1", "8192x8192"),
      ("render siri -o a.png --size big", "WIDTHxHEIGHT"), ("render siri -o a.mp4 --fps 241", "240"),
      ("render siri -o a.mp4 --at 86399 --duration 2", "24 hours"),
      ("render siri -o a.mp4 --duration nan", #"expected seconds, or a time such as 1:20, not "nan""#),
      ("render siri -o a.mp4 --size 65x64", "even"), ("render siri -o a.mp4 --transparent", ".webm"),
      ("render siri -o a.mp4 --bars 2 --duration 3", "either"),
      ("render siri -o a.png --set alpha", "KEY=VALUE"),
      ("render siri -o a.png --set 7.alpha=1", "no layer 7"),
      ("render siri -o a.png --set alfa=1", "unknown key"),
      ("render siri -o a.png --set waves=2.5", "whole number"),
      ("render siri -o a.png --set density=0.001", "4 million"), ("--threads 0", "limits"),
      ("list pad", "pads"), ("talk.mp3", "talk.mp3: cannot be read"),
      ("render siri -o a.mp4 --audio system", "sound file"),
    ])
  func calls(arguments: String, words: String) throws {
    try expectRefusal(arguments, words)
    #expect(box.files().isEmpty)
  }

  @Test("an error in a take names its line, with or without a last newline", arguments: ["\n", ""])
  func takeLine(ending: String) throws {
    let stage = #""scene": {"layers": [{"shape": "siri"}]}, "clock": 0, "phases": [[0]], "offsets": []"#
    let head = #"{"version": 1, "take": {\#(stage), "swell": 0, "brake": 0}}"#
    try box.write("a.take", head + "\n\n" + #"{"tick": "soon"}"# + ending)
    try expectRefusal("check a.take", "a.take:3:")
  }

  @Test("without --force nothing is overwritten")
  func overwriting() throws {
    try box.write("1.png", "old")
    for call in ["render siri -o 1.png", "render siri -o %d.png", "--record 1.png"] {
      try expectRefusal(call, "--force")
    }
    #expect(try box.text("1.png") == "old")
    #expect(box.files() == ["1.png"])
  }

  @Test("with no display, the window points to render")
  func noDisplay() throws {
    let outcome: Outcome = try box.attempt("XDG_RUNTIME_DIR=$PWD phaseloop --quit-after 1")
    #expect(outcome.status == 1)
    #expect(outcome.errors.contains("phaseloop render"))
  }

  @Test("a bad entry in a playlist is skipped with a warning, and fails a check")
  func playlist() throws {
    try box.write("list.json", #"{"playlist": [{"play": "gone.json"}, {"play": "siri", "seconds": 1}]}"#)
    let outcome: Outcome = try box.run("phaseloop render list.json --size 8x8 --fps 10 -o -")
    #expect(outcome.errors.contains("gone.json"))
    #expect(outcome.bytes.count == 10 * 256)
    try expectRefusal("check list.json", "gone.json")
  }

  @Test(
    "extreme values within the limits give a whole frame, or a refusal that names the limit",
    arguments: [
      #""shape": "siri", "lineWidth": 10000, "waves": 64"#,
      #""shape": "siri", "frame": [-1e6, -1e6, 100, 1e6], "density": "(0)""#,
      #""shape": "plot", "step": "(0)", "markerSize": 900"#,
      #""shape": "formula", "y": "1e308*sin(1e9*x)", "steps": 4000000, "fill": "under""#,
      #""shape": "roulette", "innerRadius": "(1e9)", "outerRadius": "(9999)", "distance": "1/0", "scale": 1000"#,
      #""shape": "siri", "waves": "(1e9)", "copies": 256, "fill": "under""#,
      #""shape": "text", "text": "W", "size": 2000, "scale": 1000"#,
    ])
  func extremes(layer: String) throws {
    try box.write("a.json", "{\"glow\": 1, \"layers\": [{\(layer)}]}")
    let outcome = try box.attempt(
      "ulimit -v 3000000; timeout 100 $PHASELOOP render a.json --threads 2 --duration 1 --fps 1 -o - | wc -c")
    #expect(outcome.output == (outcome.status == 0 ? "8294400\n" : "0\n"))
    #expect(
      outcome.status == 0 || (outcome.status == 2 && outcome.errors.contains("passes the limit")),
      "\(outcome.errors)")
  }

  @Test("a heavy scene keeps its last layer at 4K, and the window says once that it thins it")
  func heavy() throws {
    try box.write(
      "a.json",
      #"{"layers": [{"shape": "harmonograph", "turns": 100, "copies": 60, "scale": 0.2}, {"shape": "formula", "y": "0.9", "lineWidth": 40}]}"#
    )
    #expect(try box.still("a.json", width: 3840, height: 2160).green(1920, 108) == 1)
    let window = try box.run(
      box.steadily() + "SDL_VIDEODRIVER=dummy phaseloop a.json --size 4k --quit-after 0.05")
    #expect(window.errors.ranges(of: "too heavy").count == 1)
  }

  @Test("files as people save them give the same picture")
  func spellings() throws {
    let clean: String =
      "{\n\"glow\": 0.5,\n\"layers\": [{\"shape\": \"siri\", \"lineWidth\": 12.5, \"flip\": false, \"color\": \"#ff0000\"}]}"
    let typed: String =
      "// mine\r\n{\"GLOW\": \" 0.5\", /* x */\r\n\"Layers\": [{\"shape\": \"Siri\", \"linewidth\": \"12.5\", \"flip\": \"False\", \"color\": \"Red\",},],}"
    let units: [UInt16] = [0xFEFF] + clean.utf16
    try box.write("clean.json", clean)
    let expected: Picture = try box.still("clean.json")
    box.environment["LC_ALL"] = "de_DE.UTF-8"
    for bytes in [
      Array(typed.utf8), Array(("\u{FEFF}" + clean).utf8), units.withUnsafeBytes(Array.init),
      units.map(\.byteSwapped).withUnsafeBytes(Array.init),
    ] {
      try box.write("B.JSON", bytes: bytes)
      #expect(try box.still("B.JSON") == expected)
    }
  }

  @Test("the arguments survive a library that changes the environment as it loads")
  func earlyEnvironment() throws {
    #expect(
      try box.run("LD_PRELOAD=\(try box.library("early-setenv")) phaseloop show ring").output.contains(
        "layers"))
  }

  @Test("an export of a playlist names the scene that is on show, and not its first")
  func laterScene() throws {
    let tangle = #""x": "sin(u*9000)", "y": "cos(u*7777)", "steps": 3000, "copies": 1000, "lineWidth": 3000"#
    try box.write("a.json", #"{"layers": [{"shape": "formula", \#(tangle), "alpha": 0.01}]}"#)
    let entries = ["siri", "ring", "a.json"].map { #"{"play": "\#($0)", "seconds": 1}"# }
    try box.write("set.json", #"{"fade": 0, "playlist": [\#(entries.joined(separator: ", "))]}"#)
    try box.run("phaseloop render set.json --at 1.5 -o a.svg")
    #expect(try box.text("a.svg").contains("<title>Ring</title>"))
    try expectRefusal("render set.json --at 2.5 --size 160x90 --threads 2 -o a.png", "a.json: at 2.5 s")
  }

  @Test(
    "a scene that only mentions a take is a scene", arguments: [#""name": "take""#, #""let": {"take": 1}"#])
  func noTake(member: String) throws {
    try box.write("a.json", "{\n\(member),\n\"layers\": [{\"shape\": \"siri\"}]}")
    #expect(try box.run("phaseloop check a.json").output.contains("a scene of 1 layer"))
  }

  @Test("a take whose jam is far out of reach still renders in little memory")
  func wildJam() throws {
    let stage =
      #""scene": {"flow": {}, "layers": [{"shape": "siri", "echo": 1, "copies": 2}]}, "clock": 0, "phases": []"#
    let jam = "[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1e9, 0, 1e9]"
    let head = #"{"version": 4, "take": {\#(stage), "offsets": [], "swell": 0, "brake": 0}, "jam": \#(jam)}"#
    try box.write("a.take", head + "\n" + #"{"tick": 30}"# + "\n")
    let outcome = try box.run(
      "ulimit -v 1000000; phaseloop render a.take --size 48x27 --fps 12 --threads 1 -o -")
    #expect(outcome.bytes.count == 3 * 48 * 27 * 4)
  }
}
