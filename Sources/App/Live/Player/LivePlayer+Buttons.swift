import PhaseloopBase

// What the buttons do.
extension LivePlayer {
  mutating func tap(_ control: Control) {
    // These leave the demo playing, so that it can be recorded, saved or filled to the screen.
    switch control {
    case .help: display.isHelpOpen.toggle()
    case .fullscreen: effects.append(.window(.toggleFullscreen))
    case .picture: effects.append(.window(.savePicture))
    case .record: effects.append(.toggleRecording)
    case .save: effects.append(.saveScene)
    case .demo: toggleDemo()
    case .tap:
      listener.metronome.tap()
      display.showTempo()
    case .close where display.isHelpOpen: display.isHelpOpen = false
    case .close where panel.isOpen: panel.close()
    case .close, .quit: effects.append(.window(.quit))
    default:
      takeOver()
      play(control)
    }
  }

  mutating func hold(_ control: Control) {
    switch control {
    case .undo:
      takeOver()
      mapper.reset(mixer.stage)
      display.say("back to the scene's own values")
    case .tap:
      listener.metronome.handBack()
      display.showTempo()
    case .record: effects.append(.keepRecentPast)
    case .help where display.isHelpOpen: effects.append(.window(.quit))
    case .help: display.isHelpOpen = true
    default: break
    }
  }

  private mutating func play(_ control: Control) {
    let stage = mixer.stage
    switch control {
    case .previousLayer, .nextLayer:
      mapper.choice.step(by: control == .nextLayer ? 1 : -1, in: stage.scene)
      display.say(mapper.choice.layer.map { "layer: " + stage.scene.title(ofLayer: $0) } ?? "all layers")
    case .previousScene: sceneSteps -= 1
    case .nextScene: sceneSteps += 1
    case .mutate:
      mapper.mutate(stage, seed: random.next())
      display.say("mutate")
    case .undo: display.say(mapper.undo(stage) ? "undo" : "nothing to undo")
    case .palette: display.say("palette: " + mapper.nextPalette(stage))
    case .panel where panel.isOpen: panel.close()
    case .panel:
      panel.isOpen = true
      display.isHelpOpen = false
      display.dismissNotice()
    default: break
    }
  }

  private mutating func toggleDemo() {
    if isOnAutopilot {
      autopilot = nil
      return display.say("demo stopped")
    }
    autopilot?.resume()
    if autopilot == nil { effects.append(.openDemo) }
    display.say("demo")
  }
}
