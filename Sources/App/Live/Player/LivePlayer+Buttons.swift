import PhaseloopBase
import PhaseloopEngine

// What the buttons do.

extension LivePlayer {
  mutating func tap(_ control: Control) {
    if !tapOnPage(control) { perform(control) }
  }

  /// What a control does where no page has a use for it.
  mutating func perform(_ control: Control) {
    guard control.isForGuests || !options.isKiosk else { return }
    if let index = control.jumpIndex { return jump(to: index) }
    // These leave the demo playing, so that it can be recorded, saved or filled to the screen.
    switch control {
    case .help where page?.isHelp == true: page = nil
    case .help: open(.help)
    case .menu: open(.menu(Menu()))
    case .browser: effects.append(.listScenes)
    case .fullscreen: effects.append(.window(.toggleFullscreen))
    case .picture: effects.append(.window(.savePicture))
    case .record: effects.append(.toggleRecording)
    case .save: effects.append(.saveScene)
    case .demo: toggleDemo()
    case .blackout:
      commands.append(.blackout(!upcoming.blackout.isOn))
      display.dismissNotice()
    case .tap:
      listener.metronome.tap()
      display.showTempo()
    case .learn:
      remote.isLearning = options.hasMIDI && panel.isOpen && panel.key != nil && !remote.isLearning
      let advice =
        options.hasMIDI ? "to learn, choose a row of the panel first" : "start with --midi to learn a knob"
      display.say(remote.isLearning ? "move a knob, or hit a pad" : advice)
    case .close where page != nil || panel.isOpen || options.isKiosk: closeWhatIsOpen()
    case .close, .quit: effects.append(.window(.quit))
    default:
      takeOver()
      play(control)
    }
  }

  mutating func hold(_ control: Control) {
    switch control {
    case .undo where !isChoosing:
      takeOver()
      mapper.reset(upcoming.stage, into: &commands)
      display.say("back to the scene's own values")
    case .gesture:
      takeOver()
      mapper.clearGestures(on: upcoming.stage, into: &commands)
      display.say("gestures cleared")
    case .tap:
      listener.metronome.handBack()
      display.showTempo()
    case .record where !options.isKiosk: effects.append(.keepRecentPast)
    case .quit: effects.append(.window(.quit))
    case .panel: tap(.browser)
    case .help: page?.isHelp == true ? tap(.quit) : tap(.menu)
    default: break
    }
  }

  mutating func closeWhatIsOpen() {
    page = nil
    panel.close()
    remote.isLearning = false
  }

  mutating func play(_ control: Control) {
    let stage = upcoming.stage
    switch control {
    case .previousLayer, .nextLayer:
      mapper.choice.step(by: control == .nextLayer ? 1 : -1, in: stage.scene)
      let who = devices.intents.count > 1 ? "player \(mapper.seat + 1)  ·  " : ""
      display.say(
        who + (mapper.choice.layer.map { "layer: " + stage.scene.title(ofLayer: $0) } ?? "all layers"))
    case .previousScene: sceneSteps -= 1
    case .nextScene: sceneSteps += 1
    case .mutate:
      mapper.mutate(stage, seed: random.next())
      display.say("mutate")
    case .undo: display.say(mapper.undo(stage, into: &commands) ? "undo" : "nothing to undo")
    case .gesture: display.say(mapper.togglePass(on: stage, into: &commands))
    case .palette: display.say("palette: " + mapper.nextPalette(stage))
    case .panel where panel.isOpen: closeWhatIsOpen()
    case .panel:
      panel.isOpen = true
      panel.seat = mapper.seat
      page = nil
      display.dismissNotice()
    default: break
    }
  }

  private mutating func toggleDemo() {
    if isOnAutopilot {
      if autopilot?.isSet == true { autopilot?.stop() } else { autopilot = nil }
      return display.say("demo stopped")
    }
    autopilot?.resume()
    if autopilot == nil { effects.append(.openDemo) }
    page = nil
    display.say("demo")
  }
}
