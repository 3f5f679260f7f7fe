import PhaseloopBase
import PhaseloopEngine

// MIDI and OSC, which move the same things as the hands do.

/// What is remembered of them from tick to tick.
struct Remote {
  var knobs: Knobs
  /// What has come since the last tick.
  var events: [InputEvent] = []
  /// Whether the next knob or pad is taught the panel's row.
  var isLearning: Bool = false
  /// The last change of scene that was asked for. It waits for the fade before it, so that a flood costs little.
  var scene: SceneWish?
  var complaints: Set<OSCRequest.Complaint> = []

  enum SceneWish {
    case listed(ListedScene)
    case control(Control)
  }
}

extension LivePlayer {
  mutating func followRemote() {
    guard !remote.events.isEmpty || remote.scene != nil else { return }
    mapper.seat = 0
    var pressed: [Control] = []
    for event in remote.events {
      if case .midi(let port, let bytes) = event { follow(midi: bytes, from: port, pressing: &pressed) }
      guard case .osc(let message) = event else { continue }
      do throws(OSCRequest.Complaint) { try follow(OSCRequest(message), pressing: &pressed) } catch {
        complain(of: error, in: message?.address)
      }
    }
    remote.events.removeAll(keepingCapacity: true)
    for control in pressed { perform(control) }
    guard mixer.outgoing.isEmpty, arrivals.isEmpty, let wish = remote.scene.take() else { return }
    switch wish {
    case .control(let control): perform(control)
    case .listed(let scene): choose(scene)
    }
  }

  package mutating func complainOfUnknownScene() { complain(of: .unknownScene, in: "/phaseloop/scene") }

  private mutating func complain(of complaint: OSCRequest.Complaint, in address: String?) {
    guard remote.complaints.insert(complaint).inserted else { return }
    let place = address.map { " (\(quoted($0)))" } ?? ""
    effects.append(.window(.report("OSC: ignoring \(complaint.rawValue)\(place), and any more like it")))
  }

  private mutating func follow(_ request: OSCRequest, pressing pressed: inout [Control]) throws(OSCRequest
    .Complaint)
  {
    let stage = mixer.stage
    switch request {
    case .set(let target, let value):
      let ids = stage.scene.movingParameters(target)
      guard !ids.isEmpty else { throw .unknownKey }
      takeOver()
      mapper.place(ids, within: \.motion.limits, on: stage) { _ in value }
    case .dial(let index, let share):
      let dials = Fader.dials(of: stage.scene)
      guard index < dials.count else { throw .unknownKey }
      takeOver()
      dials[index].move(to: share, with: &mapper, on: stage)
    case .scene(let scene): remote.scene = .listed(scene)
    case .bpm(let bpm):
      listener.metronome.set(bpm: bpm)
      idleTicks = 0
    case .control(let control, let value): follow(control, at: value, pressing: &pressed)
    }
  }

  /// An axis stays where it is put. A button counts once in a tick, and its release not at all.
  private mutating func follow(_ control: Control, at value: Double, pressing pressed: inout [Control]) {
    guard !devices.pushRemotely(control, to: value), value > 0 else { return }
    idleTicks = 0
    if control == .nextScene || control == .previousScene || control.jumpIndex != nil {
      remote.scene = .control(control)
    } else if control == .close {
      closeWhatIsOpen()
    } else if !pressed.contains(control) {
      pressed.append(control)
    }
  }

  // MARK: MIDI

  private mutating func follow(midi bytes: SIMD3<UInt8>, from port: Int, pressing pressed: inout [Control]) {
    let number = Int(bytes[1] & 0x7F)
    let value = Int(bytes[2] & 0x7F)
    func control(isPad: Bool) -> MIDIControl {
      MIDIControl(isPad: isPad, channel: Int(bytes[0] & 0x0F) + 1, number: number)
    }
    switch bytes[0] {
    case 0xF8: listener.metronome.midiClock.pulse(from: port)
    case 0xFA: listener.metronome.midiClock.locate(sixteenths: 0, from: port)
    case 0xF2: listener.metronome.midiClock.locate(sixteenths: value << 7 | number, from: port)
    case 0x80...0x8F: follow(control(isPad: true), at: 0, pressing: &pressed)
    case 0x90...0x9F: follow(control(isPad: true), at: Double(value) / 127, pressing: &pressed)
    // From 120 on they are not knobs, but orders such as "all notes off".
    case 0xB0...0xBF where number < 120:
      follow(control(isPad: false), at: Double(value) / 127, pressing: &pressed)
    default: break
    }
  }

  private mutating func follow(_ control: MIDIControl, at position: Double, pressing pressed: inout [Control])
  {
    if remote.isLearning, position > 0 || !control.isPad { learn(control) }
    if case .control(let bound) = remote.knobs.bindings[control] {
      let isStick = StickAxis(rawValue: bound.rawValue) != nil && !control.isPad
      return follow(
        bound, at: isStick ? ((position * 127 - 64) / 63).rounded(toStep: 0.1) : position, pressing: &pressed)
    }
    let stage = mixer.stage
    guard let fader = remote.knobs.fader(for: control, at: position, in: stage.scene),
      let id = fader.ids.first
    else { return }
    if control.isPad {
      remote.knobs.hit(control, force: position, fader: fader, mapper: &mapper, on: stage)
    } else if !remote.knobs.turn(control, to: position, fader: fader, mapper: &mapper, on: stage) {
      // It shows where the knob has to go.
      return display.show(id)
    }
    takeOver()
  }

  private mutating func learn(_ control: MIDIControl) {
    remote.isLearning = false
    guard panel.isOpen, let key = panel.key else { return }
    mapper.seat = panel.seat
    defer { mapper.seat = 0 }
    let name =
      mapper.choice.layer == nil
      ? key : mapper.choice.parameters(key: key, in: mixer.stage.scene).first?.text ?? key
    remote.knobs.bindings[control] = .parameter(Target(name))
    effects.append(.keepLearned(control, target: name))
    display.say("\(control.name) now moves \(name)")
  }
}

extension Double {
  /// So that a knob near its middle is at rest.
  fileprivate func rounded(toStep step: Double) -> Double { (self / step).rounded() * step }
}
