import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix

// What the devices, the remote controls and the pages ask for in a tick.
extension LivePlayer {
  mutating func follow(_ event: InputEvent) {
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

  mutating func followRemote() {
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
  var intents: [Intent] {
    var intents = devices.intents
    if remote.axes != Axes() { intents[0].axes.add(remote.axes) }
    return intents
  }

  mutating func followDevices() {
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

  mutating func follow(_ choice: Interface.Choice) {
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

}
