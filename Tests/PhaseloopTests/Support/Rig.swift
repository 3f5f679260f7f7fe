import PhaseloopBase
import PhaseloopEngine
import PhaseloopLive
import PhaseloopStorage
import Testing

/// Live play with its files, in a folder of its own, and with no window or clock.
final class Rig {
  let box: Sandbox
  let timeline: Timeline
  let session: LiveSession
  private(set) var requests: [WindowRequest] = []

  /// `input` is a built-in name, or a file in `box`.
  init(_ input: String, in box: Sandbox? = nil, bpm: Double = 120, options: LiveOptions = LiveOptions())
    throws
  {
    self.box = try box ?? Sandbox()
    let library = Library(userFolder: UserFolder(root: self.box.path("data")))
    var timeline = try library.open(input.contains(".") ? self.box.path(input) : input)
    timeline.bpm = bpm
    self.timeline = timeline
    session = LiveSession(
      timeline, options: options, library: library,
      settings: SettingsFile(path: self.box.path("settings.json")))
  }

  /// Plays `text` from the file mine.json.
  convenience init(scene text: String, options: LiveOptions = LiveOptions()) throws {
    let box = try Sandbox()
    try box.write("mine.json", text)
    try self.init("mine.json", in: box, options: options)
  }

  /// A scene of one layer, whose members are given without their braces.
  convenience init(layer: String = #""shape": "siri""#, options: LiveOptions = LiveOptions()) throws {
    try self.init(scene: "{\"layers\": [{\(layer)}]}", options: options)
  }

  var player: LivePlayer { session.player }
  var stage: Stage { player.mixer.stage }

  func value(_ key: String, of layer: String? = "0") -> Double {
    Reading(ParameterID(layer: layer, key: key), on: stage)?.value ?? .nan
  }

  func send(_ event: InputEvent) { session.player.handle(event) }

  func axis(_ name: String, _ value: Double) { send(.padAxis(0, name, value: value)) }

  /// Presses and releases each key, all before the next tick.
  func tap(_ keys: String...) {
    for key in keys {
      for isDown in [true, false] { send(.key(key, isDown: isDown, withControl: false)) }
    }
  }

  /// Presses a pad's button for `seconds`, and runs a tick after its release.
  func press(_ button: String, for seconds: Seconds = 0, onPad pad: Int = 0) {
    send(.padButton(pad, button, isDown: true))
    run(seconds)
    send(.padButton(pad, button, isDown: false))
    tick()
  }

  func push(_ name: String, _ value: Double = 1, for seconds: Seconds) {
    axis(name, value)
    run(seconds)
    axis(name, 0)
  }

  func osc(_ address: String, _ arguments: OSCMessage.Argument...) {
    send(.osc(OSCMessage("/phaseloop/" + address, arguments)))
    tick()
  }

  func midi(_ status: UInt8, _ first: UInt8 = 0, _ second: UInt8 = 0) {
    send(.midi(1, SIMD3(status, first, second)))
  }

  /// While the disk `isLate`, nothing that has been read arrives, and nothing is waited for.
  func tick(hearing blocks: [[Sample]]? = nil, isLive: Bool = false, isLate: Bool = false) {
    if !isLate { session.pollFiles() }
    session.tick(hearing: blocks, isLive: isLive)
    if !isLate { session.waitForFiles() }
    while let request = session.nextRequest() { requests.append(request) }
  }

  func run(_ seconds: Seconds) {
    for _ in 0..<Tick.count(in: seconds) { tick() }
  }

  func record() throws {
    try session.recorder.start(path: box.path("live.take"), from: player.mixer, overwrite: true)
  }

  /// Ends the take that `record` began, and opens it.
  func take() throws -> Timeline {
    try session.recorder.stop()
    return try Library().open(box.path("live.take"))
  }

  /// What `--save` does on exit. Returns its warning.
  @discardableResult func save(to name: String) throws -> String? {
    try SaveFile(path: box.path(name), playing: timeline, isForced: false).write(from: session)
  }
}

/// A take, played to its end.
func endOf(_ take: Timeline) throws -> SceneMixer {
  let playback = try Playback(PlaybackInput(take))
  try playback.advance(to: Double(take.entries[0].take?.ticks ?? 0))
  return playback.mixer
}

func drawList(_ mixer: SceneMixer) -> DrawList {
  var tracer = MixTracer(artwork: nil)
  var list = DrawList(size: PixelSize(width: 320, height: 180))
  tracer.trace(Snapshot(mixer), into: &list)
  return list
}
