import PhaseloopBase
import PhaseloopEngine
import Posix

/// Live play, as a value: events and sound go in, and commands and effects come out.
///
/// A tick has one order. The controls act on the scene that is on show; only then may the scene change; and
/// then the mixer steps. So between ticks, everything here belongs to the scene on the mixer's stage.
package struct LivePlayer {

  package private(set) var mixer: SceneMixer
  package internal(set) var history: SceneHistory
  package private(set) var ticks: Int = 0
  package private(set) var size: PixelSize = PixelSize(width: 1280, height: 720)
  /// What the last tick gave to the mixer.
  package internal(set) var commands: [Command] = []
  package internal(set) var mapper: InputMapper = InputMapper()
  var effects: [Effect] = []
  var panel: Panel = Panel()
  var display: Display
  var autopilot: Autopilot?
  var random: SeededRandom
  /// The sum of this tick's steps to the next and previous scene.
  var sceneSteps: Int = 0
  private let bindings: Bindings
  private var devices: Devices
  private var triggers: Triggers = Triggers()
  var listener: Listener
  private var thinned: Set<String> = []
  private var arrivals: [Arrival] = []
  private var timelineCommands: [Command] = []

  package init(_ timeline: Timeline, options: LiveOptions) {
    mixer = timeline.start(hearing: options.hasSoundSource ? SoundFrame(listening: 1) : nil)
    history = SceneHistory(showing: timeline.entries[0])
    autopilot = timeline.length == nil ? nil : Autopilot(timeline)
    bindings = options.bindings
    devices = Devices(bindings: bindings)
    display = Display(
      help: HelpPage(bindings: bindings, padLabels: padLabels(for: .xbox)), speaksUp: options.speaksUp)
    random = SeededRandom(seed: options.seed)
    listener = Listener(gain: options.gain, bpm: timeline.bpm)
    if options.hasSoundSource { listener.startAfresh() }
  }

  package var title: String { mixer.stage.scene.name ?? Path.stem(of: history.name) }
  /// Who sets the tempo and the place in the bar, in a word or two.
  package var beatSource: String {
    switch listener.metronome.source {
    case .taps: "taps"
    case .music: "music"
    case .steady: autopilot?.setsBeat == true && !listener.isListening ? "take" : "steady"
    }
  }

  package var isPanelOpen: Bool { panel.isOpen }
  package var isOnAutopilot: Bool { autopilot?.isPlaying == true }

  // MARK: Between ticks

  package mutating func handle(_ event: InputEvent) {
    switch event {
    case .quit: effects.append(.window(.quit))
    case .windowChanged(let size): self.size = size
    case .focusLost: devices.release(pad: nil)
    case .key(let name, let isDown, let withControl):
      devices.key(name, isDown: isDown, withControl: withControl)
    case .mouseMoved(let pixel): panel.point(at: pixel)
    case .mouseButton(_, isDown: false): panel.release()
    case .mouseButton(let pixel, _):
      if panel.press(at: pixel, choice: &mapper.choice, in: mixer.stage.scene) { takeOver() }
    case .wheel(let steps): panel.scroll(by: steps)
    case .dropped(let path) where ["json", "take"].contains(Path.suffix(of: path)):
      effects.append(.open(path: path))
    case .dropped(let path): effects.append(.window(.playSound(path: path)))
    case .padAdded(let name, let family):
      display.help = HelpPage(bindings: bindings, padLabels: padLabels(for: family))
      display.say("\(name)  ·  \(display.help.hint)")
    case .padRemoved(let pad):
      devices.release(pad: pad)
      display.say("pad unplugged")
    case .padButton(let pad, let name, let isDown): devices.button(name, ofPad: pad, isDown: isDown)
    case .padAxis(let pad, let name, let value): devices.axis(name, ofPad: pad, value: value)
    }
  }

  package mutating func receive(_ arrival: Arrival) { arrivals.append(arrival) }

  package mutating func beginSound(named name: String) {
    listener.startAfresh()
    display.say("playing \(name)")
  }

  /// Says something on screen and in the terminal.
  package mutating func announce(_ message: String) {
    display.say(message)
    effects.append(.window(.report(message)))
  }

  /// Says, once for each scene, that its frames are too heavy to draw whole.
  package mutating func noteThinning() {
    guard thinned.insert(history.name).inserted else { return }
    announce("\(title) is too heavy to draw whole, so some of it is left out; an export draws more")
  }

  package mutating func nextEffect() -> Effect? { effects.isEmpty ? nil : effects.removeFirst() }

  package func drawDisplay(over list: inout DrawList, recorded: Seconds?, artwork: any ArtworkSource) {
    var sketch = Sketch(artwork: artwork, unit: list.size.displayUnit)
    swap(&sketch.list, &list)
    defer { swap(&sketch.list, &list) }
    let subject = Display.Subject(
      stage: mixer.stage, title: panel.isOpen ? title : "", choice: mapper.choice, panel: panel,
      recorded: recorded, beatSource: beatSource)
    display.draw(subject, with: &sketch)
  }

  // MARK: The tick

  /// `blocks` are what was heard since the last tick; nil when there is no source.
  package mutating func tick(hearing blocks: [[Sample]]? = nil) {
    ticks += 1
    commands.removeAll(keepingCapacity: true)
    followControls()
    while !arrivals.isEmpty { takeUp(arrivals.removeFirst()) }
    followAutopilot()
    listener.hear(blocks, into: &commands)
    listener.keepTime(of: mixer.stage.beatClock, underTake: autopilot?.setsBeat == true, into: &commands)
    mixer.step(commands)
    if isOnAutopilot { triggers.takeOver(mixer.stage) }

    if sceneSteps != 0 { effects.append(.openNeighbour(steps: sceneSteps)) }
    sceneSteps = 0
    if panel.isOpen { panel.list(mapper.choice, in: mixer.stage.scene, size: size) }
    display.tick(touched: isOnAutopilot ? nil : mapper.touched)
  }

  private mutating func followControls() {
    let intent = devices.tick(isPanelOpen: panel.isOpen)
    if intent.isMoving || panel.isDragging { takeOver() }
    if !isOnAutopilot {
      panel.tick(arrows: intent.arrows, mapper: &mapper, on: mixer.stage)
      mapper.tick(intent.axes, on: mixer.stage, into: &commands)
      triggers.tick(intent.axes, on: mixer.stage, into: &commands)
    }
    for control in intent.taps { tap(control) }
    for control in intent.holds { hold(control) }
  }

  /// The player takes over from exactly what is on screen.
  mutating func takeOver() {
    autopilot?.pause()
  }

  private mutating func followAutopilot() {
    guard autopilot != nil else { return silenceTake() }
    timelineCommands.removeAll(keepingCapacity: true)
    do { try autopilot?.tick(after: mixer.stage, into: &timelineCommands) } catch {
      announce("skipping \(error)")
    }
    guard let entry = autopilot?.entry, isOnAutopilot else { return silenceTake() }
    for command in timelineCommands where !listener.replaces(command) {
      switch command {
      case .change(let stage, let fade): changeScene(to: entry, .cue(stage, fade: fade))

      case .sound(let frame) where !frame.samples.isEmpty:
        commands.append(command)
        effects.append(.window(.speak(frame.samples)))
      default: commands.append(command)
      }
    }
  }

  /// A take that no longer plays must not leave its last sound ringing.
  private mutating func silenceTake() {
    if !listener.isListening, mixer.stage.dialled.sound != SoundFrame() {
      commands.append(.sound(SoundFrame()))
    }
  }
}
