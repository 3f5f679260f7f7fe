import PhaseloopBase

/// How far the inputs have been eased back to where a loop began.
package struct Homing {
  let home: Inputs
  /// How often the scene had changed by then.
  let changeCount: Int
  let controls: Double
  let sound: Double
  /// Added to the meters before that.
  var nudge: Meter.Values = .zero

  /// For a stage that shows another scene than the loop began with.
  package var soundOnly: Homing {
    Homing(home: home, changeCount: changeCount, controls: 0, sound: sound, nudge: nudge)
  }

  func apply(to inputs: inout Inputs) {
    if controls > 0 {
      for slot in inputs.offsets.indices {
        inputs.offsets[slot] = mix(inputs.offsets[slot], home.offsets[slot], controls)
      }
      inputs.swell = mix(inputs.swell, home.swell, controls)
      inputs.brake = mix(inputs.brake, home.brake, controls)
    }
    for meter in Meter.allCases where nudge[meter.rawValue] != 0 && !meter.isNote {
      inputs.sound[meter] = (inputs.sound[meter] + nudge[meter.rawValue]).clamped(to: meter.range)
    }
    if sound > 0 { inputs.sound = inputs.sound.mixed(with: home.sound, Float(sound)) }
  }
}

extension Stage {
  /// As if it had heard what another stage has.
  mutating func takeSound(of other: Stage) {
    change { $0.sound = other.current.sound }
    previous.sound = other.previous.sound
    current.sound = other.current.sound
    past = other.past
  }

  /// Adds to each speed the constant that makes its phase gain a whole number of periods between this
  /// stage and `end`, a copy of it that was run to the end of the loop. Returns what changed, in words.
  package mutating func trimSpeeds(toMeet end: Stage, at fraction: Double) -> [String] {
    let length: Seconds = end.time(at: fraction) - time(at: 1)
    guard length > 0 else { return [] }
    var notes: [String] = []
    var toldLayers: Set<Int> = []
    var values = Values()
    let variables = presentVariables
    for entity in casts.flatMap(\.copies) {
      guard let copy = world.copies[entity], var speed = world.speeds[entity] else { continue }
      let layer: Layer = scene.layers[copy.layer]
      values.load(entity, of: self, at: 1, inputs: current, variables: variables)
      let period: Double =
        layer.settings.formulas.contains { $0.reads(.phase) } ? tau : layer.shape.period(values)
      let gain: Double = end.phase(of: entity, at: fraction) - phase(of: entity, at: 1)
      let travelled = (end.world.phases[entity]?.travelled ?? 0) - (world.phases[entity]?.travelled ?? 0)
      // A layer that moves one way must not snap to a stop. One that swings to and fro may gain nothing.
      let least: Double = abs(gain) > travelled / 2 ? 1 : 0
      let target: Double = max(least, (abs(gain) / period).rounded()) * (gain < 0 ? -period : period)
      speed.trim = (target - gain) / length
      world.speeds.set(speed, for: entity)
      let isSeen = matters(Layer.speed, inLayer: copy.layer) && !toldLayers.contains(copy.layer)
      if isSeen, abs(speed.trim) >= max(5e-4, abs(gain / length) / 500) {
        toldLayers.insert(copy.layer)
        notes.append(
          "\(scene.title(ofLayer: copy.layer)): speed \((gain / length).brief()) becomes \((target / length).brief())"
        )
      }
    }
    return notes
  }

  /// Gives this stage the echoes of `end`, a copy of it that was run to the end of the loop, as if the loop had
  /// already been playing.
  mutating func runInEchoes(from end: Stage, at fraction: Double) {
    guard let loop else { return }
    let gains = casts.map { $0.copies.map { end.phase(of: $0, at: fraction) - phase(of: $0, at: 1) } }
    let lap = end.echoRecords.filter {
      $0.birth.time > loop.start + 1e-9 && $0.birth.time <= loop.start + loop.length + 1e-9
    }
    echoRecords = lap.flatMap { (record: EchoRecord) in
      let laps = (casts[record.layer].echoLife / loop.length).rounded(.up) + 1
      return stride(from: 1, through: min(laps, Double(Scene.mostCopies)), by: 1).map { (laps: Double) in
        var earlier = record
        earlier.birth.time -= laps * loop.length
        earlier.birth.tick += 1 - fraction - (laps - 1) * (Double(end.ticks - ticks - 1) + fraction)
        earlier.birth.beat.count -= laps * (beatClock.trim?.beats ?? 0)
        earlier.phases = zip(record.phases, gains[record.layer]).map { $0 - laps * $1 }
        return earlier
      }
    }
  }

  /// What the loop does to the periods of the scene's formulas, in words.
  package var snappedPeriods: [String] {
    guard let length = loop?.length else { return [] }
    var variables = Variables()
    variables.loopBeats = beatClock.trim?.beats
    func snapped(_ period: Seconds, leastRepeats: Double = 1) -> Seconds {
      length / max(leastRepeats, Variables.repeats(of: period, inLoop: length))
    }
    let notes = scene.formulas.flatMap(\.rhythms).compactMap {
      (operation: Operation, period: Double?) -> String? in
      guard let period else { return "periods that a dial or a formula gives are rounded to fit" }
      guard period > 0, period.isFinite else { return nil }
      switch operation {
      case .pulse:
        let beats = variables.closing(beats: period)
        return abs(beats - period) < 5e-4
          ? nil : "pulse(\(period.brief())) comes every \(beats.brief()) beats"
      case .lfo, .saw, .noise:
        let seconds = snapped(period, leastRepeats: operation == .noise ? 2 : 1)
        return abs(seconds - period) < 5e-4
          ? nil
          : "\(operation == .noise ? "noise's " : "")period \(period.brief()) s becomes \(seconds.brief()) s"
      default:
        let speeds = PlaneNoise.slownesses.map { period * $0 / snapped(period * $0) }
        return
          "the waves of noise with period \(period.brief()) s run \((speeds.min() ?? 1).brief(1)) to \((speeds.max() ?? 1).brief(1)) times as fast"
      }
    }
    let echoes = scene.layers.indices.filter { scene.layers[$0].echoLife > 0 }.compactMap { (layer: Int) in
      let (own, rate) = (scene.layers[layer].settings.number(Layer.echoRate), birthGrid(ofLayer: layer).rate)
      return abs(rate - own) < 5e-4 ? nil : "echoRate \(own.brief()) becomes \(rate.brief())"
    }
    return Set(notes + echoes).sorted()
  }
}
