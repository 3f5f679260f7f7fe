import PhaseloopArtwork
import PhaseloopBase
import PhaseloopEngine
import PhaseloopLive
import PhaseloopStorage
import Testing

struct LyricsTests {
  private let box: Sandbox

  init() throws { box = try Sandbox() }

  @Test(
    "lyrics are the same however they were saved",
    arguments: [
      "[ti:]\n[offset:]\n[00:01.00]We <00:02.00>walk <00:03.00>home\n[00:05.00]Next",
      "{\"t\":0,\"c\":[{\"tx\":\"Ann\"}]}\r[00:01.00]We [00:02.00]walk [00:03.00]home[00:04.00]\r[00:05.00]Next",
      "Words by Ann\r\n [ OFFSET : 1000 ] \r\n[ 0:02 ] <0:02> We  <0:03> walk\t<0:04> home \r\n\u{FEFF}[00:06,000]Next",
      "[00:05:00]Next\n[00:01.000][00:01.000]We [00:02.000]walk [00:03.000]home",
    ])
  func dialects(text: String) throws {
    let units: [UInt8] = text.utf16.flatMap { (unit: UInt16) -> [UInt8] in
      [UInt8(unit >> 8), UInt8(unit & 255)]
    }
    let encodings: [[UInt8]] = [Array(text.utf8), [0xFE, 0xFF] + units]
    for bytes in encodings {
      let captions = try Captions(path: box.write("a.lrc", bytes: bytes)) { Issue.record("\($0)") }
      #expect([0.9, 1, 4.9, 5].map(captions.text) == ["", "We walk home", "We walk home", "Next"])
      #expect([1.5, 2, 3.5].map(captions.unsung) == [2..<10, 6..<10, 0..<0])
    }
  }

  @Test(
    "each word lights up as it is sung, from the side where its script begins",
    arguments: ["mmm mmm", "םםם םםם"], ["", "--overlay lyrics"])
  func karaoke(words: String, overlay: String) throws {
    try box.write("a.lrc", "[00:00]" + words.replacing(" ", with: " <00:01>"))
    try box.write("a.json", #"{"background": "black", "layers": [{"shape": "siri", "alpha": 0}]}"#)
    let sides = try ["0.5", "1.5"].map { (time: String) in
      let picture = try box.still("a.json --captions a.lrc \(overlay) --at \(time)", width: 640, height: 360)
      return [0..<315, 325..<640].map { (columns: Range<Int>) in
        columns.contains { (x: Int) in (0..<360).contains { picture.green(x, $0) > 0.7 } }
      }
    }
    #expect(sides == [[words.first == "m", words.first != "m"], [true, true]])
  }

  @Test("the words that are still to come are found on every line that a verse is broken into")
  func lines() {
    let paragraph = Artwork().paragraph("one two six ten", font: "", mostLines: 2)
    #expect([0, 1].map { paragraph.share(of: 3..<12, inLine: $0) } == [3..<6, 0..<6])
  }

  @Test("each song of a folder brings its own lyrics, but only to a scene that has a place for them")
  func album() throws {
    try box.run(
      "mkdir a; ffmpeg -v error -f lavfi -i sine=d=2 a/1.flac -metadata 'LYRICS=[00:01.00]Two' a/2.flac; echo '[00:00.00]One' > a/1.LRC"
    )
    try box.write("a.json", #"{"layers": [{"shape": "text", "template": "{caption}", "size": 200}]}"#)
    let frames = try box.frames("a.json --audio a --fps 1")
    let expected = try ["One", "One", "", "Two"].map {
      try box.still("a.json --set template= --set text=\($0)")
    }
    #expect(frames == expected)
    #expect(try box.still("a.json --set template= --audio a/1.flac") == expected[2])
  }

  @Test("lyrics with no times are told so in their own format's terms")
  func untimed() throws {
    try box.write("a.lrc", "We walk home")
    #expect(Companions(of: box.path("a.mp3")).lyrics.warnings.map { $0.contains("[01:02.50]") } == [true])
  }

  @Test("lyrics in an old encoding cost a warning that names the cause")
  func oldEncoding() throws {
    try box.write("a.lrc", bytes: Array("[00:01.00]Caf".utf8) + [0xE9])
    let lyrics = Companions(of: box.path("a.mp3")).lyrics
    #expect(lyrics.captions == nil && lyrics.warnings.map { $0.contains("a.lrc:1: is not UTF-8") } == [true])
  }

  @Test("the home screen turns the lyrics on, and that is remembered")
  func switching() throws {
    let rig = try Rig("siri")
    rig.session.player.noteMusic(hasSeveralSongs: false)
    for button in ["guide", "dpright", "a", "dpdown", "a"] {
      rig.press(button)
      rig.run(0.05)
    }
    #expect(rig.player.interface.taste.showsLyrics)
    #expect(try Taste(reading: SettingsFile(path: rig.box.path("settings.json")).read()).showsLyrics)
  }
}
