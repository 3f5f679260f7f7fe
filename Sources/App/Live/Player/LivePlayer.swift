import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix

/// Live play, as a value: events and sound go in, and commands and effects come out.
///
/// An event passes the guest filter, and waits in the queue for the next tick. There the interface takes what is its
/// own, and the hands get the rest. Only then may the scene change, and then the show steps. So between ticks,
/// everything here belongs to the scene on the mixer's stage.
package struct LivePlayer {
  private static let mostRemoteEvents: Int = 4096
  /// With no control touched for this long, the demo takes back over.
  private static let patience: Int = Tick.count(in: 30)

  package private(set) var show: Show
  package private(set) var interface: Interface
  package private(set) var hands: Hands
  package private(set) var jammer: Jammer
  /// How much of a loop has been rendered, while one is.
  package var loopProgress: Double?
  package private(set) var ticks: Int = 0
  private let options: LiveOptions
  private var guestFilter: GuestFilter?
  private var devices: Devices
  private var remote: Remote
  private var display: Display
  private var events: [InputEvent] = []
  private var arrivals: [Arrival] = []
  private var effects: [Effect] = []
  private var idleTicks: Int = 0

  package init(_ timeline: Timeline, options: LiveOptions) {
    self.options = options
    guestFilter = options.guestFilter
    show = Show(timeline, options: options)
    interface = Interface(options: options)
    hands = Hands(seed: options.seed)
    jammer = Jammer(isOn: options.startsInJam)
    devices = Devices(bindings: options.bindings)
    remote = Remote(bindings: options.bindings.midi)
    display = Display(options: options)
  }

  package var mixer: SceneMixer { show.mixer }
  package var wantsCursor: Bool {
    interface.hasCursor || (jammer.isOn && jammer.pointer != .zero && idleTicks < 2 * Tick.rate)
  }

  // MARK: Between ticks

  package mutating func handle(_ event: InputEvent) {
    guard guestFilter?.admits(event) != false else { return }
    switch event {
    // The display is drawn at this size, whether or not a tick comes first.
    case .windowChanged(let size): interface.size = size
    case .midi where events.count >= Self.mostRemoteEvents, .osc where events.count >= Self.mostRemoteEvents:
      break
    default: events.append(event)
    }
  }

  package mutating func receive(_ arrival: Arrival) { arrivals.append(arrival) }

  package mutating func beginDroppedMusic() {
    show.listener.startAfresh()
    interface.sound = nil
    interface.music = nil
    interface.offerTicks = 0
    if options.dropStartsDemo, show.autopilot == nil { effects.append(.open(.demo)) }
  }

  /// Nil while no sound file is playing.
  package mutating func noteMusic(hasSeveralSongs: Bool?) {
    interface.music = hasSeveralSongs.map { interface.music ?? Interface.Music(hasSeveralSongs: $0) }
  }

  /// For a director, it is a new start.
  package mutating func beginSong() { show.autopilot?.beginSong() }

  /// Says something on screen and in the terminal.
  package mutating func announce(_ message: String) {
    display.say(message)
    effects.append(.window(.report(message)))
  }

  package mutating func nextEffect() -> Effect? { effects.isEmpty ? nil : effects.removeFirst() }

  package func drawDisplay(
    over list: inout DrawList, recorded: Seconds?, artwork: any ArtworkSource,
    thumbnails: (any ThumbnailSource)? = nil
  ) {
    let subject = Display.Subject(
      show: show, interface: interface, hands: hands, isJamming: jammer.isOn, loopProgress: loopProgress,
      recorded: recorded, thumbnails: thumbnails)
    display.draw(subject, over: &list, artwork: artwork)
  }

  // MARK: The tick

  /// `blocks` are what was heard since the last tick; nil when there is no source. A file has a `place`.
  package mutating func tick(hearing blocks: [[Sample]]? = nil, at place: SongPlace? = nil) {
    ticks += 1
    show.commands.removeAll(keepingCapacity: true)
    if guestFilter?.tick() == true { effects.append(.window(.quit)) }
    devices.isJamming = jammer.isOn && !interface.hasCursor && !interface.isOffering
    for event in events { follow(event) }
    events.removeAll(keepingCapacity: true)
    followRemote()
    followDevices()
    while let choice = interface.nextChoice() { follow(choice) }
    carryOnWhenIdle()
    while !arrivals.isEmpty { takeUp(arrivals.removeFirst()) }
    let cut = show.autopilot == nil ? nil : jammer.dueCut(on: mixer.stage)
    do { try show.followAutopilot(at: place, cut: cut) } catch { announce("skipping \(error)") }
    followChanges()
    for case .sound(let frame) in show.commands where !frame.samples.isEmpty {
      effects.append(.window(.speak(frame.samples)))
    }
    jammer.tick(
      intents, hasSticks: !interface.hasCursor, held: remote.held, on: mixer.stage,
      underTake: show.isPlayingTake, into: &show.commands)
    let drop = mixer.stage.dialled.sound[.drop]
    show.step(hearing: blocks)
    if jammer.isOn, mixer.stage.dialled.sound[.drop] > drop + 0.5 { rumble(.drop) }
    settle()
  }

  private mutating func follow(_ event: InputEvent) {
    switch event {
    case .quit: effects.append(.window(.quit))
    case .toggleFullscreen: effects.append(.window(.toggleFullscreen))
    case .windowChanged: break
    case .dropped(let path):
      effects.append(
        ["json", "take"].contains(Path.suffix(of: path))
          ? .open(.file(path)) : .window(.playSound(path: path)))

    case .key(let name, let isDown, let withControl):
      devices.key(name, isDown: isDown, withControl: withControl)
    case .keyboardChanged(let labels): display.noteKeyboard(labels)
    case .focusLost:
      devices.release(pad: nil)
      jammer.isPointerDown = false
    case .padButton(let pad, let name, let isDown):
      devices.button(name, ofPad: pad, isDown: isDown)
      display.notePadTouch()
    case .padAxis(let pad, let name, let value):
      devices.axis(name, ofPad: pad, value: value)
      if abs(value) > 0.5 { display.notePadTouch() }
    case .padAdded(let name, let family): display.greet(pad: name, of: family)
    case .padRemoved(let pad):
      devices.release(pad: pad)
      display.say("pad unplugged")

    case .mouseMoved(let pixel):
      point(at: pixel)
      interface.point(at: pixel, clicking: false)
      if interface.hasCursor { idleTicks = 0 }
    case .mouseButton(_, isDown: false):
      interface.panel.release()
      jammer.isPointerDown = false
    case .mouseButton(let pixel, _):
      point(at: pixel)
      jammer.isPointerDown = !interface.hasCursor
      if interface.panel.press(at: pixel, mapper: &hands.mapper, in: mixer.stage.scene) { takeOver() }
      interface.point(at: pixel, clicking: true)
    case .wheel(let steps): interface.scroll(by: steps)

    case .midi(let port, let bytes):
      remote.follow(
        midi: bytes, from: port, on: mixer.stage, mapper: &hands.mapper, metronome: &show.listener.metronome)
    case .osc(let message):
      remote.follow(message, in: mixer, mapper: &hands.mapper, metronome: &show.listener.metronome)
    }
  }

  private mutating func point(at pixel: SIMD2<Double>) {
    guard jammer.isOn, !interface.hasCursor else { return }
    jammer.point(at: pixel, in: interface.size)
    idleTicks = 0
  }

  private mutating func followRemote() {
    while let request = remote.nextRequest() { follow(request) }
    if let cued = show.desk.dueCue(on: mixer.stage) {
      if let cued {
        choose(cued)
      } else if show.autopilot != nil {
        show.autopilot?.resume()
      } else {
        stepScenes(by: 1)
      }
    }
    guard remote.hasSceneWish, mixer.outgoing.isEmpty, arrivals.isEmpty, let wish = remote.takeSceneWish()
    else {
      return
    }
    follow(wish)
  }

  private mutating func follow(_ request: Remote.Request) {
    switch request {
    case .takeOver: takeOver()
    case .push: if jammer.isOn { idleTicks = 0 } else { takeOver() }
    case .wake: idleTicks = 0
    case .press(let control):
      idleTicks = 0
      if control == .close { interface.close() } else { perform(control, seat: 0) }
    case .scene(let scene): choose(scene)
    case .order(let order):
      idleTicks = 0
      if !show.follow(order) { effects.append(.complain(.unknownLayer, address: nil)) }
    case .show(let id): display.show(id)
    case .learned(let control, let target):
      effects.append(.keepLearned(control, target: target))
      display.say("\(control.name) now moves \(target)")
    case .complain(let complaint, let address): effects.append(.complain(complaint, address: address))
    }
  }

  /// The players', with what MIDI and OSC hold in the first.
  private var intents: [Intent] {
    var intents = devices.intents
    if remote.axes != Axes() { intents[0].axes.add(remote.axes) }
    return intents
  }

  private mutating func followDevices() {
    devices.tick(wantsArrows: interface.hasCursor, isHelpOpen: interface.isHelpOpen)
    if !devices.intents.allSatisfy(\.isIdle) { idleTicks = 0 }
    let editsScene = !interface.isChoosing && (!jammer.isOn || interface.isPanelOpen)
    if editsScene && devices.intents.contains(where: \.isMoving) || interface.panel.isDragging { takeOver() }
    let intents = intents
    interface.move(holding: intents.first { $0.direction != .zero }?.direction ?? .zero)

    if !show.isOnAutopilot || (jammer.isOn && !show.isPlayingTake) {
      if editsScene { hands.push(intents, on: mixer.stage) }
      interface.panel.tick(intents, mapper: &hands.mapper, on: mixer.stage)
      hands.tick(intents, on: mixer.stage, into: &show.commands)
    }
    var sceneSteps = 0
    for (seat, intent) in intents.enumerated() {
      for control in intent.taps where !interface.take(control) {
        if control.sceneStep == 0 { perform(control, seat: seat) }
        if let hit = control.hit { rumble(Rumble(of: hit)) }
        sceneSteps += control.sceneStep
      }
      for control in intent.holds { hold(control, seat: seat) }
    }
    if sceneSteps != 0 { stepScenes(by: sceneSteps) }
    if hands.mapper.pass?.recorder.isFull == true { play(.gesture, seat: 0) }
  }

  private mutating func follow(_ choice: Interface.Choice) {
    switch choice {
    case .control(let control): perform(control, seat: 0)
    case .lastTake: effects.append(.open(.lastTake))
    case .favourites: effects.append(.open(.favourites(interface.favourites)))
    case .entry(let index): jump(to: index)
    case .delete(let path): effects.append(.deleteTake(path: path))
    case .favourite(let name, let isOn): effects.append(.keepFavourite(name, isOn: isOn))
    case .scene(let name): effects.append(.open(.named(name)))
    case .delay(let milliseconds):
      effects += [
        .window(.delay(milliseconds: milliseconds)), .keepSound(key: "delay", value: "\(milliseconds)"),
      ]
    case .sound(let source):
      // The microphone is never opened unasked.
      if source != .mic {
        effects.append(.keepSound(key: "listen", value: source == .system ? "system" : "none"))
      }
      effects.append(.window(.listen(to: source)))
      if source == .nothing { display.say("not listening") } else { show.listener.startAfresh() }
    }
  }

  private mutating func carryOnWhenIdle() {
    idleTicks += 1
    if idleTicks == Self.patience, !options.keepsChanges {
      interface.close()
      hands.startAfresh()
      remote.axes = Axes()
      remote.held = 0
      jammer = Jammer(isOn: options.startsInJam)
      show.reset()
    }
    guard idleTicks >= Self.patience, let state = show.autopilot?.state, state != .stopped else { return }
    interface.closePage()
    // A piece that loops is being played, even with no hand on it.
    let isLooping =
      options.keepsChanges && !mixer.stage.gestures.isEmpty
      && mixer.stage.gestures != mixer.stage.scene.gestures
    if state == .paused, !isLooping, show.autopilot?.isHeld == false { show.autopilot?.resume() }
  }

  private mutating func takeUp(_ arrival: Arrival) {
    switch arrival {
    case .opened(let timeline): show.open(timeline)
    case .chosen(let entry):
      idleTicks = 0
      show.go(to: entry)
    case .demo(let timeline):
      show.start(demo: timeline)
      if jammer.cut != nil { show.autopilot?.pause() }
    case .catalogue(let items): interface.openBrowser(of: items, showing: show.history.name)
    // What is on show may have changed while a file was being read.
    case .editedScene(let entry): if entry.name == show.history.name { show.edit(entry) }
    case .editedOverlay(let entry): if entry.name == show.overlay?.name { show.setOverlay(entry) }
    case .editedSet(let timeline):
      guard timeline.file?.path == show.set?.file?.path else { return }
      display.error = nil
      show.edit(set: timeline)
    case .brokenEdit(let message):
      display.error = message
      effects.append(.window(.report(message)))
    }
    followChanges()
  }

  /// Everything that belongs to a scene moves with it.
  private mutating func followChanges() {
    while let change = show.nextChange() {
      display.error = nil
      interface.panel.cancelDrag()
      remote.knobs.letGo()
      switch change {
      case .choice:
        hands.startAfresh()
        display.say(show.history.entry.title(of: show.history.entry.scene))
      case .cue:
        hands.startAfresh()
        interface.panel.close()
      case .edit(let match, let stage): hands.mapper.follow(match, on: stage)
      }
    }
  }

  /// Brings the rest up to the stage as the tick has left it.
  private mutating func settle() {
    if show.isOnAutopilot {
      hands.rest(on: mixer.stage)
      if !jammer.isOn { remote.axes = Axes() }
    }
    interface.panel.list(hands.mapper, on: mixer.stage, size: interface.size)
    if remote.learning != nil {
      remote.learning = interface.panel.target(hands.mapper, in: mixer.stage.scene)
    }
    display.tick(touched: show.isOnAutopilot || jammer.isOn ? nil : hands.mapper.touched)
  }

  // MARK: Buttons

  /// The player takes over from exactly what is on screen.
  private mutating func takeOver() {
    show.autopilot?.pause()
    idleTicks = 0
  }

  /// What a control does where no page has a use for it.
  private mutating func perform(_ control: Control, seat: Int) {
    guard options.bindings.offered.contains(control) else { return }
    if let index = control.jumpIndex { return jump(to: index) }
    if let hit = control.hit { return jammer.strike(hit) }
    switch control {
    // These leave the demo playing, so that it can be recorded, saved or filled to the screen.
    case .help: interface.isHelpOpen ? interface.closePage() : interface.open(.help)
    case .menu:
      interface.open(
        .menu(
          Menu(
            music: interface.music, isListening: show.listener.isListening,
            hasFavourites: !interface.favourites.isEmpty)))
    case .browser: effects.append(.listScenes)
    case .close:
      interface.hasPageOpen || interface.isPanelOpen ? interface.close() : perform(.quit, seat: seat)
    case .quit: effects.append(.window(.quit))
    case .fullscreen: effects.append(.window(.toggleFullscreen))
    case .picture: effects.append(.window(.savePicture))
    case .record: effects.append(.toggleRecording)
    case .save: effects.append(.saveScene)
    case .demo: toggleDemo()
    case .learn: toggleLearning()
    case .jam:
      jammer = Jammer(isOn: !jammer.isOn)
      interface.close()
      display.showJam(isOn: jammer.isOn)
    case .calmer, .wilder:
      jammer.cutOnNextBeat(to: control == .calmer ? .calm : .wild, on: mixer.stage)
      if show.autopilot == nil { effects.append(.open(.demo)) }
    case .palette where jammer.isOn, .undo where jammer.isOn:
      _ = hands.tap(control, seat: seat, among: 1, on: show.upcoming.stage, into: &show.commands)
    case .pause, .nextSong, .previousSong, .shuffle: playMusic(control)
    case .blackout:
      show.commands.append(.blackout(!show.upcoming.blackout.isOn))
      display.dismissNotice()
    case .tap:
      show.listener.metronome.tap()
      display.showTempo()

    case .previousScene, .nextScene: stepScenes(by: control.sceneStep)
    case .panel:
      takeOver()
      interface.togglePanel(seat: seat)
      if interface.isPanelOpen { display.dismissNotice() }
    default:
      takeOver()
      play(control, seat: seat)
    }
  }

  private mutating func play(_ control: Control, seat: Int) {
    let stage = show.upcoming.stage
    let news = hands.tap(control, seat: seat, among: devices.intents.count, on: stage, into: &show.commands)
    if let news { display.say(news) }
  }

  private mutating func rumble(_ rumble: Rumble) {
    if options.bindings.rumbles { effects.append(.window(.rumble(rumble))) }
  }

  private mutating func hold(_ control: Control, seat: Int) {
    switch control {
    case .record: effects.append(.keepRecentPast)
    case .panel: if !interface.take(.browser) { perform(.browser, seat: seat) }
    case .help:
      if interface.isHelpOpen || !interface.take(.menu) {
        perform(interface.isHelpOpen ? .quit : .menu, seat: seat)
      }
    case .tap:
      show.listener.metronome.handBack()
      display.showTempo()
    case .undo where interface.isChoosing: break
    default:
      takeOver()
      if let news = hands.hold(control, on: show.upcoming.stage, into: &show.commands) { display.say(news) }
    }
  }

  private mutating func playMusic(_ control: Control) {
    guard var music = interface.music else { return }
    if control == .pause { music.isPaused.toggle() }
    if control == .shuffle { music.isShuffled.toggle() }
    interface.music = music
    switch control {
    case .pause:
      effects.append(.window(.music(.pause(music.isPaused))))
      display.say(music.isPaused ? "paused" : "playing")
    case .shuffle:
      effects.append(.window(.music(.shuffle(music.isShuffled))))
      display.say(music.isShuffled ? "shuffled" : "in order")
    default: effects.append(.window(.music(control == .nextSong ? .next : .previous)))
    }
  }

  private mutating func toggleDemo() {
    if show.isOnAutopilot {
      if show.set != nil { show.autopilot?.stop() } else { show.autopilot = nil }
      return display.say("demo stopped")
    }
    show.autopilot?.resume()
    if show.autopilot == nil { effects.append(.open(.demo)) }
    interface.closePage()
    display.say("demo")
  }

  private mutating func toggleLearning() {
    guard options.hasMIDI else { return display.say("start with --midi to learn a knob") }
    remote.learning =
      remote.learning == nil ? interface.panel.target(hands.mapper, in: mixer.stage.scene) : nil
    display.say(
      remote.learning != nil ? "move a knob, or hit a pad" : "to learn, choose a row of the panel first")
  }

  // MARK: Choosing a scene

  /// Within the playlist that the user opened, if there is one.
  private mutating func stepScenes(by steps: Int) {
    takeOver()
    guard show.set != nil, let index = show.autopilot?.neighbour(by: steps) else {
      return effects.append(.open(.neighbour(steps: steps)))
    }
    jump(to: index)
  }

  private mutating func choose(_ scene: ListedScene) {
    guard let index = show.set.flatMap({ scene.position(among: $0.entries.map(\.name)) }) else {
      return effects.append(.open(.listed(scene)))
    }
    jump(to: index)
  }

  /// To an entry of the open playlist, or else to a favourite.
  private mutating func jump(to index: Int) {
    guard let entries = show.set?.entries else {
      guard index < interface.favourites.count else {
        return display.say("there is no favourite \(index + 1); mark some in the browser")
      }
      return effects.append(.open(.named(interface.favourites[index])))
    }
    guard index < entries.count else { return display.say("the playlist has no entry \(index + 1)") }
    if let entry = show.autopilot?.go(to: index) { effects.append(.open(.entry(entry))) }
  }
}
