import PhaseloopBase

/// Adds a stage's looped gestures to what the hands do.
struct GesturePlayer: Sendable {
  /// All that is looped on one parameter or trigger.
  private struct Lane {
    let subject: Gesture.Subject
    let slot: Int
    /// Passes and hands add up, but to no more than a hand alone could reach.
    let reach: ClosedRange<Double>
    var tracks: [(pass: Int, track: Gesture.Track)] = []
  }

  private(set) var gestures: [Gesture] = []
  private var lanes: [Lane] = []

  init() {}

  init(_ gestures: [Gesture], on stage: Stage) {
    self.gestures = gestures.moving { stage.slot(of: $0) == nil ? nil : $0 }
    var positions: [Gesture.Subject: Int] = [:]
    for (pass, gesture) in self.gestures.enumerated() {
      for track in gesture.tracks {
        let position = positions[track.subject] ?? lanes.count
        if position == lanes.count { lanes.append(Self.lane(for: track.subject, on: stage)) }
        positions[track.subject] = position
        lanes[position].tracks.append((pass, track))
      }
    }
  }

  func add(to inputs: inout Inputs, atBeat beat: Double) {
    for lane in lanes {
      let looped = value(of: lane, atBeat: beat)
      func add(to hand: inout Double) {
        hand = (hand + looped).clamped(to: lane.reach.widened(toInclude: hand))
      }
      switch lane.subject {
      case .parameter: add(to: &inputs.offsets[lane.slot])
      case .swell: add(to: &inputs.swell)
      case .slow: add(to: &inputs.brake)
      case .jam: break
      }
    }
  }

  func jam(atBeat beat: Double) -> JamControls {
    var controls = JamControls()
    for lane in lanes {
      if case .jam(let channel) = lane.subject { controls[channel] = value(of: lane, atBeat: beat) }
    }
    return controls
  }

  private func value(of lane: Lane, atBeat beat: Double) -> Double {
    lane.tracks.reduce(0) { $0 + $1.track.value(at: gestures[$1.pass].share(atBeat: beat)) }
  }

  private static func lane(for subject: Gesture.Subject, on stage: Stage) -> Lane {
    guard case .parameter(let id) = subject, let place = stage.scene.place(of: id),
      let slot = stage.slot(of: id)
    else { return Lane(subject: subject, slot: 0, reach: 0...1) }
    let base = place.settings.drives[place.index].constant
    var reach = Parameter.wideLimits
    if id.isRatio {
      reach = stage.scene.reach(of: id, from: base)
    } else if place.value?.formula == nil, Scene.cycle(ofKey: id.key) == nil,
      let motion = place.parameter.motion
    {
      reach = motion.range.lowerBound - base...motion.range.upperBound - base
    }
    return Lane(subject: subject, slot: slot, reach: reach)
  }
}
