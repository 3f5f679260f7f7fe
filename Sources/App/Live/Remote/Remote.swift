import PhaseloopBase
import PhaseloopEngine

/// MIDI and OSC, which move the same things as the hands do.
struct Remote {
  /// What a message asks of the rest of the player.
  enum Request {
    /// It has moved something on the scene.
    case takeOver
    /// It holds a stick or a trigger.
    case push
    /// It has moved something else.
    case wake
    case press(Control)
    case scene(ListedScene)
    case order(Operator.Order)
    /// A knob has yet to catch up with this.
    case show(ParameterID)
    case learned(MIDIControl, target: String)
    case complain(OSCRequest.Complaint, address: String?)
  }

  /// Each stays where it was put.
  var axes: Axes = Axes()
  /// The `[LAYER.]KEY` that the next knob or pad is taught, while one is to be.
  var learning: String?
  /// The bits of the hits that are held down.
  var held: UInt64 = 0
  var knobs: Knobs
  /// The last change of scene that was asked for. It waits for the fade before it, so that a flood costs little.
  private var sceneWish: Request?
  private var requests: [Request] = []
  /// A button counts once in a tick.
  private var pressed: Set<Control> = []
  /// Each is tried against every address, so a tick takes only a few.
  private var patternsLeft: Int = mostPatterns
  private static let mostPatterns: Int = 8

  init(bindings: [MIDIControl: MIDIBinding]) { knobs = Knobs(bindings: bindings) }

  var hasSceneWish: Bool { sceneWish != nil }

  mutating func nextRequest() -> Request? {
    guard requests.isEmpty else { return requests.removeFirst() }
    if !pressed.isEmpty { pressed = [] }
    patternsLeft = Self.mostPatterns
    knobs.endTick()
    return nil
  }

  mutating func takeSceneWish() -> Request? { sceneWish.take() }

  // MARK: OSC

  mutating func follow(
    _ message: OSCMessage?, in mixer: SceneMixer, mapper: inout InputMapper, metronome: inout Metronome
  ) {
    var addresses: [String] = []
    if let message, let pattern = OSCPattern(message.address) {
      guard patternsLeft > 0 else { return }
      patternsLeft -= 1
      addresses = OSCRequest.addresses(on: mixer).filter(pattern.matches)
    }
    for own in addresses.isEmpty ? [message] : addresses.map({ OSCMessage($0, message?.arguments ?? []) }) {
      follow(own, on: mixer.stage, mapper: &mapper, metronome: &metronome)
    }
  }

  private mutating func follow(
    _ message: OSCMessage?, on stage: Stage, mapper: inout InputMapper, metronome: inout Metronome
  ) {
    do throws(OSCRequest.Complaint) {
      switch try OSCRequest(message) {
      case .set(let target, let value):
        let ids = stage.scene.movingParameters(target)
        guard !ids.isEmpty else { throw .unknownKey }
        mapper.place(ids, within: \.motion.limits, on: stage) { _ in value }
        requests.append(.takeOver)
      case .palette(let number, let name):
        for (key, place) in [(Scene.palette.key, number), (Scene.namedPalette.key, name)] {
          let id = ParameterID(layer: nil, key: key)
          mapper.place([id], within: \.motion.limits, on: stage) { _ in place ?? stage.baseValue(of: id) }
        }
        requests.append(.takeOver)
      case .dial(let index, let share):
        let dials = Fader.dials(of: stage.scene)
        guard index < dials.count else { throw .unknownKey }
        dials[index].move(to: share, with: &mapper, on: stage)
        requests.append(.takeOver)
      case .scene(let scene): sceneWish = .scene(scene)
      case .bpm(let bpm):
        metronome.set(bpm: bpm)
        requests.append(.wake)
      case .control(let control, let value): follow(control, at: value)
      case .order(let order): requests.append(.order(order))
      case .nothing: break
      }
    } catch {
      requests.append(.complain(error, address: message?.address))
    }
  }

  /// Moving an axis is a touch, but resting where it was put is none. A button's release does not count.
  private mutating func follow(_ control: Control, at value: Double) {
    if control.hit != nil { held = value > 0 ? held | control.bit : held & ~control.bit }
    if axes.hold(control, at: value) {
      if axes != Axes() { requests.append(.push) }
    } else if value > 0, control == .nextScene || control == .previousScene || control.jumpIndex != nil {
      sceneWish = .press(control)
      requests.append(.wake)
    } else if value > 0, pressed.insert(control).inserted {
      requests.append(.press(control))
    }
  }

  // MARK: MIDI

  mutating func follow(
    midi bytes: SIMD3<UInt8>, from port: Int, on stage: Stage, mapper: inout InputMapper,
    metronome: inout Metronome
  ) {
    let number = Int(bytes[1] & 0x7F)
    let value = Int(bytes[2] & 0x7F)
    let pad = MIDIControl(isPad: true, channel: Int(bytes[0] & 0x0F) + 1, number: number)
    let knob = MIDIControl(isPad: false, channel: pad.channel, number: number)
    switch bytes[0] {
    case 0xF8: metronome.midiClock.pulse(from: port)
    case 0xFA:
      metronome.midiClock.locate(sixteenths: 0, from: port)
      metronome.midiClock.run(from: port)
    case 0xFB: metronome.midiClock.run(from: port)
    case 0xFC: metronome.midiClock.stop(from: port)
    case 0xF2: metronome.midiClock.locate(sixteenths: value << 7 | number, from: port)
    case 0x80...0x8F: follow(pad, at: 0, on: stage, mapper: &mapper)
    case 0x90...0x9F: follow(pad, at: Double(value) / 127, on: stage, mapper: &mapper)
    // From 120 on they are not knobs, but orders such as "all notes off".
    case 0xB0...0xBF where number < 120:
      let (whole, position) = knobs.read(knob, value: value)
      follow(whole, at: position, on: stage, mapper: &mapper)
    default: break
    }
  }

  private mutating func follow(
    _ control: MIDIControl, at position: Double, on stage: Stage, mapper: inout InputMapper
  ) {
    if position > 0 || !control.isPad, let target = learning.take() {
      knobs.bindings[control] = .parameter(Target(target))
      requests.append(.learned(control, target: target))
    }
    if case .control(let bound) = knobs.bindings[control] {
      let isStick = StickAxis(rawValue: bound.rawValue) != nil && !control.isPad
      return follow(bound, at: isStick ? ((position * 127 - 64) / 63).rounded(toStep: 0.1) : position)
    }
    guard let fader = knobs.fader(for: control, at: position, in: stage.scene), let id = fader.ids.first
    else {
      return
    }
    if control.isPad {
      knobs.hit(control, force: position, fader: fader, mapper: &mapper, on: stage)
    } else if !knobs.turn(control, to: position, fader: fader, mapper: &mapper, on: stage) {
      return requests.append(.show(id))
    }
    requests.append(.takeOver)
  }
}

extension Double {
  /// So that a knob near its middle is at rest.
  fileprivate func rounded(toStep step: Double) -> Double { (self / step).rounded() * step }
}
