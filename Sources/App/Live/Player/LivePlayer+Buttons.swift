import PhaseloopBase
import PhaseloopEngine

// What each button does.
extension LivePlayer {
  /// The player takes over from exactly what is on screen.
  mutating func takeOver() {
    show.programme.pause()
    idleTicks = 0
  }

  /// What a control does where no page has a use for it.
  mutating func press(_ control: Control, seat: Int) {
    guard options.bindings.offered.contains(control) else { return }
    if let cue = control.cue { return go(to: cue) }
    if let hit = control.hit { return jammer.strike(hit, seat: seat) }
    switch control {
    // These leave the demo playing, so that it can be recorded, saved or filled to the screen.
    case .help: interface.isHelpOpen ? interface.closePage() : interface.open(.help(isWhole: false))
    case .menu: interface.open(.home(Home()))
    case .browser: serve(.effect(.list(.scenes)))
    case .close:
      interface.hasPageOpen || interface.isPanelOpen ? interface.goBack() : press(.quit, seat: seat)
    case .quit: effects.append(.window(.quit))
    case .fullscreen: effects.append(.window(.toggleFullscreen))
    case .picture: effects.append(.window(.savePicture))
    case .record: effects.append(.toggleRecording)
    case .save: effects.append(.saveScene)
    case .demo: toggleDemo()
    case .learn: toggleLearning()
    case .jam:
      restartJam(isOn: !jammer.isOn)
      // It has the place of the jam's card, and two of its buttons.
      interface.offerTicks = 0
      interface.close()
      display.showJam(isOn: jammer.isOn)
    case .calmer, .wilder:
      serve(.scene(.cut(control == .calmer ? .calm : .wild), .onBeat))
      if show.programme.state == .empty { go(to: .demo) }
    case .palette where jammer.isOn, .undo where jammer.isOn: _ = play(control, seat: seat)
    case .pause: follow(.togglePause)
    case .nextSong: follow(.next)
    case .previousSong: follow(.previous)
    case .shuffle: follow(.shuffle(interface.music?.isShuffled == false))
    case .blackout:
      show.commands.append(.blackout(!show.upcoming.blackout.isOn))
      display.dismissNotice()
    case .tap:
      show.listener.metronome.tap()
      display.showTempo()
    case .panel:
      takeOver()
      interface.togglePanel(seat: seat)
      if interface.isPanelOpen { display.dismissNotice() }
    default:
      takeOver()
      if let news = play(control, seat: seat) { display.say(news) }
    }
  }

  /// Returns what happened, in words; nil for a control that does nothing to a scene.
  mutating func play(_ control: Control, seat: Int) -> String? {
    let stage = show.upcoming.stage
    lastSeat = seat
    switch control {
    case .previousLayer, .nextLayer:
      mapper[seat: seat].step(by: control == .nextLayer ? 1 : -1, in: stage.scene)
      let who = devices.intents.count > 1 ? "player \(seat + 1)  ·  " : ""
      return who
        + (mapper[seat: seat].layer.map { "layer: " + stage.scene.title(ofLayer: $0) } ?? "all layers")
    case .mutate:
      mapper.mutate(stage, seat: seat, seed: random.next())
      return "mutate"
    case .undo: return mapper.undo(stage, into: &show.commands) ? "undo" : "nothing to undo"
    case .gesture: return mapper.togglePass(on: stage, into: &show.commands)
    case .palette: return "palette: " + mapper.nextPalette(stage)
    default: return nil
    }
  }

  mutating func restartJam(isOn: Bool) {
    jammer = Jammer(isOn: isOn)
    show.programme.waiting.cancel(.onBeat)
  }

  /// With no `seat`, or one that has no pad, every pad shakes.
  mutating func rumble(_ rumble: Rumble, seat: Int? = nil) {
    var rumble = rumble
    rumble.pad = seat.flatMap(devices.pad)
    if options.bindings.rumbles { effects.append(.window(.rumble(rumble))) }
  }

  mutating func hold(_ control: Control, seat: Int) {
    switch control {
    case .record: effects.append(.keepRecentPast)
    case .panel: if !interface.take(.browser) { press(.browser, seat: seat) }
    case .help: if !interface.take(.menu) { press(interface.isHelpOpen ? .quit : .menu, seat: seat) }
    case .tap:
      show.listener.metronome.handBack()
      display.showTempo()
    case .undo where !interface.hasPageOpen:
      takeOver()
      mapper.reset(show.upcoming.stage, into: &show.commands)
      display.say("back to the scene's own values")
    case .gesture:
      takeOver()
      mapper.clearGestures(on: show.upcoming.stage, into: &show.commands)
      display.say("gestures cleared")
    default: break
    }
  }

  private mutating func toggleDemo() {
    if show.isOnAutopilot {
      if show.programme.set != nil { show.programme.stop() } else { show.programme.load(nil) }
      return display.say("demo stopped")
    }
    go(to: show.programme.state == .empty ? .demo : .next)
    interface.closePage()
    display.say("demo")
  }

  private mutating func toggleLearning() {
    guard options.hasMIDI else { return display.say("start with --midi to learn a knob") }
    remote.learning = remote.learning == nil ? interface.panel.target(mapper, in: mixer.stage.scene) : nil
    display.say(
      remote.learning != nil ? "move a knob, or hit a pad" : "to learn, choose a row of the panel first")
  }
}
