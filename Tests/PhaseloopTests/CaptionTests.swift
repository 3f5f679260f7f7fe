import PhaseloopEngine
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

  private func read(_ text: String) throws -> Captions { try Captions(path: try box.write("b.srt", text)) }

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
      "1\r0:00:01.0-->0:00:02.5 X1:40\r{\\an8}<font color=\"red\">Tom & Jo</font><br><3\r2\r0:01:03 --> 0:01:04\r42\r",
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
      ("1\n0:01 --> 0:02\nA\n\n2\n00:00:03,000 --> 00:0x:04,000\nB", ":6: expected"),
      ("1\n0:01 --> 0:02\nA\n\n2\nB", ":6: expected"),
      ("1\n0:03 --> 0:02\nA", ":2: this caption ends before"),
      ("WEBVTT\n\n00:61.000 --> 01:02.000\nA", ":3: expected"),
      ("WEBVTT\n\n0:01 --> 0:02\nA\n\nB", ":6: expected"),
    ])
  func refusals(text: String, words: String) {
    #expect(refusal { try read(text) }.contains("b.srt" + words), "\(refusal { try read(text) })")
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
}
