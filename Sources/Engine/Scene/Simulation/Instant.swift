import PhaseloopBase

/// All that a layer knows at one moment, but for its phase. An echo keeps the one of its birth.
package struct Instant: Sendable {
  package var time: Seconds = 0
  package var beat: Beat = Beat()
  /// The stage's ticks so far, which go on while its time is slowed.
  package var tick: Double = 0
  package var inputs: Inputs = Inputs(offsets: [])

  package init() {}
}

extension Stage {
  /// The moment `fraction` of the way through the last tick.
  func instant(at fraction: Double, inputs: Inputs) -> Instant {
    var instant = Instant()
    instant.time = time(at: fraction)
    instant.tick = Double(ticks) - 1 + fraction
    instant.beat = beatClock.beat(at: fraction)
    instant.inputs = inputs
    return instant
  }

  /// At the end of the last tick.
  var presentVariables: Variables { variables(at: instant(at: 1, inputs: current)) }

  /// What formulas read at `instant`.
  func variables(at instant: borrowing Instant) -> Variables {
    var variables = Variables()
    variables[.t] = instant.time
    variables[.beats] = instant.beat.count
    variables[.bpm] = instant.beat.bpm
    variables.readings.ticksAgo = Double(ticks) - instant.tick
    if readsPast { variables.past = past.record }
    variables.loopLength = loop?.length
    variables.loopBeats = beatClock.trim?.beats
    variables.readings.bands = instant.inputs.sound.bands
    variables.setMeters(to: instant.inputs.sound.meters, standIns: standIns)
    let first = Scene.firstDial
    for index in first..<scene.settings.drives.count {
      variables.readings.dials[index - first] = instant.inputs.value(
        of: scene.settings.drives[index], slot: index, variables)
    }
    return variables
  }
}
