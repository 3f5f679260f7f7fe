import PhaseloopBase
import PhaseloopEngine
import PhaseloopStorage
import Testing

struct DirectorTests {
  private struct Change {
    let time: Seconds
    let entry: Timeline.Entry
    /// Nil for a cut.
    let transition: Transition?
  }

  /// With no pictures. A scene that costs nothing keeps the beat.
  private func changes(of timeline: Timeline, seconds: Seconds, song: SongMap? = nil) throws -> [Change] {
    var player = Programme(timeline, repeats: true)
    var clock = Stage(try scene(#"{"layers": [{"shape": "siri"}]}"#))
    var changes = [Change(time: 0, entry: try #require(player.entry), transition: nil)]
    for tick in 1..<Tick.count(in: seconds) {
      let time = Tick.seconds(in: tick)
      var commands: [Command] = []
      try player.tick(after: clock, at: song.map { SongPlace(time: time, in: $0) }, into: &commands)
      for case .change(_, let fade, let transition) in commands {
        changes.append(
          Change(time: time, entry: try #require(player.entry), transition: fade == 0 ? nil : transition))
      }
      if let song { clock.beatClock.target = song.beat(at: time - Tick.duration) }
      clock.tick()
    }
    return changes
  }

  @Test(
    "a dial drifts, unless the scene takes it in steps",
    arguments: [
      ("n6", true), ("floor(n6*u)", true), ("fract(n6*t)", true), ("if(i, n6, 1)", true),
      ("round( n6 )", false),
      ("floor(n6)", false), ("CEIL(2*whole)", false), ("n6 - n6 % 1", false), ("n6 > 6", false),
      ("random(n6)", false),
    ])
  func drift(use: String, drifts: Bool) throws {
    let box = try Sandbox()
    try box.write(
      "a.json",
      #"{"dials": {"n6": {"value": 6, "range": [1, 15]}}, "let": {"whole": "n6"}, "layers": [{"shape": "formula", "r": "cos((\#(use))*u)"}]}"#
    )
    var show = Show(
      try Library().open(try box.write("set.json", #"{"director": true, "playlist": [{"play": "a.json"}]}"#)))
    let dial = ParameterID(layer: nil, key: "n6")
    let first = show.mixer.stage.baseValue(of: dial)
    for _ in 0..<Tick.rate { try show.tick(hearing: nil) }
    #expect((show.mixer.stage.baseValue(of: dial) != first) == drifts && show.mixer.stage.offsets.isEmpty)
  }

  private func playlist(_ text: String) throws -> Timeline {
    let box = try Sandbox()
    return try Library().open(try box.write("set.json", text))
  }

  @Test(
    "it changes with the sections, cuts on the drops, brings a chorus back, and starts nothing at the end",
    arguments: 1...4)
  func followsTheSong(seed: Int) throws {
    var music = Music()
    music.play(.breakdown, bars: 8, bpm: 128)
    let first = music.play(.drop, bars: 24, bpm: 128)
    let rest = music.play(.breakdown, bars: 8, bpm: 128)
    let second = music.play(.drop, bars: 10, bpm: 128)
    var demo = try Library().openDemo()
    demo.seed = seed
    // What the demo opens with gives way as soon as the song is known.
    let changes = Array(try changes(of: demo, seconds: music.length, song: music.song).dropFirst())
    let expected = [
      0, first.lowerBound, first.lowerBound + 15, first.lowerBound + 30, rest.lowerBound, second.lowerBound,
    ]
    try #require(changes.count == expected.count, "\(changes.map(\.time))")
    #expect(zip(changes, expected).allSatisfy { abs($0.time - $1) < 0.04 })
    #expect(changes.map { $0.transition == nil } == [false, true, false, false, false, true])
    #expect(changes[1].entry.mood == .wild && changes[4].entry.mood == .calm)
    #expect(changes[5].entry.name == changes[1].entry.name)
    #expect(changes[5].entry.scene.json.compact != changes[1].entry.scene.json.compact)
  }

  @Test("an hour with no sound shows every scene, no look twice, and is the same for the same seed only")
  func anHour() throws {
    var demo = try Library().openDemo()
    func looks(_ seconds: Seconds) throws -> [String] {
      try changes(of: demo, seconds: seconds).map {
        $0.entry.name + " " + (Field($0.entry.scene.json, source: "")["palette"]?.json.compact ?? "")
      }
    }
    let hour = try looks(3600)
    #expect(hour.count == 225 && Set(hour).count == 225)
    #expect(Set(hour.map { $0.prefix { $0 != " " } }).count == demo.entries.count)
    #expect(try looks(100) == Array(hour.prefix(7)))
    demo.seed = 2
    #expect(try looks(100) != Array(hour.prefix(7)))
  }

  @Test("what the user sets stays set, and the favourites join in")
  func usersChoices() throws {
    let box = try Sandbox()
    var library = Library(overrides: [
      try Override("palette=paper") { $0 }, try Override("height=0.5") { $0 },
    ])
    library.favourites = [try box.write("mine.json", #"{"layers": [{"shape": "siri"}]}"#)]
    let entries = try changes(of: try library.openDemo(), seconds: 900).map(\.entry)
    let fields = entries.map { Field($0.scene.json, source: "") }
    #expect(
      try fields.allSatisfy {
        try $0["palette"]?.string() == "paper" && $0["dials"]?["height"]?["value"]?.plainNumber ?? 0.5 == 0.5
      })
    #expect(entries.contains { $0.name.hasSuffix("mine.json") })
  }

  @Test("an export is the same each time, and another song or seed gives another")
  func seeds() throws {
    let box = try Sandbox()
    try box.run("for n in 3 4; do ffmpeg -v error -f lavfi -i anoisesrc=d=1:seed=$n $n.wav; done")
    let pictures = try ["--audio 3.wav", "--audio 3.wav", "--audio 4.wav", "--audio 3.wav --seed 7"].map {
      try box.still("demo \($0)")
    }
    #expect(pictures[1] == pictures[0] && pictures[2] != pictures[0] && pictures[3] != pictures[0])
  }

  @Test("an entry with a time starts then, with its own transition, and the last one stays")
  func times() throws {
    let set = try playlist(
      #"{"transition": "zoom", "playlist": [{"play": "siri"}, {"play": "sine", "at": "0:39.6", "transition": "cut", "seconds": 2}, {"play": "silk"}, {"play": "ring", "at": 45}]}"#
    )
    let changes = try changes(of: set, seconds: 100)
    #expect(changes.map { Tick.count(in: $0.time) } == [0, 4752, 4992, 5400])
    #expect(changes.map(\.transition) == [nil, nil, .zoom, .zoom] && set.length == 65)
    for entry in [#""at": "soon""#, #""at": -1"#, #""transition": "wipe""#] {
      #expect(
        refusal { try playlist(#"{"playlist": [{"play": "siri", \#(entry)}]}"#) }.contains("set.json:1"))
    }
  }

  /// A red line high up gives way to a blue one low down, from 1 s to 3 s.
  private func line(_ transition: String, at time: Seconds) throws -> Picture {
    let box = try Sandbox()
    try box.write(
      "a.json",
      #"{"name": "a", "layers": [{"shape": "formula", "y": "0.2", "lineWidth": 40, "color": "red"}]}"#)
    try box.write(
      "b.json",
      #"{"name": "b", "layers": [{"shape": "formula", "y": "-0.6", "lineWidth": 40, "color": "blue"}]}"#)
    try box.write(
      "set.json",
      #"{"transition": "\#(transition)", "playlist": [{"play": "./a.json", "seconds": 1}, {"play": "./b.json"}]}"#
    )
    return try box.still("set.json --at \(time)")
  }

  @Test("a morph moves one line to the other, a zoom moves the old one outward, and a cut is at once")
  func transitions() throws {
    func rows(_ picture: Picture) -> [Int] {
      (0..<90).filter { picture[80, $0][0] + picture[80, $0][2] > 60 }
    }
    let path = try [1.0, 1.7, 1.9, 2.2, 3].map { rows(try line("morph", at: $0)) }
    #expect(
      path.allSatisfy { (3...5).contains($0.count) }
        && zip(path, path.dropFirst()).allSatisfy { $0[0] < $1[0] })
    #expect(try rows(line("zoom", at: 2))[0] < path[0][0] - 5)
    #expect(try line("cut", at: 1.02) == line("morph", at: 3.1))
  }

  @Test("a filled ground does not hide the next scene", arguments: ["canyon", "ocean", "tide", "hills"])
  func slab(name: String) throws {
    let box = try Sandbox()
    try box.write(
      "green.json", #"{"layers": [{"shape": "formula", "y": "0", "lineWidth": 4000, "color": "lime"}]}"#)
    try box.write(
      "set.json", #"{"fade": 1, "playlist": [{"play": "\#(name)", "seconds": 1}, {"play": "./green.json"}]}"#)
    let picture = try box.still("set.json --at 1.7")
    #expect((0..<160).allSatisfy { picture.green($0, 80) > 0.75 })
  }

  @Test("a take of the demo replays its colours, its drift and a transition that is under way")
  func take() throws {
    let rig = try Rig("demo", bpm: 480)
    rig.run(4.5)
    try rig.record()
    rig.run(4.2)
    #expect(!rig.player.mixer.outgoing.isEmpty)
    #expect(drawList(try endOf(try rig.take())).resembles(drawList(rig.player.mixer)))
  }
}
