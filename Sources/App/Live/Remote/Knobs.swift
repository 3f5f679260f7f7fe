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

  init(bindings: [MIDIControl: MIDIBinding]) { self.bindings = bindings }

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
