import PhaseloopBase

/// One pass of the looper: what the controls did over some bars. It repeats in time with the beat.
package struct Gesture: Equatable, Sendable {
  package enum Subject: Hashable, Sendable {
    case parameter(ParameterID)
    case swell, slow
    case jam(JamControls.Channel)
  }

  package struct Track: Equatable, Sendable {
    package let subject: Subject
    /// Spread evenly over the bars. The last runs into the first.
    package let values: [Double]

    package init(_ subject: Subject, values: [Double]) {
      self.subject = subject
      self.values = values
    }

    /// `share` is how far through the bars it is, from 0 up to 1.
    func value(at share: Double) -> Double {
      let place = share * Double(values.count)
      let index = min(Int(place), values.count - 1)
      return mix(values[index], values[(index + 1) % values.count], place - Double(index))
    }
  }

  package static let mostBars: Int = 32
  /// Of all the passes of a scene.
  package static let mostPasses: Int = 32
  package static let mostValues: Int = 200_000

  package let bars: Int
  /// A count of beats at which it begins.
  package let start: Double
  package var tracks: [Track]

  package init(bars: Int, start: Double, tracks: [Track]) {
    self.bars = bars
    self.start = start
    self.tracks = tracks
  }

  /// How far through its bars it is, from 0 up to 1.
  package func share(atBeat beat: Double) -> Double {
    flooredRemainder((beat - start) / (Double(bars) * Beat.perBar), 1)
  }
}

extension [Gesture] {
  /// The bars after which they all repeat together, or 0 if there are none.
  package var turn: Int {
    reduce(0) { $0 == 0 ? $1.bars : $0 / greatestCommonDivisor($0, $1.bars) * $1.bars }
  }

  package var valueCount: Int { reduce(0) { $0 + $1.tracks.reduce(0) { $0 + $1.values.count } } }

  var slows: Bool { subjects.contains(.slow) }
  var movesTrails: Bool { subjects.contains(.parameter(ParameterID(layer: nil, key: Scene.trails.key))) }
  private var subjects: some Sequence<Gesture.Subject> { lazy.flatMap(\.tracks).map(\.subject) }

  /// What they add to each parameter.
  package func offsets(atBeat beat: Double) -> [ParameterID: Double] {
    var sums: [ParameterID: Double] = [:]
    for gesture in self {
      for track in gesture.tracks {
        guard case .parameter(let id) = track.subject else { continue }
        sums[id, default: 0] += track.value(at: gesture.share(atBeat: beat))
      }
    }
    return sums
  }

  /// With each parameter replaced by another, or dropped for nil.
  package func moving(_ counterpart: (ParameterID) -> ParameterID?) -> [Gesture] {
    compactMap { (gesture: Gesture) in
      var moved = gesture
      moved.tracks = gesture.tracks.compactMap { (track: Gesture.Track) in
        guard case .parameter(let id) = track.subject else { return track }
        return counterpart(id).map { Gesture.Track(.parameter($0), values: track.values) }
      }
      return moved.tracks.isEmpty ? nil : moved
    }
  }
}
