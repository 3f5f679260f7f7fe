import Foundation
import PhaseloopBase
import PhaseloopBuiltIn
import PhaseloopEngine
import Testing

/// The show of a song: how it fits, and how it is written down and edited.
struct ShowTests {
  /// Soft, hard, soft and hard again, at 128 bpm.
  private static let dance: Music = {
    var music = Music()
    for (style, bars) in [(Music.Style.breakdown, 8), (.drop, 24), (.breakdown, 8), (.drop, 10)] {
      music.play(style, bars: bars, bpm: 128)
    }
    return music
  }()

  private func box(with music: Music = dance) throws -> Sandbox {
    let box = try Sandbox()
    try music.write(to: "song.wav", in: box)
    return box
  }

  /// One every 2.5 s.
  private func frames(_ arguments: String, in box: Sandbox) throws -> [Picture] {
    try box.frames(arguments + " --fps 0.4", width: 64, height: 36)
  }

  @Test("gentle music gets calm scenes that show notes, long stays and no cuts")
  func gentle() throws {
    let box = try box(with: Band().withoutDrums.music)
    try box.run(
      "sox '|sox song.wav -p vol 0.1' song.wav song.wav '|sox song.wav -p vol 0.1' song.wav -b 16 long.wav repeat 1"
    )
    for seed in 1...3 {
      let shots = try WrittenShow("long.wav --seed \(seed)", in: box).shots
      #expect(shots.count >= 3 && zip(shots, shots.dropFirst()).allSatisfy { $1.time - $0.time >= 28 })
      #expect(shots.allSatisfy { $0.mood == "calm" && $0.shows.contains("notes") && $0.transition != "cut" })
    }
  }

  @Test("a drum break gets a scene that shows drums, and a passage with no drums one that shows notes")
  func parts() throws {
    var drums = Band()
    (drums.bass, drums.chords, drums.melody) = ([], [], [])
    let box = try box(with: Band().music)
    try drums.music.write(to: "drums.wav", in: box)
    try Band().withoutDrums.music.write(to: "notes.wav", in: box)
    try box.run("sox song.wav song.wav drums.wav song.wav notes.wav song.wav all.wav")
    for seed in 1...6 {
      let show = try WrittenShow("all.wav --seed \(seed)", in: box)
      #expect(
        try show.shot(at: 40).shows.contains("drums") && show.shot(at: 72).shows.contains("notes"),
        "\(show.text)")
    }
  }

  @Test("a song keeps to one family of colours and a handful of scenes, and hard music is never pale")
  func look() throws {
    let box = try box()
    try box.run("sox song.wav loud.wav repeat 2 overdrive 30 gain -6")
    var seen: Set<Int> = []
    for seed in 1...5 {
      let shots = try WrittenShow("loud.wav --seed \(seed)", in: box).shots
      let families = WrittenShow.families(of: shots)
      #expect(families.count == 1 && families.allSatisfy { !WrittenShow.families[$0].isLight })
      #expect(shots.count >= 14 && Set(shots.map(\.scene)).count <= 8, "\(shots.map(\.scene))")
      seen.formUnion(families)
    }
    #expect(seen.count > 1)
  }

  @Test(
    "a cover with good colours gives them to the show",
    arguments: [("0x20d040", 1), ("0xe02818", 0), ("0x2050f0", 2)])
  func cover(color: String, channel: Int) throws {
    let box = try box(with: Band().music)
    try box.run(
      "ffmpeg -v error -f lavfi -i color=black:64x64,drawbox=0:0:32:48:\(color):fill -frames:v 1 cover.png")
    for seed in 1...2 {
      #expect(try WrittenShow("song.wav song.wav --seed \(seed)", in: box).shots.count >= 2)
      let bytes = try box.still("demo --audio song.wav --at 4 --seed \(seed)").bytes
      let sums = (0..<3).map { (part: Int) in
        stride(from: part, to: bytes.count, by: 4).reduce(0) { $0 + Int(bytes[$1]) }
      }
      #expect(sums.max() == sums[channel], "\(sums)")
    }
  }

  @Test("the written show is the directed one, and an edit changes only its own shot")
  func written() throws {
    let box = try box()
    // A scene of the user's must not take the place of the built-in one of that name.
    let first = try WrittenShow("song.wav", in: box).shots[0].scene
    try box.write("data/phaseloop/scenes/\(first).json", #"{"layers": [{"shape": "siri"}]}"#)
    let show = try WrittenShow("song.wav", in: box)
    try box.write("elsewhere/show.json", show.text)
    let directed = try frames("demo --audio song.wav", in: box)
    #expect(try frames("elsewhere/show.json --audio song.wav", in: box) == directed)

    try box.write(
      "edited.json",
      show.text.replacing(show.shots[2].line, with: #"{"at": \#(show.shots[2].time), "play": "sine"},"#))
    let edited = try frames("edited.json --audio song.wav", in: box)
    let changed = directed.indices.filter { edited[$0] != directed[$0] }.map { 2.5 * Double($0) }
    #expect(
      changed.count >= 5
        && changed.allSatisfy((show.shots[2].time...show.shots[3].time + Self.drift).contains))

    try box.write("card.json", show.text.replacing(#""card": false"#, with: #""card": true"#))
    #expect(
      try box.frames("card.json --audio song.wav --duration 3 --fps 1")
        == box.frames("song.wav --duration 3 --fps 1"))
    #expect(
      try box.frames("song.wav --duration 3 --fps 1")
        != box.frames("demo --audio song.wav --duration 3 --fps 1"))
  }

  /// The seconds that a transition and its smoke may last.
  private static let drift: Seconds = 14

  @Test("what is left out is replaced, and the other shots keep their lines and their pixels")
  func without() throws {
    let box = try box()
    let shots = try WrittenShow("song.wav", in: box).shots
    for name in Set(shots.map(\.scene) + shots.map(\.palette)).subtracting(["0"]).sorted() {
      let others = try WrittenShow("song.wav --without ' \(name.uppercased()),'", in: box).shots
      #expect(others.map(\.time) == shots.map(\.time))
      #expect(zip(others, others.dropFirst()).allSatisfy { $0.scene != $1.scene })
      for (before, after) in zip(shots, others) {
        #expect(after.scene != name && after.palette != name)
        #expect((after == before) == (before.scene != name && before.palette != name))
        #expect(after.scene == before.scene || before.scene == name)
      }
    }
    let spans = zip(shots, shots.dropFirst().map(\.time) + [999]).filter { $0.0.scene == shots[2].scene }.map
    {
      $0.time...$1 + Self.drift
    }
    let whole = try frames("demo --audio song.wav", in: box)
    let less = try frames("demo --audio song.wav --without \(shots[2].scene)", in: box)
    let changed = whole.indices.filter { less[$0] != whole[$0] }.map { 2.5 * Double($0) }
    #expect(
      changed.count >= 5 && changed.allSatisfy { (time: Double) in spans.contains { $0.contains(time) } })
  }

  @Test("a mood and a ground are kept to, and a palette changes no scene")
  func wishes() throws {
    let box = try box()
    let calm = try WrittenShow("song.wav --mood calm", in: box).shots
    #expect(calm.allSatisfy { $0.mood == "calm" && $0.transition != "cut" })
    #expect(try WrittenShow("song.wav --mood wild", in: box).shots.allSatisfy { $0.mood != "calm" })
    for (ground, mood) in [("light", "wild"), ("light", "calm"), ("dark", "calm")] {
      for picture in try box.frames(
        "demo --audio song.wav --fps 0.1 --ground \(ground) --mood \(mood) --set trails=0")
      {
        let level =
          picture.bytes.enumerated().reduce(0) { $0 + ($1.offset % 4 == 3 ? 0 : Int($1.element)) }
          / (160 * 90 * 3)
        #expect((level > 120) == (ground == "light"), "\(ground), \(mood): \(level)")
      }
    }
    let plain = try WrittenShow("song.wav", in: box).shots
    try box.run("ffmpeg -v error -f lavfi -i testsrc -frames:v 1 photo.png")
    for (palette, written) in [("paper", "paper"), ("3", "3"), ("photo.png", box.path("photo.png"))] {
      let dressed = try WrittenShow("song.wav --set palette=\(palette)", in: box).shots
      #expect(dressed.map(\.scene) == plain.map(\.scene) && dressed.allSatisfy { $0.palette == written })
    }
  }

  @Test(
    "a wish that cannot be met is refused, with its cause",
    arguments: [
      ("direct song.wav --without frie", #"no scene or palette is named "frie"; did you mean "fire"?"#),
      ("direct song.wav --mood sad", #"--mood: "sad" is not calm or wild"#),
      ("direct siri", "is not music"), ("direct calm --audio song.wav", "has no director"),
      ("render siri --ground dark -o a.png", "--ground is for a director"),
      ("direct one.json --audio song.wav --without siri", "--without: this leaves no scene"),
      ("render song.wav --sheet -o a.mp4", "--sheet: a.mp4 must be one .png"),
    ])
  func refusals(arguments: String, words: String) throws {
    let box = try Sandbox()
    try box.run("sox -n song.wav synth 1 sine 200")
    try box.write("one.json", #"{"director": true, "playlist": [{"play": "siri"}]}"#)
    let outcome = try box.attempt("phaseloop \(arguments)")
    #expect(
      outcome.status == 2 && outcome.errors.contains(words) && outcome.output.isEmpty, "\(outcome.errors)")
  }

  @Test("a scene wears only the palettes that it says suit it, and a timed entry keeps its time")
  func ownPlaylist() throws {
    let box = try box()
    try box.write("a.json", #"{"palettes": ["sage", "sand"], "layers": [{"shape": "siri"}]}"#)
    try box.write("b.json", #"{"palettes": [], "layers": [{"shape": "tapered"}]}"#)
    try box.write(
      "set.json",
      #"{"director": true, "playlist": [{"play": "a.json"}, {"play": "b.json"}, {"play": "sine", "at": 20, "seconds": 5, "set": {"palette": 2}}]}"#
    )
    for seed in 1...4 {
      let shots = try WrittenShow("set.json --audio song.wav --seed \(seed)", in: box).shots
      #expect(
        shots.filter { $0.scene == box.path("a.json") }.allSatisfy {
          ["sage", "sand", "0"].contains($0.palette)
        })
      #expect(shots.filter { $0.scene == box.path("b.json") }.allSatisfy { $0.palette == "0" })
      #expect(shots.filter { $0.scene == "sine" }.map(\.time) == [20] && shots.contains { $0.time == 25 })
    }
  }

  @Test("each of the director's palettes is in the manual, under a name that means nothing else")
  func names() throws {
    #expect(WrittenShow.families.flatMap(\.names) == Wardrobe.names)
    let numbered = NumberedPalette.all.map(\.name)
    for name in Wardrobe.names {
      #expect((try? Color(parsing: name)) == nil && !(BuiltIn.sceneNames + numbered).contains(name))
      let dressed = try scene(#"{"palette": "\#(name)", "layers": [{"shape": "siri"}]}"#)
      #expect(try Field(dressed.json, source: "")["palette"]?.string() == name)
    }
  }

  @Test(
    "between a dark ground and a light one, the picture is never flat grey",
    arguments: ["dissolve", "zoom", "morph"])
  func dawn(transition: String) throws {
    let box = try Sandbox()
    let entries = ["frost", "sumi", "steel"].enumerated().map {
      #"{"play": "\#($0 == 1 ? "siri" : "sine")", "seconds": 2, "set": {"palette": "\#($1)", "alpha": 0}}"#
    }
    try box.write(
      "set.json", #"{"transition": "\#(transition)", "playlist": [\#(entries.joined(separator: ","))]}"#)
    let pictures = try box.frames("set.json --fps 10")
    let halfway = pictures.filter { (70...180).contains($0[80, 45][1]) }
    #expect(halfway.count >= 4 && pictures[40][80, 45][1] > 230)
    #expect(halfway.allSatisfy { $0[80, 88][1] - $0[80, 1][1] > 50 && $0[80, 45][2] - $0[80, 45][0] > 25 })
  }

  @Test("a sheet has a frame of each shot, in order, over its name", arguments: [false, true])
  func sheet(isTimed: Bool) throws {
    let box = try Sandbox()
    let colors = ["red", "lime", "blue", "yellow", "white"]
    let entries = colors.enumerated().map {
      #"{"play": "sine", \#(isTimed ? "\"at\": \(9 * $0)" : "\"bars\": \($0 + 2)"), "set": {"background": "\#($1)"}}"#
    }
    try box.write("set.json", #"{"playlist": [\#(entries.joined(separator: ","))]}"#)
    try box.run("phaseloop render set.json --sheet -o sheet.png")
    let sheet = try box.decode("sheet.png", width: 3 * 488 + 8, height: 2 * 308 + 8)[0]
    let expected = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0], [255, 255, 255]]
    for (index, color) in expected.enumerated() {
      let (left, top) = (8 + index % 3 * 488, 8 + index / 3 * 308)
      #expect(Array(sheet[left + 20, top + 10].prefix(3)) == color)
      #expect((0..<100).count { sheet[left + $0, top + 286][0] > 150 } > 8)
    }
    #expect(sheet[1200, 400][0] < 60)
  }

  @Test("the window plays the plan once the song is known, and takes up the next song's at once")
  func window() throws {
    let (song, next) = (Self.dance.song, Band().withoutDrums.music.song)
    let rig = try Rig("demo")
    var changes: [(time: Seconds, mood: Timeline.Entry.Mood?)] = []
    for tick in 0..<Tick.count(in: 40) {
      let (time, count) = (Tick.seconds(in: tick), rig.player.mixer.changeCount)
      let place =
        time < 35 ? SongPlace(time: time, in: time < 2 ? nil : song) : SongPlace(time: time - 35, in: next)
      rig.session.tick(hearing: [Audio.silentBlock], at: place)
      if tick == Tick.count(in: 35) { rig.session.player.beginSong() }
      if rig.player.mixer.changeCount != count { changes.append((time, rig.player.show.history.entry.mood)) }
    }
    #expect(changes.map { ($0.time * 10).rounded() } == [20, 150, 300, 350])
    #expect(changes.map(\.mood) == [.calm, .wild, .wild, .calm])
  }
}
