/// Follows the bass, the melody and the root of the chord. A network scores every pitch for each, and a path picks among them.
struct NoteDetector: Sendable {
  /// What was found at a look, until the paths have decided on it.
  private struct Look: Sendable {
    let amplitudes: [Float]
    /// For each pitch, the logarithm of the odds that it has just been struck.
    let strokes: [Float]
  }

  private static let weights: Network.Weights = Network.Weights(
    Network.Weights.notes, inputs: 2 * PitchGrid.neighbours.count, places: PitchGrid.pitches.count, width: 24,
    gaps: [1, 2, 4, 8, 16, 1])
  /// In looks.
  private static let shortestNote: Int = 3

  private let timing: Ear.Timing
  /// In looks: how late the network answers, and how long the paths then wait.
  private let lags: (network: Int, path: Int)
  private var grid: PitchGrid = PitchGrid()
  private var network: Network = Network(weights)
  private var bass: BestPath
  private var melody: BestPath
  private var chord: BestPath
  private var looks: [Look] = []
  private var lastNote: Int?
  private var looksSinceNote: Int = shortestNote
  private var loudest: Float = 0

  init(_ timing: Ear.Timing) {
    self.timing = timing
    lags = timing == .live ? (0, 0) : (6, 24)
    let prices: SIMD3<Float> = timing == .live ? [1, 1.5, 2.5] : [4, 5, 12]
    bass = BestPath(notes: PitchGrid.pitches.count, price: prices.x, lag: lags.path)
    melody = BestPath(notes: PitchGrid.pitches.count, price: prices.y, lag: lags.path)
    chord = BestPath(notes: 12, price: prices.z, lag: lags.path)
  }

  /// In looks.
  var delay: Int { lags.network + lags.path }

  mutating func hear(_ samples: [Float]) -> (lines: Lines, isNewNote: Bool) {
    grid.hear(samples)
    let scores = network.answer(grid.inputs).map { timing == .live ? $0.lowHalf : $0.highHalf }
    var roots = Array(repeating: Float(0), count: 12)
    for (pitch, score) in zip(PitchGrid.pitches, scores) {
      roots[pitch % 12] += score.z * 12 / Float(scores.count)
    }
    looks.append(Look(amplitudes: grid.amplitudes, strokes: scores.map(\.w)))
    if looks.count > delay + 1 { looks.removeFirst() }

    let note = melody.note(scoring: scores.map(\.y))
    func number(_ index: Int?) -> UInt8 { index.map { UInt8(PitchGrid.pitches.lowerBound + $0) } ?? 0 }
    let lines = Lines(
      bass: number(bass.note(scoring: scores.map(\.x))), melody: number(note),
      chord: Int8(chord.note(scoring: roots) ?? -1), voice: UInt8(255 * voice(of: note)))
    return (lines, isNew(note))
  }

  private mutating func voice(of note: Int?) -> Float {
    // The window needs a look or two to fill with a new note.
    let amplitude =
      note.map { (note: Int) in looks.prefix(3).reduce(0) { max($0, $1.amplitudes[note]) } } ?? 0
    loudest = max(loudest * 0.997, amplitude, 1e-6)
    return (amplitude / loudest).squareRoot()
  }

  private mutating func isNew(_ note: Int?) -> Bool {
    defer { lastNote = note }
    looksSinceNote += 1
    guard let note, looksSinceNote >= Self.shortestNote else { return false }
    let isStruck = looks[max(0, looks.count - 1 - lags.path)].strokes[note] > -0.5
    // The same note in another octave is more likely the ear's doubt than a new one.
    guard isStruck || lastNote.map({ ($0 - note) % 12 != 0 }) ?? true else { return false }
    looksSinceNote = 0
    return true
  }
}

// A path through some notes, and after them a rest, with which it begins.
extension BestPath {
  /// The score of a rest. Below 0, a doubtful note is kept, since a line that flickers looks like a fault.
  private static let rest: Float = -1.5

  fileprivate init(notes: Int, price: Float, lag: Int) {
    self.init(price: price, memory: lag, totals: Array(repeating: -price, count: notes) + [0])
  }

  /// Returns the note of `lag` looks ago, or nil for a rest.
  fileprivate mutating func note(scoring scores: [Float]) -> Int? {
    addMoment { $0 < scores.count ? scores[$0] : Self.rest }
    let choice = choices[0]
    return choice < scores.count ? choice : nil
  }
}
