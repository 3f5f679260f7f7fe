import PhaseloopBase
import PhaseloopEngine

// What each button does.
extension LivePlayer {
  /// The player takes over from exactly what is on screen.
  mutating func takeOver() {
    show.autopilot?.pause()
    idleTicks = 0
  }

  /// What a control does where no page has a use for it.
  mutating func perform(_ control: Control, seat: Int) {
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
      // It has the place of the jam's card, and two of its buttons.
      interface.offerTicks = 0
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

  mutating func play(_ control: Control, seat: Int) {
    let stage = show.upcoming.stage
    let news = hands.tap(control, seat: seat, among: devices.intents.count, on: stage, into: &show.commands)
    if let news { display.say(news) }
  }

  mutating func rumble(_ rumble: Rumble) {
    if options.bindings.rumbles { effects.append(.window(.rumble(rumble))) }
  }

  mutating func hold(_ control: Control, seat: Int) {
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
  mutating func stepScenes(by steps: Int) {
    takeOver()
    guard show.set != nil, let index = show.autopilot?.neighbour(by: steps) else {
      return effects.append(.open(.neighbour(steps: steps)))
    }
    jump(to: index)
  }

  mutating func choose(_ scene: ListedScene) {
    guard let index = show.set.flatMap({ scene.position(among: $0.entries.map(\.name)) }) else {
      return effects.append(.open(.listed(scene)))
    }
    jump(to: index)
  }

  /// To an entry of the open playlist, or else to a favourite.
  mutating func jump(to index: Int) {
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
