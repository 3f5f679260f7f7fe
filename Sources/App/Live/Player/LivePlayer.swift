import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix

/// Live play, as a value: events and sound go in, and commands and effects come out.
///
/// A tick has one order. The controls act on the scene that is on show; only then may the scene change; and
/// then the mixer steps. So between ticks, everything here belongs to the scene on the mixer's stage.
package struct LivePlayer {

  private static let mostRemoteEvents: Int = 4096
  /// With no control touched for this long, the demo takes back over.
  private static let patience: Int = Tick.count(in: 30)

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
  var page: Page?
  var pageRepeat: KeyRepeat = KeyRepeat()
  var favourites: [String]
  /// Nil for a source that the menu does not have.
  var sound: SoundChoice?
  var pendingTaps: [Control] = []
  var autopilot: Autopilot?
  var random: SeededRandom
  /// The sum of this tick's steps to the next and previous scene.
  var sceneSteps: Int = 0
  let options: LiveOptions
  var devices: Devices
  var remote: Remote
  /// What a kiosk with no playlist goes back to.
  var home: Timeline.Entry
  /// What the overlay was opened by.
  package internal(set) var overlayName: String?
  var idleTicks: Int = 0
  private var triggers: Triggers = Triggers()
  var listener: Listener
  private var thinned: Set<String> = []
  var arrivals: [Arrival] = []
  private var timelineCommands: [Command] = []

  package init(_ timeline: Timeline, options: LiveOptions) {
    mixer = timeline.start(hearing: options.soundSource != nil ? SoundFrame(listening: 1) : nil)
    history = SceneHistory(showing: timeline.first)
    home = timeline.first
    overlayName = timeline.overlay?.name
    autopilot = timeline.length == nil ? nil : Autopilot(timeline)
    self.options = options
    devices = Devices(bindings: options.bindings, isKiosk: options.isKiosk)
    remote = Remote(knobs: Knobs(bindings: options.bindings.midi))
    display = Display(
      labels: ControlLabels(bindings: options.bindings, family: .xbox), speaksUp: options.speaksUp)
    random = SeededRandom(seed: options.seed)
    listener = Listener(gain: options.gain, bpm: timeline.bpm)
    favourites = options.favourites
    sound = SoundChoice(rawValue: options.soundSource?.lowercased() ?? SoundChoice.nothing.rawValue)
    if options.soundSource != nil { listener.startAfresh() }
  }

  package var title: String { mixer.stage.scene.name ?? Path.stem(of: history.name) }
  /// Who sets the tempo and the place in the bar, in a word or two.
  package var beatSource: String {
    switch listener.metronome.source {
    case .taps: "taps"
    case .music: "music"
    case .midi: "MIDI"
    case .remote: "OSC"
    case .steady: autopilot?.setsBeat == true && !listener.isListening ? "take" : "steady"
    }
  }

  package var isPanelOpen: Bool { panel.isOpen }
  package var panelKey: String? { panel.key }
  package var hasPageOpen: Bool { page != nil }
  /// The playlist that the user opened.
  package var set: Timeline? { autopilot?.isSet == true ? autopilot?.timeline : nil }
  package var isKiosk: Bool { options.isKiosk }
  package var wantsCursor: Bool { panel.isOpen || isChoosing }
  package var isOnAutopilot: Bool { autopilot?.state == .playing }

  /// The mixer with this tick's commands so far.
  var upcoming: SceneMixer {
    var next = mixer
    for command in commands { next.apply(command) }
    return next
  }

  // MARK: Between ticks

  package mutating func handle(_ event: InputEvent) {
    switch event {
    case .quit where options.isKiosk, .toggleFullscreen where options.isKiosk, .dropped where options.isKiosk:
      break
    case .midi, .osc: if remote.events.count < Self.mostRemoteEvents { remote.events.append(event) }
    case .quit: effects.append(.window(.quit))
    case .toggleFullscreen: effects.append(.window(.toggleFullscreen))
    case .windowChanged(let size): self.size = size
    case .focusLost: devices.release(pad: nil)
    case .key(let name, let isDown, let withControl):
      devices.key(name, isDown: isDown, withControl: withControl)
    case .mouseMoved(let pixel):
      panel.point(at: pixel)
      pointOnPage(at: pixel, clicking: false)
      if wantsCursor { idleTicks = 0 }
    case .mouseButton(_, isDown: false): panel.release()
    case .mouseButton(let pixel, _):
      mapper.seat = panel.seat
      if panel.press(at: pixel, choice: &mapper.choice, in: mixer.stage.scene) { takeOver() }
      pointOnPage(at: pixel, clicking: true)
    case .wheel(let steps):
      panel.scroll(by: steps)
      scrollPage(by: steps)
    case .dropped(let path) where ["json", "take"].contains(Path.suffix(of: path)):
      effects.append(.open(path: path))
    case .dropped(let path): effects.append(.window(.playSound(path: path)))
    case .padAdded(let name, let family):
      display.labels = ControlLabels(bindings: options.bindings, family: family)
      display.say("\(name)  ·  \(display.labels.hint)")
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
    sound = nil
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

  package func drawDisplay(
    over list: inout DrawList, recorded: Seconds?, artwork: any ArtworkSource,
    thumbnails: (any ThumbnailSource)? = nil
  ) {
    var sketch = Sketch(artwork: artwork, unit: list.size.displayUnit)
    swap(&sketch.list, &list)
    defer { swap(&sketch.list, &list) }
    let subject = Display.Subject(
      stage: mixer.stage, title: panel.isOpen || page != nil ? title : "", choice: mapper.choice,
      panel: panel,
      recorded: recorded, beatSource: beatSource, name: history.name, page: page, favourites: favourites,
      sound: sound, isOnAutopilot: isOnAutopilot, isBlack: mixer.blackout.isOn, isKiosk: options.isKiosk,
      hasMIDI: options.hasMIDI,
      passLength: mapper.pass?.recorder.beats, thumbnails: thumbnails)
    display.draw(subject, with: &sketch)
  }

  // MARK: The tick

  /// `blocks` are what was heard since the last tick; nil when there is no source.
  package mutating func tick(hearing blocks: [[Sample]]? = nil) {
    ticks += 1
    commands.removeAll(keepingCapacity: true)
    followControls()
    clearScreenWhenIdle()
    while !arrivals.isEmpty { takeUp(arrivals.removeFirst()) }
    followAutopilot()
    listener.step(&mixer, with: &commands, hearing: blocks, underTake: autopilot?.setsBeat == true)
    if isOnAutopilot { triggers.takeOver(mixer.stage) }

    if sceneSteps != 0 { stepScenes(by: sceneSteps) }
    sceneSteps = 0
    if panel.isOpen {
      mapper.seat = panel.seat
      panel.list(mapper.choice, on: mixer.stage, size: size)
    }
    display.tick(touched: isOnAutopilot ? nil : mapper.touched)
  }

  private mutating func followControls() {
    followRemote()
    devices.tick(wantsArrows: panel.isOpen || isChoosing, isHelpOpen: page?.isHelp == true)
    let intents = devices.intents
    if intents.contains(where: { $0.isMoving || !$0.taps.isEmpty || !$0.holds.isEmpty }) { idleTicks = 0 }
    moveCursor(holding: intents.first { $0.direction != .zero }?.direction ?? .zero)
    if !isChoosing && intents.contains(where: \.isMoving) || panel.isDragging { takeOver() }
    if !isOnAutopilot { followHands(intents) }
    for (seat, intent) in intents.enumerated() where !intent.taps.isEmpty || !intent.holds.isEmpty {
      mapper.seat = seat
      for control in intent.taps { tap(control) }
      for control in intent.holds { hold(control) }
    }
    while !pendingTaps.isEmpty { tap(pendingTaps.removeFirst()) }
    if mapper.pass?.recorder.isFull == true { play(.gesture) }
  }

  private mutating func followHands(_ intents: [Intent]) {
    var pulled = Axes()
    for (seat, intent) in intents.enumerated() where intent.isMoving {
      pulled.add(intent.axes)
      guard !isChoosing else { continue }
      mapper.seat = seat
      mapper.push(intent.axes, on: mixer.stage)
      if intent.arrows != .zero { panel.seat = seat }
    }
    if panel.isOpen {
      mapper.seat = panel.seat
      panel.tick(arrows: intents[panel.seat].arrows, mapper: &mapper, on: mixer.stage)
    }
    mapper.tick(on: mixer.stage, into: &commands)
    triggers.tick(pulled, on: mixer.stage, into: &commands)
  }

  /// The player takes over from exactly what is on screen.
  mutating func takeOver() {
    autopilot?.pause()
    idleTicks = 0
  }

  private mutating func clearScreenWhenIdle() {
    idleTicks += 1
    if options.isKiosk, idleTicks == Self.patience { clearUpAfterGuests() }
    guard idleTicks >= Self.patience, let state = autopilot?.state, state != .stopped else { return }
    page = nil
    if state == .paused { autopilot?.resume() }
  }

  private mutating func clearUpAfterGuests() {
    closeWhatIsOpen()
    if [.taps, .remote].contains(listener.metronome.source) { listener.metronome.handBack() }
    if mixer.blackout.isOn { commands.append(.blackout(false)) }
    mapper = InputMapper()
    let dialling = mixer.stage.dialling
    guard autopilot == nil, history.name != home.name || !dialling.offsets.isEmpty || dialling.gestures != nil
    else { return }
    changeScene(to: home, .cue(home.stage, fade: Tick.rate))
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
