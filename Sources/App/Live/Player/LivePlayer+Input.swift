import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix
import PhaseloopStorage

// Events go to their devices, and what those ask for is served.
extension LivePlayer {
  mutating func route(_ event: InputEvent) {
    switch event {
    case .quit: effects.append(.window(.quit))
    case .toggleFullscreen: effects.append(.window(.toggleFullscreen))
    case .windowChanged: break
    case .dropped(let path):
      let isScene = ["json", "take"].contains(Path.suffix(of: path)) || LookFile.isOne(path)
      if isScene { go(to: .file(path)) } else { effects.append(.window(.sound(.play(paths: [path])))) }

    case .key(let name, let isDown, let withControl):
      devices.key(name, isDown: isDown, withControl: withControl)
      if isDown { display.labels.isOnPad = false }
    case .keyboardChanged(let labels): display.labels.printed = labels
    case .focusLost:
      devices.release(pad: nil)
      jammer.isPointerDown = false
    case .padButton(let pad, let name, let isDown):
      devices.button(name, ofPad: pad, isDown: isDown)
      if isDown { display.notePadTouch() }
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
      display.labels.isOnPad = false
      point(at: pixel)
      jammer.isPointerDown = !interface.hasCursor
      if interface.panel.press(at: pixel, mapper: &mapper, in: mixer.stage.scene) { takeOver() }
      interface.point(at: pixel, clicking: true)
    case .wheel(let steps): interface.scroll(by: steps)

    case .midi(let port, let bytes):
      for request in remote.requests(forMIDI: bytes, from: port, in: mixer.stage.scene) { serve(request) }
    case .osc(let packet):
      for message in remote.expand(packet, in: show) {
        do {
          if let request = try remote.request(for: message, in: show) { serve(request) }
        } catch {
          effects.append(.complain(error, address: message?.address))
        }
      }
    }
  }

  private mutating func point(at pixel: SIMD2<Double>) {
    guard jammer.isOn, !interface.hasCursor else { return }
    jammer.point(at: pixel, in: interface.size)
    idleTicks = 0
  }

  /// The players', with what MIDI and OSC hold in the first.
  var intents: [Intent] {
    var intents = devices.intents
    if remote.axes != Axes() { intents[0].axes.add(remote.axes) }
    if !remote.held.isEmpty { intents[0].down.formUnion(remote.held) }
    return intents
  }

  mutating func readDevices() {
    devices.tick(wantsArrows: interface.hasCursor, isHelpOpen: interface.isHelpOpen)
    if !devices.intents.allSatisfy(\.isIdle) { idleTicks = 0 }
    let editsScene = !interface.isChoosing && (!jammer.isOn || interface.isPanelOpen)
    if editsScene && devices.intents.contains(where: \.isMoving) || interface.panel.isDragging { takeOver() }
    let intents = intents
    interface.move(holding: intents.first { $0.direction != .zero }?.direction ?? .zero)

    if !show.isOnAutopilot || (jammer.isOn && show.programme.take == nil) {
      for (seat, intent) in intents.enumerated() where editsScene && intent.isMoving {
        lastSeat = seat
        mapper.push(intent.axes, seat: seat, on: mixer.stage)
      }
      interface.panel.tick(intents, mapper: &mapper, on: mixer.stage)
      mapper.tick(on: mixer.stage, into: &show.commands)
      triggers.tick(intents.reduce(into: Axes()) { $0.add($1.axes) }, on: mixer.stage, into: &show.commands)
    }
    var sceneSteps = 0
    for (seat, intent) in intents.enumerated() {
      for control in intent.taps where !interface.take(control, isOnPad: display.labels.isOnPad) {
        if control.sceneStep == 0 { serve(.press(control, seat: seat)) }
        if let hit = control.hit { rumble(.of(hit), seat: seat) }
        sceneSteps += control.sceneStep
      }
      for control in intent.holds { serve(.hold(control, seat: seat)) }
    }
    if sceneSteps != 0 { serve(.scene(.step(sceneSteps))) }
    if mapper.pass?.recorder.isFull == true, let news = play(.gesture, seat: 0) { display.say(news) }
  }
}
