import PhaseloopBase

/// How far the inputs have been eased back to where a loop began.
package struct Homing {
  let home: Inputs
  /// How often the scene had changed by then.
  let changeCount: Int
  let controls: Double
  let sound: Double

  /// For a stage that shows another scene than the loop began with.
  package var soundOnly: Homing { Homing(home: home, changeCount: changeCount, controls: 0, sound: sound) }

  func apply(to inputs: inout Inputs) {
    if controls > 0 {
      for slot in inputs.offsets.indices {
        inputs.offsets[slot] = mix(inputs.offsets[slot], home.offsets[slot], controls)
      }
      inputs.swell = mix(inputs.swell, home.swell, controls)
      inputs.brake = mix(inputs.brake, home.brake, controls)
    }
    if sound > 0 { inputs.sound = inputs.sound.mixed(with: home.sound, Float(sound)) }
  }
}

extension Stage {
  /// Adds to each speed the constant that makes its phase gain a whole number of periods between this
  /// stage and `end`, a copy of it that was run to the end of the loop. Returns what changed, in words.
  package mutating func trimSpeeds(toMeet end: Stage, at fraction: Double) -> [String] {
    let length: Seconds = end.time(at: fraction) - time(at: 1)
    guard length > 0 else { return [] }
    var notes: [String] = []
    var values = Values()
    for entity in copies {
      guard let copy = world[entity, Copy.self], var speed = world[entity, Speed.self] else { continue }
      let layer: Layer = scene.layers[copy.layer]
      values.load(entity, of: self, at: 1, aspect: 1)
      let period: Double =
        layer.settings.formulas.contains { $0.reads(.phase) } ? tau : layer.shape.period(values)
      let gain: Double = end.phase(of: entity, at: fraction) - phase(of: entity, at: 1)
      let travelled: Double =
        (end.world[entity, Phase.self]?.travelled ?? 0) - (world[entity, Phase.self]?.travelled ?? 0)
      // A layer that moves one way must not snap to a stop. One that swings to and fro may gain nothing.
      let least: Double = abs(gain) > travelled / 2 ? 1 : 0
      let target: Double = max(least, (abs(gain) / period).rounded()) * (gain < 0 ? -period : period)
      speed.trim = (target - gain) / length
      world.set(speed, for: entity)
      if copy.index == 0, abs(speed.trim) >= max(5e-4, abs(gain / length) / 500) {
        notes.append(
          "\(scene.title(ofLayer: copy.layer)): speed \((gain / length).brief()) becomes \((target / length).brief())"
        )
      }
    }
    return notes
  }

  /// The periods of `lfo`, `saw` and `noise` that `loopLength` changes, in words.
  package var snappedPeriods: [String] {
    guard let loopLength else { return [] }
    return Set(scene.formulas.flatMap(\.periods)).filter { $0 > 0 && $0.isFinite }.sorted().compactMap {
      (period: Seconds) in
      let snapped: Seconds = loopLength / Variables.repeats(of: period, inLoop: loopLength)
      return abs(snapped - period) < 5e-4 ? nil : "period \(period.brief()) s becomes \(snapped.brief()) s"
    }
  }
}
