import PhaseloopEngine

/// A MIDI controller's knobs and pads: where each is, and what it moves.
struct MIDIController {
  private static let mostUntaught: Int = 8

  var bindings: [MIDIControl: MIDIBinding]
  /// In the order that they were first turned.
  private var untaught: [MIDIControl] = []
  private var positions: [MIDIControl: Double] = [:]
  /// Each knob's coarse byte, and how many ticks ago the last knob was turned.
  private var coarse: [MIDIControl: Int] = [:]
  private var lastTurned: (knob: MIDIControl, ticks: Int)?
  /// Those that have shown that they have 14 bits.
  private var fine: Set<MIDIControl> = []

  init(bindings: [MIDIControl: MIDIBinding]) { self.bindings = bindings }

  mutating func endTick() { lastTurned?.ticks += 1 }

  /// The knob that a message turns, and where to. Controller N + 32 is the fine byte of N. Many desks use those numbers for
  /// buttons instead, so it must once have come straight after N.
  mutating func read(_ knob: MIDIControl, value: Int) -> (knob: MIDIControl, position: Double) {
    let partner = MIDIControl(isPad: false, channel: knob.channel, number: knob.number - 32)
    if (32..<64).contains(knob.number), bindings[knob] == nil, lastTurned?.knob == partner,
      lastTurned?.ticks ?? 0 < 5
    {
      fine.insert(partner)
    }
    if fine.contains(partner), let high = coarse[partner] {
      return (partner, Double(high << 7 | value) / 16383)
    }
    coarse[knob] = value
    lastTurned = (knob, 0)
    return (knob, fine.contains(knob) ? Double(value << 7) / 16383 : Double(value) / 127)
  }

  /// Nil for one that moves nothing in this scene.
  mutating func request(for control: MIDIControl, at position: Double, in scene: Scene) -> Request? {
    let before = positions.updateValue(position, forKey: control) ?? position
    guard let fader = fader(for: control, at: position, in: scene), !fader.ids.isEmpty else { return nil }
    return control.isPad
      ? .strike(control, fader, force: position) : .turn(control, fader, from: before, to: position)
  }

  /// Nil for a pad that was not taught, and for a ninth such knob.
  private mutating func fader(for control: MIDIControl, at position: Double, in scene: Scene) -> Fader? {
    if case .parameter(let target) = bindings[control] { return Fader(ids: scene.movingParameters(target)) }
    guard !control.isPad else { return nil }
    // A button sends only the two ends, and must not use up a dial.
    if !untaught.contains(control), untaught.count < Self.mostUntaught, position > 0, position < 1 {
      untaught.append(control)
    }
    return untaught.firstIndex(of: control).flatMap { Fader.dials(of: scene).dropFirst($0).first }
  }
}
