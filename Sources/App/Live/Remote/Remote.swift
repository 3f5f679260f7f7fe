import PhaseloopBase
import PhaseloopEngine

/// Turns MIDI and OSC into requests. Like a pad, it also has sticks, triggers and hits that stay where they were put.
struct Remote {
  /// Each is tried against every address, so a tick takes only a few.
  private static let mostPatterns: Int = 8

  var axes: Axes = Axes()
  var held: Set<Control> = []
  /// The `[LAYER.]KEY` that the next knob or pad is taught, while one is to be.
  var learning: String?
  private var controller: MIDIController
  /// A button counts once in a tick.
  private var pressed: Set<Control> = []
  private var patternsLeft: Int = mostPatterns

  init(bindings: [MIDIControl: MIDIBinding]) { controller = MIDIController(bindings: bindings) }

  mutating func endTick() {
    if !pressed.isEmpty { pressed = [] }
    patternsLeft = Self.mostPatterns
    controller.endTick()
  }

  // MARK: OSC

  /// The messages that one with a pattern stands for. Any other stands for itself.
  mutating func expand(_ message: OSCMessage?, in show: Show) -> [OSCMessage?] {
    guard let message, let pattern = OSCPattern(message.address) else { return [message] }
    guard patternsLeft > 0 else { return [] }
    patternsLeft -= 1
    let addresses = Self.oscAddresses(on: show.mixer).filter(pattern.matches)
    return addresses.isEmpty ? [message] : addresses.map { OSCMessage($0, message.arguments) }
  }

  // MARK: MIDI

  mutating func requests(forMIDI bytes: SIMD3<UInt8>, from port: Int, in scene: Scene) -> [Request] {
    let number = Int(bytes[1] & 0x7F)
    let value = Int(bytes[2] & 0x7F)
    let pad = MIDIControl(isPad: true, channel: Int(bytes[0] & 0x0F) + 1, number: number)
    switch bytes[0] {
    case 0xF8: return [.clock(.pulse, port: port)]
    case 0xFA: return [.clock(.start, port: port)]
    case 0xFB: return [.clock(.resume, port: port)]
    case 0xFC: return [.clock(.stop, port: port)]
    case 0xF2: return [.clock(.position(sixteenths: value << 7 | number), port: port)]
    case 0x80...0x8F: return requests(for: pad, at: 0, in: scene)
    case 0x90...0x9F: return requests(for: pad, at: Double(value) / 127, in: scene)
    // From 120 on they are not knobs, but orders such as "all notes off".
    case 0xB0...0xBF where number < 120:
      let (knob, position) = controller.read(
        MIDIControl(isPad: false, channel: pad.channel, number: number), value: value)
      return requests(for: knob, at: position, in: scene)
    default: return []
    }
  }

  private mutating func requests(for control: MIDIControl, at position: Double, in scene: Scene) -> [Request]
  {
    var requests: [Request?] = []
    if position > 0 || !control.isPad, let target = learning.take() {
      controller.bindings[control] = .parameter(Target(target))
      requests.append(.learn(control, target: target))
    }
    if case .control(let bound) = controller.bindings[control] {
      let isStick = bound.stickAxis != nil && !control.isPad
      // In tenths, so that a knob near its middle is at rest.
      let tilt = ((position * 127 - 64) / 6.3).rounded() * 0.1
      requests.append(request(for: bound, at: isStick ? tilt : position))
    } else {
      requests.append(controller.request(for: control, at: position, in: scene))
    }
    return requests.compactMap(\.self)
  }

  /// Moving an axis is a touch, but resting where it was put is none. A button's release does not count.
  mutating func request(for control: Control, at value: Double) -> Request? {
    if control.hit != nil { held = value > 0 ? held.union([control]) : held.subtracting([control]) }
    guard !axes.hold(control, at: value) else { return axes == Axes() ? nil : .push }
    guard value > 0 else { return nil }
    if let cue = control.cue { return .scene(cue, .afterFade) }
    guard pressed.insert(control).inserted else { return nil }
    return control == .close ? .closePages : .press(control)
  }
}
