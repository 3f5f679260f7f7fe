import PhaseloopBase
import PhaseloopEngine

/// A take is lines of JSON: a snapshot, and then one line for each command, under its tick.
/// Every line stands alone, so a file that was cut off plays up to its last whole line.
enum TakeFormat {
  static let version: Int = 4
  static let longestLine: Int = 24 << 20
  static let ticks: ClosedRange<Int> = 0...1 << 40
  static let numbers: ClosedRange<Double> = -1e18...1e18

  /// After a key, it says that the offset counts doublings.
  private static let ratioMark: String = "*"
  private static let counts: ClosedRange<Double> = -1e12...1e12

  /// Where version 3 kept each of a jam's numbers. It also had a budget for hits, and a strength for each of three bursts.
  private static let thirdJam: [Int] =
    [0, 1, 3] + Array(10..<42) + Array(48..<84) + [4, 42, 43, 6, 44, 45, 8, 46, 47]

  // MARK: Writing

  static func header(_ mixer: SceneMixer, scope: inout Scope) -> JSON {
    let outgoing: [JSON] = mixer.outgoing.map {
      .object([
        "stage": snapshot($0.stage), "elapsed": JSON($0.elapsed), "fade": JSON($0.length),
        "transition": json($0.transition),
        "beats": JSON($0.stage.beatClock.count), "jam": json($0.stage.jam),
      ])
    }
    let sound: SoundFrame = mixer.stage.dialled.sound
    let echoes = mixer.stages.map(\.scene.echoReach).reduce(0, max)
    return .object([
      "version": JSON(version), "take": snapshot(mixer.stage),
      "beat": json(mixer.stage.beatClock.target), "beats": JSON(mixer.stage.beatClock.count),
      "outgoing": outgoing.isEmpty ? nil : JSON(outgoing),
      "blackout": mixer.blackout == Blackout()
        ? nil : JSON([JSON(mixer.blackout.isOn), JSON(mixer.blackout.ticks)]),
      "jam": json(mixer.stage.jam),
      "sound": sound == SoundFrame() ? nil : JSON(sound.stored), "trace": trace(of: sound, scope: &scope),
      "past": mixer.stage.past.stored(for: MeterPast.reach + echoes).map(JSON.init),
    ])
  }

  /// With no command, the line only marks how far the take has come.
  static func line(_ command: Command?, tick: Int, in scene: Scene, scope: inout Scope) -> JSON {
    let members: KeyValuePairs<String, JSON?> =
      switch command {
      case nil, .overlays: [:]
      case .offset(let id, let offset): ["offset": json(id, offset, in: scene)]
      case .swell(let amount): ["swell": JSON(amount)]
      case .brake(let amount): ["brake": JSON(amount)]
      case .jam(let channel, let value): ["jam": JSON([JSON(channel.rawValue), JSON(value)])]
      case .gestures(let gestures): ["gestures": gestures.json]
      case .blackout(let isOn): ["blackout": JSON(isOn)]
      case .beat(let beat): ["beat": json(beat)]
      case .sound(let frame): ["sound": JSON(frame.stored), "trace": trace(of: frame, scope: &scope)]
      case .change(let stage, let fade, let transition):
        ["change": snapshot(stage), "fade": JSON(fade), "transition": json(transition)]
      }
    return JSON(members: [JSON.Member("tick", JSON(tick))] + JSON.members(members))
  }

  /// A reader rebuilds each trace from the samples before it. Where that would differ, as at the start, it is stored.
  private static func trace(of frame: SoundFrame, scope: inout Scope) -> JSON? {
    var rebuilt = frame
    scope.trace(&rebuilt)
    return frame.trace.isEmpty || frame.trace == rebuilt.trace ? nil : JSON(frame.storedTrace)
  }

  private static func snapshot(_ stage: Stage) -> JSON {
    let echoes = stage.echoRecords
    return .object([
      "scene": stage.scene.json, "clock": JSON(stage.clock),
      "phases": JSON(stage.phases.map { JSON($0.map(JSON.init)) }),
      "offsets": JSON(stage.offsets.map { json($0.id, $0.offset, in: stage.scene) }),
      "swell": JSON(stage.dialled.swell),
      "brake": JSON(stage.dialled.brake),
      "gestures": stage.dialling.gestures?.json,
      "echoes": echoes.isEmpty ? nil : JSON(echoes.map { json($0, in: stage.scene) }),
    ])
  }

  static func json(_ id: ParameterID, _ offset: Double, in scene: Scene) -> JSON {
    JSON([JSON(scene.place(of: id)?.layer ?? -1), JSON(id.key + (id.isRatio ? ratioMark : "")), JSON(offset)])
  }

  private static func json(_ jam: Jam) -> JSON? {
    let numbers = jam.numbers
    let last = zip(numbers, Jam().numbers).map(!=).lastIndex(of: true)
    return last.map { JSON(numbers[...$0].map(JSON.init)) }
  }

  private static func json(_ transition: Transition) -> JSON? {
    transition == .dissolve ? nil : JSON(transition.rawValue)
  }

  static func json(_ beat: Beat) -> JSON { JSON([JSON(beat.count), JSON(beat.bpm)]) }

  // MARK: Reading

  static func mixer(from header: Field, overrides: [Override], scope: inout Scope?) throws -> SceneMixer {
    try header.checkVersion(newest: version)
    var mixer = SceneMixer(try openingStage("take", of: header, in: header, overrides: overrides))
    for field in try header["outgoing"]?.elements(count: 0...SceneMixer.mostOutgoing) ?? [] {
      mixer.outgoing.append(
        SceneMixer.Outgoing(
          stage: try openingStage("stage", of: field, in: header, overrides: overrides),
          elapsed: try field.required("elapsed").integer(in: ticks),
          length: try field.required("fade").integer(in: 1...ticks.upperBound),
          transition: try field["transition"]?.choice(called: "transition") ?? .dissolve))
    }
    if let parts = try header["blackout"]?.elements(count: 2...2) {
      mixer.blackout = Blackout(
        isOn: try parts[0].bool(), ticks: try parts[1].integer(in: 0...Blackout.length))
    }
    if let field = header["sound"] {
      mixer.apply(.sound(try sound(from: field, trace: header["trace"], scope: &scope)))
    }
    if let past = try header["past"].map(MeterPast.init(stored:)) {
      mixer.changeEveryStage { $0.past = past }
    }
    mixer.changeEveryStage { $0.settle() }
    return mixer
  }

  /// The stage under `key`, with the count of beats and the jam that stand beside it.
  private static func openingStage(_ key: String, of field: Field, in header: Field, overrides: [Override])
    throws -> Stage
  {
    var stage = try stage(from: try field.required(key), overrides: overrides)
    // Every stage follows the same beat, but one that was slowed has a count of its own. Version 1 has neither.
    if let target = try header["beat"].map(beat) {
      stage.beatClock = BeatClock(target: target, count: try field.required("beats").number(in: counts))
    }
    guard let jam = field["jam"] else { return stage }
    let isThird = try header["version"]?.integer(in: 1...version) ?? 1 < 4
    let numbers = try jam.elements(count: isThird ? 84...84 : 1...stage.jam.numbers.count).map {
      try $0.number(in: -1e9...1e9)
    }
    stage.jam.numbers = isThird ? thirdJam.map { numbers[$0] } : numbers
    return stage
  }

  static func command(from line: Field, overrides: [Override], scope: inout Scope?) throws -> Command? {
    for (key, field) in try line.members() {
      switch key {
      case "tick", "fade", "transition", "trace": continue
      case "offset":
        let (id, offset) = try offset(from: field)
        return .offset(id, offset)
      case "swell": return .swell(try field.number(in: 0...1))
      case "brake": return .brake(try field.number(in: 0...1))
      case "jam":
        let parts = try field.elements(count: 2...2)
        return .jam(try parts[0].choice(called: "control"), try parts[1].number(in: -1...1))
      case "gestures": return .gestures(try gestures(from: field))
      case "blackout": return .blackout(try field.bool())
      case "beat": return .beat(try beat(from: field))
      case "sound": return .sound(try sound(from: field, trace: line["trace"], scope: &scope))
      case "change":
        return .change(
          try stage(from: field, overrides: overrides), fade: try line.required("fade").integer(in: ticks),
          by: try line["transition"]?.choice(called: "transition") ?? .dissolve)
      default:
        throw field.unknownKey(
          key,
          among: [
            "tick", "offset", "swell", "brake", "jam", "sound", "beat", "gestures", "blackout", "change",
          ])
      }
    }
    return nil
  }

  private static func stage(from field: Field, overrides: [Override]) throws -> Stage {
    var scene = try Scene(reading: try field.required("scene"))
    try Override.apply(overrides, to: &scene)
    let phases: [[Double]] = try field.required("phases").elements().map {
      try $0.elements().map { try $0.number(in: numbers) }
    }
    var stage = Stage(scene, clock: try field.required("clock").integer(in: 0...1 << 52), phases: phases)
    for (id, offset) in try field.required("offsets").elements().map(offset) {
      stage.setOffset(offset, of: id)
    }
    let swell = try field.required("swell").number(in: 0...1)
    let brake = try field.required("brake").number(in: 0...1)
    stage.change { ($0.swell, $0.brake) = (swell, brake) }
    if let looped = field["gestures"] { stage.gestures = try gestures(from: looped) }
    stage.echoRecords = try field["echoes"]?.elements().map(echo) ?? []
    return stage
  }

  static func offset(from field: Field) throws -> (id: ParameterID, offset: Double) {
    let parts: [Field] = try field.elements(count: 3...3)
    let layer: Int = try parts[0].integer(in: -1...Scene.mostLayers)
    let key = try parts[1].string()
    let isRatio = key.hasSuffix(ratioMark)
    return (
      ParameterID(
        layer: layer < 0 ? nil : String(layer), key: isRatio ? String(key.dropLast()) : key, isRatio: isRatio),
      try parts[2].number(in: numbers)
    )
  }

  /// The stage that they come to passes over any key that it does not have.
  private static func gestures(from field: Field) throws -> [Gesture] {
    try [Gesture](reading: field) { target, _ in [ParameterID(layer: target.layer, key: target.key)] }
  }

  static func beat(from field: Field) throws -> Beat {
    let parts = try field.elements(count: 2...2)
    return Beat(count: try parts[0].number(in: counts), bpm: try parts[1].number(in: Beat.tempos))
  }

  private static func sound(from field: Field, trace: Field?, scope: inout Scope?) throws -> SoundFrame {
    var frame = try SoundFrame(stored: field)
    scope?.trace(&frame)
    if let trace { try frame.readTrace(trace) }
    return frame
  }
}
