import PhaseloopBase
import PhaseloopEngine

/// A MIDI controller's knobs and pads: what each holds, and whether it has caught up with it.
struct Knobs {
  private static let mostUntaught: Int = 8
  /// A knob takes a value over once it comes this near, or passes it.
  private static let nearness: Double = 3.0 / 128

  var bindings: [MIDIControl: MIDIBinding]
  /// In the order that they were first turned.
  private var untaught: [MIDIControl] = []
  private var positions: [MIDIControl: Double] = [:]
  /// Where each knob left its first parameter. If that is still there, the knob has it in hand.
  private var grips: [MIDIControl: Double] = [:]
  /// What each pad that is down will spring back to.
  private var rests: [MIDIControl: [ParameterID: Double]] = [:]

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

  mutating func letGo() {
    grips = [:]
    rests = [:]
  }

  /// Nil for a pad that was not taught, and for a ninth such knob.
  mutating func fader(for control: MIDIControl, at position: Double, in scene: Scene) -> Fader? {
    if case .parameter(let target) = bindings[control] { return Fader(ids: scene.movingParameters(target)) }
    guard !control.isPad else { return nil }
    // A button sends only the two ends, and must not use up a dial.
    if !untaught.contains(control), untaught.count < Self.mostUntaught, position > 0, position < 1 {
      untaught.append(control)
    }
    let dials = Fader.dials(of: scene)
    guard let index = untaught.firstIndex(of: control), index < dials.count else {
      positions[control] = position
      return nil
    }
    return dials[index]
  }

  /// Returns whether it moved anything.
  mutating func turn(
    _ knob: MIDIControl, to position: Double, fader: Fader, mapper: inout InputMapper, on stage: Stage
  ) -> Bool {
    let before = positions.updateValue(position, forKey: knob) ?? position
    guard let first = fader.ids.first, let share = fader.share(on: stage) else { return false }
    func mark() -> Double {
      mapper.destination(of: first, on: stage) + mapper.destination(of: first.ratio, on: stage)
    }
    let isInHand = grips[knob].map { abs($0 - mark()) < 1e-6 } ?? false
    guard isInHand || abs(position - share) <= Self.nearness || (before - share) * (position - share) <= 0
    else { return false }
    fader.move(to: position, with: &mapper, on: stage)
    grips[knob] = mark()
    return true
  }

  /// A pad throws its key toward the top of its range, as far as it is hit hard. At a force of 0 that springs back.
  mutating func hit(
    _ pad: MIDIControl, force: Double, fader: Fader, mapper: inout InputMapper, on stage: Stage
  ) {
    let readings = fader.ids.compactMap { Reading($0, on: stage) }
    let rest =
      rests[pad] ?? Dictionary(readings.map { ($0.id, mapper.destination(of: $0.id, on: stage)) }) { $1 }
    rests[pad] = force > 0 ? rest : nil
    for reading in readings {
      let thrown = mix(rest[reading.id] ?? 0, reading.offset(for: reading.range.upperBound), force)
      mapper.glides.start(reading.id, to: thrown, over: force > 0 ? 0.03 : 0.3, on: stage)
    }
  }
}
