import PhaseloopBase
import PhaseloopEngine

/// The hold that MIDI knobs and drum pads have on one scene's values.
struct Knobs {
  /// A knob takes a value over once it comes this near, or passes it.
  private static let nearness: Double = 3.0 / 128

  /// Where each knob left its first parameter. If that is still there, the knob has it in hand.
  private var grips: [MIDIControl: Double] = [:]
  /// What each pad that is down will spring back to.
  private var rests: [MIDIControl: [ParameterID: Double]] = [:]

  /// Returns whether the knob has caught up with the value, and so has moved it.
  mutating func turn(
    _ knob: MIDIControl, from before: Double, to position: Double, fader: Fader, mapper: inout InputMapper,
    on stage: Stage
  ) -> Bool {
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
  mutating func strike(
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
