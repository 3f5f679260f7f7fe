import Foundation
import PhaseloopBase
import PhaseloopEngine
import PhaseloopExport
import PhaseloopLive
import PhaseloopPosix
import PhaseloopStorage
import Testing

/// Bursts of every event, several to a tick. PLAY_EVENTS and FUZZ_SEED make a longer or another run.
struct RandomPlayTests {
  private static let eventCount: Int = Int(ProcessInfo.processInfo.environment["PLAY_EVENTS"] ?? "") ?? 12_000
  private static let seed: Int = Int(ProcessInfo.processInfo.environment["FUZZ_SEED"] ?? "") ?? 1
  private static let eventsPerRun: Int = 400

  @Test(
    "nothing traps, a take renders and replays to the live end state, and a saved scene opens and is the right one"
  )
  func randomPlay() throws { try play(runs: 0..<4) }

  @Test("the same holds in many more runs")
  func randomPlayAtLength() throws { try play(runs: 4..<max(8, Self.eventCount / Self.eventsPerRun)) }

  private func play(runs: Range<Int>) throws {
    var savedInPlace = 0
    for run in runs {
      var hands = try RandomHands(seed: SeededRandom(run, Self.seed))
      let rig = hands.rig
      try rig.record()
      while hands.eventCount < Self.eventsPerRun { try hands.burst() }
      rig.session.waitForFiles()
      try rig.session.recorder.stop()

      // R may have ended the first take and begun others. Each is compared with the moment that it ended.
      for (path, ending) in hands.endings.merging(
        hands.openTake.map { [$0: rig.player.mixer] } ?? [:], uniquingKeysWith: { $1 })
      {
        let replayed = try endOf(try Library().open(path))
        #expect(replayed.stage.phases == ending.stage.phases, "run \(run)")
        #expect(
          replayed.stage.dialledScene().json.compact == ending.stage.dialledScene().json.compact, "run \(run)"
        )
        #expect(drawList(replayed).resembles(drawList(ending)), "run \(run)")
      }
      for path in Set(hands.endings.keys).union(rig.session.library.takes).union(
        hands.openTake.map { [$0] } ?? [])
      {
        try render(path)
      }

      let before = try rig.box.text("mine.json")
      if (try? rig.save(to: "mine.json") as Any) == nil {
        #expect(try rig.box.text("mine.json") == before, "run \(run)")
      } else {
        let saved = try Library().open(rig.box.path("mine.json")).entries[0].scene
        #expect(saved.name == "mine", "run \(run)")
        #expect(saved.json.compact == rig.stage.dialledScene().json.compact, "run \(run)")
        savedInPlace += 1
      }
      for path in rig.session.library.userFolder.files(on: .scenes) {
        let name = try Library().open(path).entries[0].scene.name ?? ""
        #expect(Path.name(of: path).hasPrefix(name.lowercased().prefix(while: \.isLetter)), "run \(run)")
      }
    }
    #expect(savedInPlace > 0 || runs.count < 10)
  }

  /// Its first and last frames, as it is and as a loop.
  private func render(_ path: String) throws {
    var job = RenderJob(PlaybackInput(try Library().open(path)), size: PixelSize(width: 32, height: 18))
    job.frameCount = max(1, Int(60 * (job.input.timeline.length ?? 0)))
    for isLoop in [false, true] {
      job.isLoop = isLoop
      #expect(refusal { try pictures(job, [0, job.frameCount]) } == "")
    }
  }

  @Test("in a kiosk, nothing is written, the window is only asked to rumble, and the show goes on")
  func kiosk() throws {
    var options = LiveOptions()
    options.hasGuests = true
    for run in 0..<Self.eventCount / Self.eventsPerRun {
      var hands = try RandomHands(seed: SeededRandom(run, -Self.seed), options: options)
      let files = hands.rig.box.files()
      while hands.eventCount < Self.eventsPerRun { try hands.burst() }
      #expect(hands.rig.box.files() == files, "run \(run)")
      for request in hands.rig.requests {
        switch request {
        case .report, .rumble: break
        default: Issue.record("run \(run) asked for \(request)")
        }
      }
    }
  }
}

private struct RandomHands {
  private static let keys: [String] = Bindings().keys.keys.filter { !$0.contains("+") }.sorted()
  private static let padInputs: [String] = Bindings().pad.keys.sorted()
  private static let layers: [String] = [
    #"{"shape": "siri", "echo": 0.5}"#, #"{"shape": "roulette", "locked": true}"#,
    #"{"shape": "text", "text": "a"}"#,
    #"{"shape": "scope", "name": "beam", "echo": 0.3, "scale": "1 + pulse(1)"}"#,
    #"{"shape": "tapered", "name": "voice", "speed": "2 + bass"}"#,
  ]
  private static let drops: [String] = [
    "mine.json", "mine.json", "mine.json", "other.json", "list.json", "old.take", "gone.json", "song.wav",
  ]

  let rig: Rig
  private(set) var eventCount: Int = 0
  private(set) var endings: [String: SceneMixer] = [:]
  private(set) var openTake: String?
  private var random: SeededRandom
  private var isListening: Bool = false
  /// For how many more ticks the disk keeps everyone waiting.
  private var lateTicks: Int = 0

  init(seed: SeededRandom, options: LiveOptions = LiveOptions()) throws {
    var options = options
    options.hasMIDI = true
    random = seed
    options.startsInJam = random.next() % 2 == 0
    rig = try Rig(scene: #"{"name": "mine", "layers": [{"shape": "siri"}]}"#, options: options)
    try rig.box.write("other.json", #"{"name": "other", "layers": [{"shape": "plot"}, {"shape": "siri"}]}"#)
    try rig.box.write(
      "list.json",
      #"{"fade": 0.2, "playlist": [{"play": "mine.json", "seconds": 0.3}, {"play": "podcast", "seconds": 0.1}]}"#
    )
    try FileManager.default.copyItem(
      atPath: repository + "/Tests/Fixtures/v1.take", toPath: rig.box.path("old.take"))
    openTake = rig.box.path("live.take")
  }

  mutating func burst() throws {
    for _ in 0...pick(0..<6) { try act() }
    if pick(0..<60) == 0 { isListening.toggle() }
    for _ in 0..<(pick(0..<40) == 0 ? 110 : pick(1..<4)) {
      let level = Int16(pick(0..<9000))
      let block = (0..<Audio.blockLength).map { Sample(repeating: $0 % 100 < 50 ? level : -level) }
      lateTicks = lateTicks > 0 ? lateTicks - 1 : pick(0..<12) == 0 ? pick(1..<60) : 0
      let recorded = rig.session.recorder.recorded
      rig.tick(
        hearing: isListening ? Array(repeating: block, count: pick(0..<3)) : nil, isLate: lateTicks > 0)
      // A take that has just begun has no name until its file is made.
      if rig.session.recorder.recorded ?? -1 <= recorded ?? .infinity, rig.session.recorder.recorded != nil {
        rig.session.waitForFiles()
      }
      guard rig.session.recorder.path != openTake else { continue }
      if let openTake { endings[openTake] = rig.player.mixer }
      openTake = rig.session.recorder.path
    }
  }

  private mutating func act() throws {
    eventCount += 1
    let pixel = SIMD2(random.next(in: -50...500), random.next(in: -50...800))
    switch pick(0..<27) {
    case 0..<4: rig.tap(pick(Self.keys))
    case 4..<9: rig.send(.key(pick(Self.keys), isDown: pick(0..<3) == 0, withControl: pick(0..<8) == 0))
    case 9..<12: rig.send(.padButton(pick(0..<5), pick(Self.padInputs), isDown: pick(0..<3) == 0))
    case 12..<15:
      rig.send(.padAxis(pick(0..<5), pick(Self.padInputs), value: pick([-1, -0.4, 0, 0, 0.7, 1])))
    case 15: rig.send(.mouseMoved(pixel))
    case 16, 17: rig.send(.mouseButton(pixel, isDown: pick(0..<2) == 0))
    case 18: rig.send(.wheel(pick(-9..<9)))
    case 19:
      rig.send(.windowChanged(size: PixelSize(width: pick([1, 333, 8192]), height: pick([1, 720, 8192]))))
    case 20:
      rig.send(
        pick([
          .focusLost, .padRemoved(0), .padRemoved(pick(1..<5)), .padAdded(name: "pad", family: .numbered),
        ]))
    case 23, 24:
      rig.midi(pick([0xB0, 0xB0, 0x90, 0x80, 0xF8, 0xFA, 0xF2]), UInt8(pick(0..<4)), UInt8(pick(0..<128)))
    case 25:
      let address = pick([
        "set/speed", "set/voice/amplitude", "dial/2", "bpm", "scene", "control/\(pick(Control.allCases))",
      ])
      rig.send(.osc(OSCMessage("/phaseloop/" + address, [.number(pick([0, 0, 1, 0.3, -7, 1e30, .nan]))])))
    case 21, 22: rig.send(.dropped(path: rig.box.path(pick(Self.drops))))
    default:
      let layers = Self.layers.shuffled(using: &random).prefix(pick(1..<5)).joined(separator: ", ")
      try rig.box.write(
        "mine.json", "{\"name\": \"mine\", \"layers\": [\(layers)]" + (pick(0..<6) == 0 ? "" : "}"))
    }
    guard pick(0..<10) == 0 else { return }
    var list = DrawList(size: rig.player.interface.size)
    rig.player.drawDisplay(over: &list, recorded: 1, artwork: NoArtwork())
  }

  private mutating func pick<Choices: Collection>(_ choices: Choices) -> Choices.Element {
    choices[choices.index(choices.startIndex, offsetBy: Int.random(in: 0..<choices.count, using: &random))]
  }
}

private final class NoArtwork: ArtworkSource {
  func lettering(_ line: String, font: String, size: Int) -> Lettering? { nil }
  func paragraph(_ text: String, font: String, mostLines: Int) -> Paragraph {
    Paragraph(lines: [text], width: 1)
  }
  func image(at path: String, size: PixelSize, covering: Bool) -> Bitmap? { nil }
}
