import Foundation
import PhaseloopBase
import PhaseloopExport
import PhaseloopPosix
import Testing

struct ExportTests {
  private let box: Sandbox

  init() throws {
    box = try Sandbox()
    try box.write(
      ".logs/flat.json",
      ##"{"background": "#2060c0", "layers": [{"shape": "formula", "y": "0", "lineWidth": 500, "color": "#e04020", "offsetY": "t/100"}]}"##
    )
  }

  private func probe(_ file: String, _ entries: String) throws -> String {
    try box.run(
      "ffprobe -v error -select_streams v -count_frames -show_entries stream=\(entries) -of csv=p=0 'file:\(file)'"
    ).output.trimmingCharacters(in: .newlines)
  }

  private func isNear(_ pixel: [Int], _ expected: [Int]) -> Bool {
    zip(pixel, expected).allSatisfy { abs($0 - $1) <= 3 }
  }

  @Test(
    "each format reads back with its frames, rate and colours",
    arguments: [
      ("a.mp4", "--fps 29.97", "h264,30000/1001,30"), ("a.webm", "--fps 25", "vp9,25/1,25"),
      ("a.mov", "--fps 24", "prores,24/1,24"),
      ("a.MOV", "--codec hap", "hap,60/1,60"), ("a.gif", "", "gif,50/1,50"),
      ("a.gif", "--fps 24", "gif,25/1,25"), ("%03d.png", "--fps 25", "png,25/1,25"),
    ])
  func formats(file: String, options: String, expected: String) throws {
    #expect(
      try box.run("phaseloop render .logs/flat.json --size 128x72 --duration 1 \(options) -o \(file)").output
        .isEmpty)
    #expect(try probe(file, "codec_name,r_frame_rate,nb_read_frames") == expected)
    let last: Picture = try #require(try box.decode(file, width: 128, height: 72).last)
    #expect(isNear(last[64, 4], [0x20, 0x60, 0xC0, 255]), "\(last[64, 4]) \(last[64, 36])")
    #expect(isNear(last[64, 36], [0xE0, 0x40, 0x20, 255]), "\(last[64, 4]) \(last[64, 36])")
    #expect(!box.files().contains { $0.hasPrefix(".") })
  }

  @Test("an MP4 is tagged BT.709 and starts fast, and a GIF is endless")
  func tags() throws {
    try box.run("for f in a.mp4 a.gif; do phaseloop render siri --size 128x72 --duration 0.2 -o $f; done")
    #expect(try probe("a.mp4", "color_space,color_transfer,color_primaries") == "bt709,bt709,bt709")
    #expect(try box.run("grep -aoE 'moov|mdat' a.mp4").output == "moov\nmdat\n")
    #expect(try box.bytes("a.gif").firstRange(of: Array("NETSCAPE2.0".utf8) + [3, 1, 0, 0]) != nil)
  }

  @Test(
    "transparent formats keep straight alpha",
    arguments: ["a.png", "a.webm", "a.mov", "a.mov --codec hap", "a.svg"])
  func alpha(output: String) throws {
    try box.run(
      "phaseloop render .logs/flat.json --size 128x72 --duration 0.1 --transparent --set alpha=0.5 -o \(output)"
    )
    if output == "a.svg" { try box.run("rsvg-convert a.svg -o a.png") }
    let file: String = output == "a.svg" ? "a.png" : String(output.prefix { $0 != " " })
    let first: Picture = try box.decode(
      file, width: 128, height: 72, options: file == "a.webm" ? "-c:v libvpx-vp9" : "")[0]
    #expect(first[64, 4][3] <= 1, "\(first[64, 36])")
    #expect(isNear(first[64, 36], [0xE0, 0x40, 0x20, 128]), "\(first[64, 36])")
  }

  @Test(
    "another renderer draws the SVG as we draw the PNG",
    arguments: ["siri", "spirograph", "tide", "ridges", "voice", "ribbons", "silk", "canyon"])
  func svg(name: String) throws {
    try box.run("phaseloop render \(name) --size 960x540 -o a.svg && rsvg-convert a.svg -o a.png")
    let ours: Picture = try box.still("\(name) --set glow=0 --set trails=0", width: 960, height: 540)
    #expect(try box.decode("a.png", width: 960, height: 540)[0].meanDifference(from: ours) < 1)
  }

  @Test(
    "an SVG's paths stay on the page, and still draw the picture", arguments: ["y=x^3", "y=9*tan(x)", "y=2"])
  func clipping(curve: String) throws {
    let arguments = ".logs/flat.json --set '\(curve)' --set lineWidth=18 --set fill=under"
    try box.run("phaseloop render \(arguments) --size 320x180 -o a.svg && rsvg-convert a.svg -o a.png")
    let numbers = try box.run(#"grep -o ' d="[^"]*' a.svg | grep -oE '[-0-9.]+'"#).output.split(
      separator: "\n")
    #expect(numbers.count >= 8)
    for (index, number) in numbers.compactMap({ Double($0) }).enumerated() {
      #expect((-1.5...(index % 2 == 0 ? 321.5 : 181.5)).contains(number))
    }
    let ours = try box.still(arguments, width: 320, height: 180)
    #expect(try box.decode("a.png", width: 320, height: 180)[0].meanDifference(from: ours) < 1)
  }

  @Test("in a transparent SVG, a fill in the background's colour erases")
  func erasing() throws {
    try box.run(
      "phaseloop render ridges --size 640x360 --transparent -o a.svg && rsvg-convert -b red a.svg -o a.png")
    let ours = try box.still("ridges --set glow=0 --set background=red", width: 640, height: 360)
    #expect(try box.decode("a.png", width: 640, height: 360)[0].meanDifference(from: ours) < 1)
  }

  @Test(
    "a missing encoder is replaced by another, or a format that works is named",
    arguments: [
      ("s/libx264/libopenh264/", "a.mp4", "-c:v libopenh264 -b:v"), ("/264/d", "a.mp4", "use a .webm file"),
      ("/ hap /d", "a.mov --codec hap", "use --codec prores"),
    ])
  func missingEncoders(edit: String, output: String, words: String) throws {
    let real = try box.run("command -v ffmpeg").output.dropLast()
    let script = #"case "$*" in *-encoders) \#(real) "$@" | sed '\#(edit)';; *) echo "$*" >&2; exit 1;; esac"#
    try box.replace(program: "ffmpeg", with: "#!/bin/sh\n" + script)
    let errors = try box.attempt("phaseloop render siri --size 320x180 -o \(output)").errors
    #expect(errors.contains(words), "\(errors)")
  }

  @Test("a user's text stays text, in an SVG and in a file name")
  func text() throws {
    try box.run(
      "phaseloop render podcast --set 'title.text=<b>&\"x' -o a.svg && rsvg-convert a.svg >/dev/null")
    #expect(try box.text("a.svg").contains(">&lt;b&gt;&amp;\"x</text>"))
    let name: String = "-http: a 'b' \"$(c)\" %d.mp4"
    #expect(
      try box.start([program, "render", "siri", "--size", "64x36", "--duration", "0.1", "-o", name]).wait()
        .status == 0)
    #expect(box.files() == [name, "a.svg"])
  }

  @Test(
    "a failing ffmpeg gives its last words, and costs nothing",
    arguments: [
      ("echo out of luck >&2; exit 3", "out of luck"),
      ("head -c 9000000 /dev/zero | tr '\\0' x >&2; echo >&2; echo drowned >&2; exit 1", "drowned"),
      ("head -c 99999 >/dev/null; kill -9 $$", "signal 9"), ("exit 0", "stopped before the last frame"),
    ])
  func failingEncoder(script: String, words: String) throws {
    try box.replace(program: "ffmpeg", with: "#!/bin/sh\n" + script)
    try box.write("a.mp4", "old")
    let outcome: Outcome = try box.attempt("phaseloop render siri --size 320x180 -o a.mp4 --force")
    #expect(outcome.status == 1, "\(outcome.errors)")
    #expect(outcome.errors.contains(words), "\(outcome.errors)")
    #expect(outcome.errors.count < 2000, "\(outcome.errors)")
    #expect(box.files() == ["a.mp4"])
    #expect(try box.text("a.mp4") == "old")
  }

  @Test(
    "other failures are named, and leave nothing behind",
    arguments: [
      ("PATH=/nowhere phaseloop render siri -o a.mp4", "ffmpeg is not installed"),
      ("ulimit -f 8; phaseloop render siri -o a.png", "File too large"),
      ("ulimit -f 8; phaseloop render siri --size 320x180 --duration 2 -o a.mp4", "File too large"),
      ("ulimit -f 8; phaseloop render siri -o %d.png", "File too large"),
      ("phaseloop render siri -o - | head -c 1", "Broken pipe"),
      ("phaseloop render siri -o - >/dev/full", "No space left"),
    ])
  func failures(line: String, words: String) throws {
    let outcome: Outcome = try box.attempt(line)
    #expect(outcome.status == 1, "\(outcome.errors)")
    #expect(outcome.errors.contains(words), "\(outcome.errors)")
    #expect(box.files().isEmpty, "\(outcome.errors)")
  }

  @Test("Ctrl-C leaves nothing behind, and ends it by the signal", arguments: ["a.mp4", "a.gif", "%d.png"])
  func interrupt(file: String) throws {
    let job: Sandbox.Job = try box.start([
      program, "render", "siri", "--size", "320x180", "--duration", file == "a.gif" ? "20" : "600", "-o",
      file,
    ])
    try waitUntil("it is writing") { !box.files().isEmpty }
    job.process.send(SIGINT)
    #expect(try job.wait().status == 128 + SIGINT)
    #expect(box.files().isEmpty)
  }

  @Test("a long export peaks at the memory of a short one")
  func memoryAtLength() throws {
    let peaks: [Int] = try [5, 120].map {
      try #require(
        Int(
          try box.run(
            "/usr/bin/time -f %M $PHASELOOP render comets --size 160x90 --duration \($0) -o - >/dev/null"
          ).errors.dropLast()))
    }
    #expect(peaks[1] < peaks[0] + 1500)
  }

  @Test("the next export clears what a killed one left, and not what a running one is writing")
  func leftovers() throws {
    let box = try Sandbox()
    let jobs = try ["a", "b"].map {
      try box.start([
        program, "render", "sine", "--size", "64x36", "--duration", "80000", "--threads", "1", "-o",
        $0 + ".mp4",
      ])
    }
    try waitUntil("both write") { box.files().count == 2 }
    jobs[0].process.send(SIGKILL)
    try jobs[0].wait()
    try box.run("phaseloop render sine --size 64x36 -o c.png")
    #expect(box.files().count { $0.hasSuffix(".part") } == 1)
  }

}
