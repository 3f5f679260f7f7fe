import Foundation
import PhaseloopBase
import PhaseloopEngine
import PhaseloopLive
import PhaseloopPosix
import PhaseloopStorage
import Testing

/// What a pad reaches from the home screen: music, moods, likes and loops.
struct SofaTests {
  private func press(_ buttons: String..., on rig: Rig) {
    for button in buttons {
      rig.press(button)
      rig.run(0.05)
    }
  }

  private func taste(of rig: Rig) throws -> Taste {
    try Taste(reading: SettingsFile(path: rig.box.path("settings.json")).read())
  }

  /// The entries that come on in some time.
  private func watch(_ rig: Rig, for seconds: Seconds) -> [Timeline.Entry] {
    (0..<Int(seconds)).compactMap { _ in
      let count = rig.player.mixer.changeCount
      rig.run(1)
      return rig.player.mixer.changeCount > count ? rig.player.show.history.entry : nil
    }
  }

  @Test("a tile that is chosen twice while the disk is slow opens once", arguments: [1, 4])
  func slowShelf(steps: Int) throws {
    let rig = try Rig("siri")
    rig.press("back", for: 1.2)
    for _ in 0..<steps { press("dpright", on: rig) }
    for isDown in [true, false, true, false] {
      rig.send(.padButton(0, "a", isDown: isDown))
      rig.tick(isLate: true)
    }
    rig.run(0.1)
    press("b", on: rig)
    #expect(rig.player.interface.hasPageOpen)
    press("b", on: rig)
    #expect(!rig.player.interface.hasPageOpen)
  }

  /// Runs the window with a virtual pad. A step is a button, or one to hold, or seconds to wait.
  @discardableResult private func play(_ arguments: String, steps: [String], in box: Sandbox) throws
    -> Outcome
  {
    var (time, script) = (0.5, ["0.1 plug"])
    for step in steps {
      let length = Double(step) ?? (step.hasPrefix("hold ") ? 1.2 : 0.05)
      if Double(step) == nil, let button = step.split(separator: " ").last {
        script += ["\(time) \(button) 1", "\(time + length) \(button) 0"]
      }
      time += length + 0.1
    }
    return try box.run(
      "SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=dummy \(try box.steadily(pad: script.joined(separator: "; "))) phaseloop \(arguments) --size 160x90 --quit-after \(time + 1)"
    )
  }

  @Test("a calm mood on a dark ground is played at once, and remembered")
  func mood() throws {
    let rig = try Rig("demo")
    press("guide", "dpdown", "a", "dpleft", "dpdown", "a", "b", "b", on: rig)
    let shown = watch(rig, for: 150)
    #expect(shown.count > 2 && shown.allSatisfy { $0.mood != .wild })
    let kept = try taste(of: rig).wishes
    #expect(kept.mood == .calm && kept.ground == .dark && kept.pace == .usual)
  }

  @Test("the pace sets how often the scene changes")
  func pace() throws {
    let counts = try [["dpleft"], [], ["dpright"]].map { (turns: [String]) in
      let rig = try Rig("demo")
      for button in ["guide", "dpdown", "a", "dpdown", "dpdown"] + turns + ["b", "b"] {
        press(button, on: rig)
      }
      return watch(rig, for: 200).count
    }
    #expect(2 * counts[0] < counts[1] && 3 * counts[1] < 2 * counts[2], "\(counts)")
  }

  @Test("a dropped scene goes at once and stays away, until Settings brings it back")
  func dropping() throws {
    let rig = try Rig("demo")
    let name = rig.player.show.history.name
    press("guide", "y", on: rig)
    #expect(try taste(of: rig).dropped == [name])
    for _ in 0..<120 {
      #expect(rig.player.show.history.name != name)
      press("rightshoulder", on: rig)
    }
    press("guide", "dpleft", "a", "dpup", "dpup", "dpup", "a", "a", on: rig)
    #expect(try taste(of: rig).dropped.isEmpty)
  }

  @Test("what the window remembers does not change an export")
  func exports() throws {
    let box = try Sandbox()
    let before = try box.frames("demo --duration 40 --fps 1")
    let names = try Library().openDemo().entries.dropLast().map { "\"\($0.name)\"" }.joined(separator: ", ")
    try box.write(
      "config/phaseloop/settings.json",
      #"{"version": 1, "demo": {"mood": "calm", "ground": "dark", "pace": "often", "dropped": [\#(names)]}}"#)
    try play("siri", steps: ["guide", "x"], in: box)
    #expect(box.files(in: "data/phaseloop/looks").count == 1)
    #expect(try box.frames("demo --duration 40 --fps 1") == before)
  }

  @Test("20,000 songs are albums by their folders, and all of them can be shuffled")
  func manySongs() throws {
    let box = try Sandbox()
    try box.run(
      "mkdir -p music/{1..100}/{1..10}; for album in music/*/*; do for n in {1..20}; do : > $album/$n.flac; done; done"
    )
    var options = LiveOptions()
    options.musicFolder = box.path("music")
    let rig = try Rig("siri", in: box, options: options)
    press("guide", "dpright", "a", "a", "dpright", "a", "guide", "dpright", "a", "dpdown", "a", on: rig)
    let lists = rig.requests.compactMap { if case .sound(.play(let paths)) = $0 { paths } else { nil } }
    try #require(lists.count == 2)
    #expect(try SongList(lists[0]).paths == (1...20).map { box.path("music/1/2/\($0).flac") })
    let album = try SongList(lists[0]).paths
    #expect(Set(lists[1]).count == 20_000 && !lists[1].contains(album))
  }

  @Test(
    "a liked look is a PNG that opens anywhere as its scene, with no path, and is only a picture as an overlay"
  )
  func look() throws {
    let box = try Sandbox()
    try box.run("ffmpeg -v error -f lavfi -i testsrc=s=64x64 -frames:v 1 photo.png")
    try box.write("mine.json", #"{"palette": "photo.png", "layers": [{"shape": "siri", "lineWidth": 9}]}"#)
    try play("mine.json --set amplitude=0.9", steps: ["guide", "x"], in: box)
    let expected = try box.still("mine.json --set amplitude=0.9 --at 1")
    try box.run("mv data/phaseloop/looks/*.png sent.png; rm -r mine.json photo.png data")
    #expect(try box.still("sent.png --at 1").largestDifference(from: expected) <= 1)
    #expect(!(try box.text("sent.png")).contains("photo"))

    try box.run("ffmpeg -v error -i sent.png plain.png; phaseloop render sent.png -o export.png")
    #expect(try box.still("ring --overlay sent.png") == box.still("ring --overlay plain.png"))
    for name in ["plain.png", "export.png"] {
      let outcome = try box.attempt("phaseloop render \(name) -o a.png")
      #expect(outcome.status != 0 && outcome.errors.contains("\(name): is a picture with no scene"))
    }
  }

  @Test("a scene that needs a picture is liked as a scene file")
  func needsPicture() throws {
    let box = try Sandbox()
    try box.run("ffmpeg -v error -f lavfi -i testsrc=s=64x64 -frames:v 1 photo.png")
    try box.write("mine.json", #"{"layers": [{"shape": "image", "file": "photo.png"}]}"#)
    try play("mine.json", steps: ["guide", "x"], in: box)
    #expect(box.files(in: "data/phaseloop/looks").isEmpty)
    #expect(try box.still("data/phaseloop/scenes/*.json") == box.still("mine.json"))
  }

  @Test(
    "with a pad alone and a fresh home: an album is played, a scene dropped, a look liked, and a loop kept and played again"
  )
  func evening() throws {
    let box = try Sandbox()
    try box.run(
      "mkdir -p ~/Music/Album; ffmpeg -v error -f lavfi -i sine=d=600 -ar 8000 ~/Music/Album/1.flac"
    )
    let outcome = try play(
      "--demo --audio none --record a.take",
      steps: ["hold back", "dpright", "a", "4", "a", "a", "3"] + ["hold back", "y", "1"] + [
        "hold back", "x", "3",
      ]
        + ["hold start", "4"] + ["hold back", "dpdown", "dpright", "a", "5", "a", "4"], in: box)
    let soundtrack = try TakeSoundtrack(try Library().open(box.path("a.take")), from: 16 * Audio.rate)
    let heard = try soundtrack.read(Audio.rate)
    #expect(heard.contains { $0.x > 2000 }, "\(outcome.errors)")
    let settings = SettingsFile(path: box.path("config/phaseloop/settings.json"))
    #expect(try Taste(reading: settings.read()).dropped.count == 1)
    let look = try #require(box.files(in: "data/phaseloop/looks").first)
    #expect(
      Favourites(in: UserFolder(root: box.path("data/phaseloop"))).read().names.map(Path.name(of:)) == [look])

    // The recording of the evening has a change to the very moment that the loop begins with.
    let loop = try box.run("head -1 data/phaseloop/takes/*.take").output
    let start = try #require(loop.firstMatch(of: /"clock":\d+,"phases":[^"]+/)).output
    #expect(
      try box.text("a.take").split(separator: "\n").contains {
        $0.contains("\"change\"") && $0.contains(start)
      })
  }

  @Test("a scene that the settings drop twice is dropped once")
  func droppedTwice() throws {
    let rig = try Rig("siri")
    try rig.box.write("settings.json", #"{"demo": {"dropped": ["ring", "silk", "ring"]}}"#)
    #expect(try taste(of: rig).dropped == ["ring", "silk"])
  }

  @Test("a kept loop's overlay has what --set gave it")
  func keptOverlay() throws {
    let box = try Sandbox()
    let layer =
      #""name": "dot", "shape": "formula", "r": 0.5, "range": [0, 7], "fill": "inside", "fillAlpha": 1"#
    try box.write("a.json", #"{"layers": [{\#(layer), "color": "red"}]}"#)
    try play("siri --overlay a.json --set dot.color=blue --set glow=0", steps: ["2", "hold start"], in: box)
    let video = try #require(box.files(in: "data/phaseloop/loops").first)
    let middle = try box.decode("data/phaseloop/loops/" + video, width: 160, height: 90)[0][80, 45]
    #expect(middle.prefix(3).map { $0 / 128 } == [0, 0, 1])
  }

  @Test("the take that is being recorded cannot be deleted by another name, and quitting says where it is")
  func recordedTake() throws {
    let box = try Sandbox()
    try box.run("mkdir -p data/phaseloop/takes")
    let outcome = try play(
      "siri --record data/phaseloop/takes/a.take",
      steps: ["hold back", "dpdown", "dpright", "a", "0.5", "start", "a"], in: box)
    #expect(
      outcome.errors.contains("still being recorded")
        && outcome.errors.contains("saved data/phaseloop/takes/a.take"))
    #expect(box.files(in: "data/phaseloop/takes") == ["a.take"])
  }
}
