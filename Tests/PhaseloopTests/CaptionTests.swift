import PhaseloopEngine
import PhaseloopPosix
import PhaseloopStorage
import Testing

struct CaptionTests {
  private static let plain: String =
    "1\n00:00:01,000 --> 00:00:02,500\nTom & Jo\n<3\n\n2\n00:01:03,000 --> 00:01:04,000\n42\n"

  private let box: Sandbox

  init() throws {
    box = try Sandbox()
    try box.write("a.json", #"{"background": "white", "layers": [{"shape": "siri", "alpha": 0}]}"#)
    try box.write("a.srt", Self.plain)
  }

  private func read(_ text: String) throws -> Captions {
    try Captions(path: try box.write("b.srt", text)) { _ in }
  }

  /// The rows and columns that are not white.
  private func plate(in picture: Picture) -> (rows: [Int], columns: [Int]) {
    (
      (0..<picture.height).filter { (y: Int) in (0..<picture.width).contains { picture.green($0, y) < 0.3 } },
      (0..<picture.width).filter { (x: Int) in (0..<picture.height).contains { picture.green(x, $0) < 0.3 } }
    )
  }

  @Test(
    "captions as people have them read the same",
    arguments: [
      "\u{FEFF}1\r\n00:00:01,000 --> 00:00:02,500\r\n<i>Tom & Jo</i>\r\n<3\r\n\r\n2\r\n00:01:03,000 --> 00:01:04,000\r\n42",
      "1\r0:00:01.0-->0:00:02.500 X1:40\r{\\an8}<font color=\"red\">Tom & Jo</font><br><3\r2\r0:01:03 --> 0:01:04\r42\r",
      "\n\n2\r\r\n00:01:03,000 --> 00:01:04,000 \r\r\n42\n\n\n1\n\n00:00:01,000 --> 00:00:02,500\nTom & Jo\n\n<3\n",
      "WEBVTT - a\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nNOTE\nno\n\nintro\n00:01.000 --> 00:02.500 line:0\n \n"
        + "<v Jo><c.big>Tom</c> &amp; <00:02.000><ruby>Jo<rt>jo</rt></ruby>\n&lt;&#51;\n\n01:03.000 --> 01:04.000\n42\n",
    ])
  func spellings(text: String) throws {
    #expect(
      try read(text).cues == [.init(times: 1..<2.5, text: "Tom & Jo\n<3"), .init(times: 63..<64, text: "42")])
  }

  @Test(
    "a broken file is refused with its line",
    arguments: [
      ("", ":1: there are no captions"), ("hello", ":1: expected"),
      ("1\n00:00:01,000 -> 00:00:02,000\nA", ":2: expected"),
      ("WEBVTT\n", ":1: there are no captions"),
      ("1\n0:03 --> 0:02\nA", ":2: this caption ends before"),
      ("WEBVTT\n\n00:61.000 --> 01:02.000\nA", ":3: expected"),
      ("WEBVTT\n\n0:01 --> 0:02\nA", ":3: expected"),
    ])
  func refusals(text: String, words: String) {
    #expect(refusal { try read(text) }.contains("b.srt" + words), "\(refusal { try read(text) })")
  }

  @Test(
    "one bad cue is skipped, with a warning that names its line",
    arguments: [
      ("1\n0:01 --> 0:02\nA\n\n2\n00:00:03,000 --> 00:0x:04,000\nB", 6),
      ("0:03 --> 0:02\nB\n\n0:01 --> 0:02\nA", 1),
      ("WEBVTT\r\r00:01.000 --> 00:02.000\rA\r\rB", 6),
      ("WEBVTT\n00:00,000 --> 00:01,000\nB\n00:01.000-->00:02.000\nA", 2),
    ])
  func skipping(text: String, line: Int) throws {
    var warnings: [String] = []
    let captions = try Captions(path: try box.write("b.srt", text)) { warnings.append($0) }
    #expect(captions.cues == [.init(times: 1..<2, text: "A")])
    #expect(warnings.count == 1 && warnings[0].contains("b.srt:\(line): "), "\(warnings)")
  }

  @Test(
    "WebVTT's text is read as its standard says",
    arguments: [
      ("a\n \nb", "a\nb"),
      ("caf&eacute; &euro;5 &copy &notit; &#150; &#0; &no;", "café €5 © ¬it; – \u{FFFD} &no;"),
      ("{\\an8}a\\Nb", "{\\an8}a\\Nb"), ("a<br>b<what ever>c", "abc"), ("a <3 b", "a"), ("&lt;i&gt;", "<i>"),
      ("<rt>a</rt><ruby>b<rt>c</ruby>d", "abd"), ("<i>\u{301}a", "\u{301}a"),
      ("a\u{2028}b\0", "a\u{2028}b\u{FFFD}"),
    ])
  func standard(text: String, shown: String) throws {
    #expect(try read("WEBVTT\n\n00:01.000 --> 00:02.000\n" + text).cues.map(\.text) == [shown])
  }

  @Test("random SRT text shows as ffmpeg has it", arguments: 1...3)
  func likeFFmpeg(seed: UInt64) throws {
    var random = SeededRandom(seed: seed)
    let pieces = [
      "a", "é", " b ", "<i>", "</I>", "<laughs>", "<3 ", "<a@b.c>", "&amp;", "<br>", "\nc", "\n\nd", "{\\i1}",
      "{Y:i}", "<font color=red>", "< b>", "1 < 2",
    ]
    let text = (10..<60).map { (second: Int) in
      "\(second)\n00:00:\(second),000 --> 00:00:\(second),900\nx"
        + (0..<6).map { _ in pieces[Int(random.next() % UInt64(pieces.count))] }.joined() + "x\n\n"
    }.joined()
    let ours = try read(text).cues.map { $0.text.split(whereSeparator: \.isWhitespace) }
    let theirs = try box.run(
      #"ffmpeg -v error -i b.srt -f ass - | sed -n 's/{[^}]*}//g; s/\\N/ /g; s/^Dialogue.*,0,0,0,,//p'"#
    ).output
    #expect(
      ours == theirs.split(whereSeparator: \.isNewline).map { $0.split(whereSeparator: \.isWhitespace) })
  }

  @Test(
    "any cues come back from WebVTT, whatever the line ends, and no damage to a file traps",
    arguments: ["\n", "\r", "\r\n"])
  func roundTrip(lineEnd: String) throws {
    var random = SeededRandom(seed: UInt64(lineEnd.utf8.reduce(0, &+)))
    func pick(_ choices: [String]) -> String { choices[Int(random.next() % UInt64(choices.count))] }
    let cues = (10..<40).map { (second: Int) in
      Captions.Cue(
        times: Double(second)..<Double(second) + 0.5,
        text: (0..<5).map { _ in pick(["a", "<", "&", "-->", "門", "x\ny", "{", "NOTE"]) }.joined())
    }
    let blocks = cues.map { (cue: Captions.Cue) in
      let escaped = cue.text.replacing("&", with: "&amp;").replacing("<", with: "&lt;").replacing(
        ">", with: "&#x3e;")
      return pick(["", "name\n", "NOTE a\n\n"])
        + "00:\(Int(cue.times.lowerBound)).000 --> 00:00:\(Int(cue.times.lowerBound)).500\n<v A>" + escaped
    }
    let file = (["WEBVTT"] + blocks).joined(separator: "\n\n").replacing("\n", with: lineEnd)
    #expect(try read(file).cues == cues)
    for round in 0..<(Int(Host.variable("FUZZ_ROUNDS") ?? "") ?? 200) {
      var damaged = Array(file.dropFirst(round % 2 * 6))
      for _ in 0..<20 {
        damaged.insert(
          contentsOf: pick([
            "<", ">", "&#", "&#x", "99999999999", "-->", "\n", "\0", ":", "<ruby><rt>", "</ruby>", "{\\",
            "\u{301}",
          ]), at: Int(random.next() % UInt64(damaged.count)))
      }
      #expect(try read(String(damaged)).cues.allSatisfy { $0.times.upperBound.isFinite && !$0.text.isEmpty })
    }
  }

  @Test("cues that overlap show together, each for its own time")
  func overlaps() throws {
    let captions = try read("0:01 --> 0:09\nA\n\n0:02 --> 0:03\nB\n\n0:03 --> 0:04\nC")
    #expect([0.9, 1, 2.5, 3, 5, 9].map(captions.text) == ["", "A", "A\nB", "A\nC", "A", ""])
  }

  @Test("they are cut with --at, which may be written as a clock does")
  func timing() throws {
    for time in ["62.5", "1:02.5", "0:01:02.5"] {
      let frames = try box.frames(
        "a.json --captions a.srt --at \(time) --duration 0:02 --fps 2", width: 320, height: 180)
      #expect(frames.map { !plate(in: $0).rows.isEmpty } == [false, true, true, false])
    }
    #expect(try box.attempt("phaseloop render a.json --at 1:60 -o a.png").errors.contains("such as 1:20"))
  }

  @Test("a long one wraps clear of a phone's buttons, unless the scene says where")
  func placing() throws {
    try box.write("b.srt", "0:00 --> 0:09\n" + String(repeating: "many words ", count: 12))
    let tall = plate(in: try box.still("a.json --captions b.srt", width: 540, height: 960))
    #expect(tall.rows.count > 100)
    #expect(tall.rows.allSatisfy { (480..<720).contains($0) })
    #expect(tall.columns.allSatisfy { (70..<470).contains($0) })
    let placed = plate(
      in: try box.still("a.json --captions b.srt --set captions=[0,0,0.5,0.5]", width: 400, height: 400))
    #expect(placed.rows.last == 199)
    #expect(placed.columns.allSatisfy { $0 < 200 })
  }

  @Test("the window shows them in time with a sound file, and needs one")
  func window() throws {
    #expect(try box.attempt("phaseloop a.json --captions a.srt").errors.contains("--audio FILE"))
    try box.startDesktop()
    _ = try box.startSoundServer()
    try box.run("ffmpeg -v error -f lavfi -i anullsrc=d=200:r=8000 a.wav")
    // It comes and goes again and again, so that a slow screenshot cannot miss it.
    try box.write(
      "b.srt",
      (0..<50).map { "0:\($0 / 15):\($0 % 15 * 4 + 1) --> 0:\($0 / 15):\($0 % 15 * 4 + 3)\nHello\n\n" }
        .joined())
    let shown = try box.still("a.json --captions b.srt --at 2", width: 800, height: 450)
    _ = try box.openWindow("a.json --fullscreen --no-hud --audio a.wav --captions b.srt")
    try waitUntil("it shows") { try box.screenshot() == shown }
    try waitUntil("it goes") { try box.screenshot().meanLight == 255 }
  }

  @Test(
    "WebVTT, and the line of a bad byte, are the same with any line ends",
    arguments: ["\n", "\r\n", "\r", "\r\r\n"])
  func lineEnds(ending: String) throws {
    let text = ["WEBVTT", "", "00:01.000 --> 00:02.000", "Hello"].joined(separator: ending)
    #expect(try read(text).cues.map(\.times) == [1..<2])
    let path = try box.write("c.srt", bytes: Array(text.utf8) + [0xE9])
    #expect(refusal { try Captions(path: path) { _ in } }.contains("c.srt:4:"))
  }
}
