import PhaseloopBase
import PhaseloopEngine
import PhaseloopPosix

extension LivePlayer {
  /// Does what anyone has asked for.
  mutating func serve(_ request: Request) {
    // A sender's clock runs on with nobody there.
    if case .clock = request {} else { idleTicks = 0 }
    switch request {
    case .press(let control, let seat): press(control, seat: seat)
    case .hold(let control, let seat): hold(control, seat: seat)
    case .closePages: interface.close()
    case .push: if !jammer.isOn { takeOver() }

    case .set(let values):
      for (id, value) in values {
        mapper.place([id], within: \.motion.limits, on: mixer.stage) { _ in value }
      }
      takeOver()
    case .move(let fader, let share):
      fader.move(to: share, with: &mapper, on: mixer.stage)
      takeOver()
    case .turn(let knob, let fader, let before, let position):
      let hasMoved = knobs.turn(
        knob, from: before, to: position, fader: fader, mapper: &mapper, on: mixer.stage)
      if hasMoved { takeOver() } else { display.show(fader.ids[0]) }
    case .strike(let pad, let fader, let force):
      knobs.strike(pad, force: force, fader: fader, mapper: &mapper, on: mixer.stage)
      takeOver()

    case .tempo(let bpm): show.listener.metronome.set(bpm: bpm)
    case .clock(let message, let port): show.listener.metronome.midiClock.receive(message, from: port)

    case .scene(let cue, .now): go(to: cue)
    case .scene(let cue, let timing): show.programme.waiting.add(cue, timing, on: mixer.stage.beatClock)
    case .holdProgramme(let isOn): show.programme.hold(isOn)
    case .fade(let seconds): show.programme.fade = seconds
    case .transition(let transition): show.programme.transition = transition
    case .black(let isOn): if isOn != show.upcoming.blackout.isOn { show.commands.append(.blackout(isOn)) }
    case .overlayAlpha(let places, let level, let seconds):
      for place in places { show.overlays.fade(place, to: level, over: seconds) }
    case .overlayText(let places, let text):
      for place in places { show.overlays.reword(place, to: text) }

    case .learn(let control, let target):
      effects.append(.keepSetting(control.name, value: JSON(target), section: "midi"))
      display.say("\(control.name) now moves \(target)")
    case .listen(let source): listen(to: source)
    case .taste(let key): remember(key)
    case .dislike: dislike()

    case .effect(let effect): effects.append(effect)
    }
  }

  /// Keeps a part of the taste that has been changed, and acts on it.
  private mutating func remember(_ key: Taste.Key) {
    let taste = interface.taste
    effects.append(.keepSetting(key.rawValue, value: taste.json(of: key), section: key.section))
    switch key {
    case .listen: break
    case .delay: effects.append(.window(.sound(.delay(milliseconds: taste.delay))))
    case .lyrics: display.say(taste.showsLyrics ? "lyrics show for songs that have them" : "no lyrics")
    case .mood, .ground, .pace, .dropped:
      if key != .dropped, show.programme.state == .empty { go(to: .demo) }
      show.programme.amend(isUrgent: key != .dropped) { $0.wishes = taste.allWishes }
    }
  }

  private mutating func dislike() {
    let name = show.history.name
    interface.taste.dropped = interface.taste.dropped.filter { $0 != name } + [name]
    remember(.dropped)
    display.say("no more \(show.title); Settings can bring it back")
    go(to: .next)
  }

  /// Within the playlist that the user opened, if there is one. Anything else has to be read first.
  mutating func go(to cue: Cue) {
    var cue = cue
    switch (cue, show.programme.set?.entries) {
    case (.listed(let name), let entries?):
      cue = entries.firstIndex { Path.stem(of: $0.name).matches(name) }.map(Cue.position) ?? cue
    case (.shortcut(let index), let entries?):
      guard index < entries.count else { return display.say("the playlist has no entry \(index + 1)") }
      cue = .position(index)
    case (.shortcut(let index), nil):
      guard index < interface.favourites.count else {
        return display.say("there is no favourite \(index + 1); mark some in the browser")
      }
      cue = .named(interface.favourites[index])
    default: break
    }
    if let rest = show.programme.answer(cue) { effects.append(.open(rest)) }
  }

  private mutating func listen(to source: SoundChoice) {
    // The microphone is never opened unasked.
    if source != .mic {
      interface.taste.source = source
      remember(.listen)
    }
    effects.append(.window(.sound(.listen(to: source))))
    if source == .nothing { display.say("not listening") } else { show.listener.startAfresh() }
  }
}
