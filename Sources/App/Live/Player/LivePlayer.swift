import PhaseloopBase
import PhaseloopEngine

/// Live play, as a value: events and sound go in, and commands and effects come out.
///
/// An event passes the guest filter, and waits in the queue for the next tick. There the interface takes what is its
/// own, and the mapper gets the rest. Only then may the scene change, and then the show steps. So between ticks,
/// everything here belongs to the scene on the mixer's stage.
package struct LivePlayer {
  private static let mostRemoteEvents: Int = 4096
  /// With no control touched for this long, the demo takes back over.
  private static let patience: Int = Tick.count(in: 30)

  package internal(set) var show: Show
  package internal(set) var interface: Interface
  package internal(set) var mapper: InputMapper = InputMapper()
  package internal(set) var jammer: Jammer
  /// How much of a loop has been rendered, while one is.
  package var loopProgress: Double?
  package private(set) var ticks: Int = 0
  let options: LiveOptions
  private var guestFilter: GuestFilter?
  /// Whether the owner opened one scene, and no playlist or take.
  private let opensAlone: Bool
  var devices: Devices
  var remote: Remote
  var display: Display
  var triggers: Triggers = Triggers()
  var knobs: Knobs = Knobs()
  /// Whoever acted last, whose chosen layer the display speaks of.
  var lastSeat: Int = 0
  /// For mutations.
  var random: SeededRandom
  private var events: [InputEvent] = []
  var arrivals: [Arrival] = []
  var effects: [Effect] = []
  var idleTicks: Int = 0

  package init(_ timeline: Timeline, options: LiveOptions) {
    guestFilter = options.hasGuests ? GuestFilter(owners: options.bindings) : nil
    var options = options
    if options.hasGuests { options.bindings.keepHarmless() }
    self.options = options
    opensAlone = timeline.length == nil
    show = Show(
      options.taste.applied(to: timeline), isListening: options.soundSource != nil, gain: options.gain)
    show.history.keepsChanges = !options.hasGuests
    interface = Interface(options: options)
    random = SeededRandom(seed: options.seed)
    jammer = Jammer(isOn: options.startsInJam)
    devices = Devices(bindings: options.bindings)
    remote = Remote(bindings: options.bindings.midi)
    display = Display(options: options)
  }

  package var mixer: SceneMixer { show.mixer }
  package var wantsCursor: Bool {
    interface.hasCursor || (jammer.isOn && jammer.pointer != .zero && idleTicks < 2 * Tick.rate)
  }

  /// The layers that the display speaks of.
  var choice: LayerChoice { mapper[seat: interface.isPanelOpen ? interface.panel.seat : lastSeat] }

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

  package mutating func beginDroppedMusic() {
    show.listener.startAfresh()
    interface.sound = nil
    interface.music = nil
    interface.offerTicks = 0
    if options.dropStartsDemo, show.programme.state == .empty { go(to: .demo) }
  }

  /// Nil while no sound file is playing.
  package mutating func noteMusic(hasSeveralSongs: Bool?) {
    interface.music = hasSeveralSongs.map { interface.music ?? Interface.Music(hasSeveralSongs: $0) }
  }

  /// Those that have sound open, for the user to choose one to listen to.
  package mutating func offer(programs: [String]) {
    programs.isEmpty ? display.say("no other program is playing sound") : interface.show(programs: programs)
  }

  /// For the media keys, the menu and the desktop's controls alike.
  package mutating func follow(_ request: MusicRequest) {
    guard let music = interface.music else { return }
    switch request {
    case .pause(music.isPaused), .shuffle(music.isShuffled): return
    case .togglePause: return follow(.pause(!music.isPaused))
    case .pause(let isOn):
      interface.music?.isPaused = isOn
      display.say(isOn ? "paused" : "playing")
    case .shuffle(let isOn):
      interface.music?.isShuffled = isOn
      display.say(isOn ? "shuffled" : "in order")
    case .next, .previous: break
    }
    idleTicks = 0
    effects.append(.window(.sound(.music(request))))
  }

  /// For a director, it is a new start.
  package mutating func beginSong() { show.programme.beginSong() }

  /// Says something on screen and in the terminal.
  package mutating func announce(_ message: String) {
    display.say(message)
    effects.append(.window(.report(message)))
  }

  /// The same, but not in the terminal.
  package mutating func show(notice: String) { display.say(notice) }

  package func drawDisplay(
    over list: inout DrawList, recorded: Seconds?, artwork: any ArtworkSource,
    thumbnails: (any ThumbnailSource)? = nil
  ) {
    let unit = list.size.displayUnit
    // The list is handed over and back, so that nothing is copied.
    var sketch = Sketch(list: consume list, artwork: artwork, unit: unit)
    display.draw(self, recorded: recorded, thumbnails: thumbnails, with: &sketch)
    list = sketch.list
  }

  // MARK: The tick

  /// `blocks` are what was heard since the last tick; nil when there is no source. A file has a `place`.
  package mutating func tick(hearing blocks: [[Sample]]? = nil, at place: SongPlace? = nil) {
    ticks += 1
    if guestFilter?.tick() == true { effects.append(.window(.quit)) }
    show.listener.isJamming = jammer.isOn
    devices.isJamming = jammer.isOn && !interface.hasCursor && !interface.isHelpOpen && !interface.isOffering
    interface.isListening = show.listener.isListening
    interface.isPlayingTake = show.history.entry.take != nil
    for event in events { route(event) }
    events.removeAll(keepingCapacity: true)
    remote.endTick()
    readDevices()
    while !interface.requests.isEmpty { serve(interface.requests.removeFirst()) }
    carryOnWhenIdle()
    while !arrivals.isEmpty { takeUp(arrivals.removeFirst()) }
    while let cue = show.nextDueCue() { go(to: cue) }
    jammer.tick(
      intents, hasSticks: !interface.hasCursor, on: mixer.stage, underTake: show.programme.take != nil,
      into: &show.overrulingCommands)

    let drop = mixer.stage.dialled.sound[.drop]
    do { try show.tick(hearing: blocks, at: place) } catch { announce("skipping \(error)") }
    followChanges()
    // With no source, any sound is a take's.
    for case .sound(let frame) in show.lastCommands where blocks == nil && !frame.samples.isEmpty {
      effects.append(.window(.sound(.speak(frame.samples))))
    }
    if jammer.isOn, mixer.stage.dialled.sound[.drop] > drop + 0.5 { rumble(.drop) }
    for seat in JamControls.Channel.seats.indices
    where jammer.isOn && mixer.stage.jam.isRewarded(seat: seat) && devices.pad(inSeat: seat) != nil {
      rumble(.reward, seat: seat)
    }
    settle()
  }

  private mutating func carryOnWhenIdle() {
    idleTicks += 1
    if idleTicks == Self.patience {
      remote.axes = Axes()
      if options.hasGuests { undoGuests() }
    }
    guard idleTicks >= Self.patience, [.playing, .paused].contains(show.programme.state) else { return }
    interface.closePage()
    // A piece that loops is being played, even with no hand on it.
    let isLooping =
      !options.hasGuests && !mixer.stage.gestures.isEmpty
      && mixer.stage.gestures != mixer.stage.scene.gestures
    if show.programme.state == .paused, !isLooping, !show.programme.isHeld { show.programme.resume() }
  }

  private mutating func undoGuests() {
    interface.close()
    (mapper, knobs) = (InputMapper(), Knobs())
    remote.held = []
    restartJam(isOn: options.startsInJam)
    if opensAlone { show.programme.load(nil) }
    show.reset()
    follow(.pause(false))
    // That was nobody's input.
    idleTicks = Self.patience
  }

  private mutating func takeUp(_ arrival: Arrival) {
    switch arrival {
    case .opened(let timeline):
      if timeline.file != nil, !options.hasOverlay { show.setOverlays(timeline.overlays) }
      show.open(interface.taste.applied(to: timeline))
    case .chosen(let entry):
      idleTicks = 0
      show.go(to: entry)
    case .demo(let timeline): show.start(demo: interface.taste.applied(to: timeline))
    case .shelf(let shelf, let items): interface.show(items, of: shelf, playing: show.history.name)
    case .liked(let entry):
      interface.favourites.append(entry.name)
      if show.programme.set == nil { show.programme.amend(isUrgent: false) { $0.add(favourite: entry) } }
    // What is on show may have changed while a file was being read.
    case .editedScene(let entry): if entry.name == show.history.name { show.edit(entry) }
    case .editedOverlays(let entries):
      if entries.map(\.name) == show.overlays.entries.map(\.name) { show.setOverlays(entries) }
    case .editedSet(let timeline):
      guard timeline.file?.path == show.programme.set?.file?.path else { return }
      display.error = nil
      if !options.hasOverlay { show.setOverlays(timeline.overlays) }
      show.edit(set: interface.taste.applied(to: timeline))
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
      knobs = Knobs()
      switch change {
      case .choice:
        mapper = InputMapper()
        display.say(show.history.entry.title(of: show.history.entry.scene))
      case .cue:
        mapper = InputMapper()
        interface.panel.close()
      case .edit(let match, let stage): mapper.follow(match, on: stage)
      }
    }
  }

  /// Brings the rest up to the stage as the tick has left it.
  private mutating func settle() {
    if show.isOnAutopilot {
      triggers.takeOver(mixer.stage)
      if !jammer.isOn { remote.axes = Axes() }
    }
    interface.panel.list(mapper, on: mixer.stage, size: interface.size)
    if remote.learning != nil {
      remote.learning = interface.panel.target(mapper, in: mixer.stage.scene)
    }
    display.tick(
      touched: show.isOnAutopilot || jammer.isOn ? nil : mapper.touched, isOffering: interface.isOffering)
  }
}
