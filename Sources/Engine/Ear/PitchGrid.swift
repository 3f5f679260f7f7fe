import PhaseloopBase

/// The spectrum as notes show in it: its peaks, at three cells a semitone. A long window tells low notes apart, and a shorter
/// one follows quick ones.
struct PitchGrid: Sendable {
  static let longestWindow: Int = 8192
  /// The MIDI note numbers that can be heard.
  static let pitches: Range<Int> = 28..<100
  /// The cells that speak for a pitch, beside its own: those around half of it and its first seven harmonics.
  static let neighbours: [Int] = [-36, 0, 36, 57, 72, 84, 93, 101].flatMap { [$0 - 1, $0, $0 + 1] }
  private static let cellCount: Int = 354

  private var transforms: [FourierTransform] = [longestWindow, longestWindow / 2].map {
    FourierTransform(size: $0, rate: Audio.rate, fall: 4)
  }
  private var grids: [[Float]] = []
  private var loudest: Float = 0

  private static func cell(ofPitch pitch: Int) -> Int { 3 * (pitch - 16) + 1 }

  mutating func hear(_ samples: [Float]) {
    for index in transforms.indices { transforms[index].transform(samples) }
    grids = transforms.map(Self.peaks)
    loudest = grids.joined().reduce(max(loudest * 0.98855, 3.16e-4), max)
  }

  /// For the network, and the same at any volume.
  var inputs: [Float] {
    let levels = grids.map { $0.map { $0 > 0 ? log(1 + 40 * $0 / loudest) / 2 : 0 } }
    let neighbours = Self.neighbours
    var inputs: [Float] = []
    inputs.reserveCapacity(Self.pitches.count * levels.count * neighbours.count)
    for pitch in Self.pitches {
      for grid in levels {
        for neighbour in neighbours { inputs.append(grid[Self.cell(ofPitch: pitch) + neighbour]) }
      }
    }
    return inputs
  }

  /// How loud each pitch is, with its first harmonics.
  var amplitudes: [Float] {
    let own = Self.neighbours[3..<12]
    return Self.pitches.map { (pitch: Int) in own.reduce(0) { $0 + grids[1][Self.cell(ofPitch: pitch) + $1] }
    }
  }

  /// Up to 6 kHz. A parabola through each peak finds its pitch between the bins.
  private static func peaks(of transform: FourierTransform) -> [Float] {
    let power = transform.power
    var grid = Array(repeating: Float(0), count: cellCount)
    for bin in 2..<power.count / 2 - 1 where power[bin] > power[bin - 1] && power[bin] >= power[bin + 1] {
      let top = power[bin] + 1e-14
      let (below, above) = (log((power[bin - 1] + 1e-14) / top), log((power[bin + 1] + 1e-14) / top))
      let hertz = (Float(bin) + 0.5 * (above - below) / (1e-6 - below - above)) * Float(transform.hertzPerBin)
      let octaves = log2(hertz / 440)
      let height = top.squareRoot() * exp2(0.3 * (octaves + log2(440 / 200)))
      let place = (Float(cell(ofPitch: 69)) + 36 * octaves).clamped(to: 0...Float(cellCount - 2))
      let share = place - Float(Int(place))
      grid[Int(place)] += height * (1 - share)
      grid[Int(place) + 1] += height * share
    }
    return grid
  }
}
