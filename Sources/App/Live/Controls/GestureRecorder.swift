import PhaseloopBase
import PhaseloopEngine

/// Notes what the controls do, on a grid of beats, until that is closed into a gesture.
struct GestureRecorder {
  private static let valuesPerBeat: Int = 24

  /// How long it has run.
  private(set) var beats: Double = 0
  /// On the beat clock's target, which runs on while the left trigger holds the count.
  private let start: Double
  private let origin: [ParameterID: Double]
  private var tracks: [Gesture.Subject: [Double]] = [:]
  private var count: Int = 0

  init(on stage: Stage) {
    start = stage.beatClock.target.count
    origin = Dictionary(uniqueKeysWithValues: stage.offsets.map { ($0.id, $0.offset) })
    sample(stage)
  }

  var isFull: Bool {
    beats >= Double(Gesture.mostBars) * Beat.perBar || tracks.count * count >= Gesture.mostValues / 2
  }

  mutating func sample(_ stage: Stage) {
    let elapsed = stage.beatClock.target.count - start
    beats = elapsed.clamped(to: beats...Double(Gesture.mostBars) * Beat.perBar)
    let due = Int(beats * Double(Self.valuesPerBeat) + 1e-6) + 1 - count
    guard due > 0 else { return }
    var now: [Gesture.Subject: Double] = [.swell: stage.dialled.swell, .slow: stage.dialled.brake]
    for channel in JamControls.Channel.allCases { now[.jam(channel)] = stage.jam.dialled[channel] }
    for seat in JamControls.Channel.seats { now[.jam(seat.isTaken)] = nil }
    for id in stage.offsets.map(\.id) + origin.keys {
      now[.parameter(id)] = stage.offset(of: id) - (origin[id] ?? 0)
    }
    for (subject, value) in now where value != 0 && tracks[subject] == nil {
      tracks[subject] = Array(repeating: 0, count: count)
    }
    for subject in Array(tracks.keys) {
      tracks[subject]?.append(contentsOf: repeatElement(now[subject] ?? 0, count: due))
    }
    count += due
  }

  /// Nil if nothing moved.
  func closed(on stage: Stage) -> Gesture? {
    guard !tracks.isEmpty else { return nil }
    let bars = nearestBars(fitting: stage.gestures.turn)
    let length = Double(bars) * Beat.perBar
    // After a freeze the count lags its target by whole bars. The gesture carries on from where the hand is.
    let lag = ((stage.beatClock.target.count - stage.beatClock.beats()) / Beat.perBar).rounded() * Beat.perBar
    var tracks = tracks
    // Those who played in it keep their hand and their wave, and those who only sat there do not.
    for seat in JamControls.Channel.seats
    where stage.jam.dialled[seat.isTaken] > 0 && seat.played.contains(where: { tracks[.jam($0)] != nil }) {
      tracks[.jam(seat.isTaken)] = Array(repeating: 1, count: count)
    }
    let closed = tracks.sorted { $0.key.sortKey < $1.key.sortKey }.map { subject, values in
      let isHit = JamControls.Channel.hits.contains { subject == .jam($0) }
      let turn = isHit ? onTheBeat(values, beats: length) : looped(values, beats: length)
      return Gesture.Track(subject, values: turn.map { Gesture.storable($0, of: subject) })
    }
    return Gesture(bars: bars, start: flooredRemainder(start - lag, length).quantized, tracks: closed)
  }

  /// An overdub goes evenly into the passes before it, or they into it, so that all of them repeat together.
  private func nearestBars(fitting turn: Int) -> Int {
    let fitting = (1...Gesture.mostBars).filter { turn % $0 == 0 || $0 % turn == 0 }
    return fitting.min { abs(Double($0) * Beat.perBar - beats) < abs(Double($1) * Beat.perBar - beats) } ?? 1
  }

  /// Each press moves to the nearest quarter of a beat.
  private func onTheBeat(_ values: [Double], beats length: Double) -> [Double] {
    let perBeat = Double(Self.valuesPerBeat)
    var turn = Array(repeating: 0.0, count: Int(length) * Self.valuesPerBeat)
    var shift = 0
    for index in values.indices.prefix(turn.count) where values[index] > 0 {
      if index == 0 || values[index - 1] == 0 {
        shift = Int((-remainder(start + Double(index) / perBeat, 0.25) * perBeat).rounded())
      }
      turn[(index + shift + turn.count) % turn.count] = 1
    }
    return turn
  }

  /// Cut or held to `length`. It eases back to its first value in the time that was left over, or the last beat.
  private func looped(_ values: [Double], beats length: Double) -> [Double] {
    let total = Int(length) * Self.valuesPerBeat
    let homeward = min(values.count - 1, total - Self.valuesPerBeat)
    let gap = values[min(total, values.count - 1)] - values[0]
    return (0..<total).map { (index: Int) in
      values[min(index, values.count - 1)] - gap * ease(Double(index - homeward) / Double(total - homeward))
    }
  }
}

extension Gesture.Subject {
  fileprivate var sortKey: String {
    if case .jam(let channel) = self {
      return "e\(10 + (JamControls.Channel.allCases.firstIndex(of: channel) ?? 0))"
    }
    guard case .parameter(let id) = self else { return self == .swell ? "c" : "d" }
    return (id.isRatio ? "b" : "a") + id.text
  }
}
