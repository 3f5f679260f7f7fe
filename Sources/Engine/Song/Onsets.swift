import PhaseloopBase

/// A song's rises, less their local mean, and scaled so that every range has the same say; and its kicks, snares and changes of note. Outside the
/// song they are 0.
struct Onsets {
  /// The mean is of this many frames to either side.
  private static let reach: Int = 20
  /// The beat is carried by the low ranges more than by the cymbals.
  private static let weights: SIMD4<Float> = [2, 1.5, 1, 0.5]
  /// Ranges that rise by less than about this are not scaled up, or a drone's ripple would count as a pulse.
  private static let faint: Float = 1
  /// A drone's ripple repeats too, but none of its frames has rises that add up to this.
  private static let leastOnset: Int = 60

  /// The frames by which a rise follows its stroke.
  private static let riseDelay: Double = 0.9
  /// What a kick, a snare, a new chord and a new bass note count for: in the tempo, and in where the beat falls.
  private static let bandInTempo: SIMD4<Float> = [10, 7, 0, 0]
  private static let bandInBeat: SIMD4<Float> = [10, 10, 10, 3]

  private let frames: [SongFeatures.Frame]
  /// In 255ths.
  private let band: [SIMD4<UInt8>]
  private var means: [SIMD4<UInt8>] = []
  private var scales: SIMD4<Float> = .one
  private var scale: Float = 1

  init(_ features: SongFeatures) {
    frames = features.frames
    band = Self.marks(of: features)
    func rises(_ frame: Int) -> SIMD4<Int32> {
      frames.indices.contains(frame) ? SIMD4(truncatingIfNeeded: frames[frame].rises) : .zero
    }
    var sum = (0..<Self.reach).reduce(SIMD4<Int32>.zero) { $0 &+ rises($1) }
    means = frames.indices.map { (frame: Int) in
      sum &+= rises(frame + Self.reach) &- rises(frame - Self.reach - 1)
      return SIMD4(truncatingIfNeeded: (sum &+ Int32(Self.reach)) / Int32(2 * Self.reach + 1))
    }
    let total = Double(max(1, count))
    let squares = frames.indices.reduce(SIMD4<Double>.zero) { $0 + SIMD4(ranges(at: $1) * ranges(at: $1)) }
    scales = 1 / (SIMD4<Float>(squares / total) + Self.faint * Self.faint).squareRoot()
    scale = 1 / Float(frames.indices.reduce(0) { $0 + Double(self[$1] * self[$1]) } / total + 1).squareRoot()
  }

  /// Each is spread over the frames beside it, and further for a note, whose time is less sure.
  private static func marks(of features: SongFeatures) -> [SIMD4<UInt8>] {
    var marks = Array(repeating: SIMD4<UInt8>.zero, count: features.frames.count)
    func mark(_ lane: Int, at time: Seconds, height: Float, reach: Int) {
      let middle = time * SongFeatures.frameRate + riseDelay
      for frame in (Int(middle) - reach..<Int(middle) + reach + 1).clamped(to: marks.indices) {
        let share = max(0, 1 - Float(abs(Double(frame) - middle)) / Float(reach))
        marks[frame][lane] = max(marks[frame][lane], UInt8(255 * share * height))
      }
    }
    for entry in features.band.heavyStrokes(from: 0, to: features.length) {
      mark(Int(entry.stroke.player.rawValue), at: entry.time, height: entry.stroke.height, reach: 2)
    }
    for (look, (before, after)) in zip(features.band.lines, features.band.lines.dropFirst()).enumerated() {
      let time = Tick.seconds(in: (look + 1) * Ear.ticksPerLook)
      if after.chord != before.chord, after.chord >= 0 { mark(2, at: time, height: 1, reach: 8) }
      if after.bass != before.bass, after.bass > 0 { mark(3, at: time, height: 1, reach: 6) }
    }
    return marks
  }

  var count: Int { frames.count }

  /// Whether any note begins in a step of the tempo curve. A held chord only ripples.
  func isStruck(inStep step: Int) -> Bool {
    frames.dropFirst(step * TempoCurve.framesPerStep).prefix(TempoCurve.framesPerStep).contains {
      SIMD4<Int>(truncatingIfNeeded: $0.rises).wrappedSum() > Self.leastOnset
    }
  }

  /// The ranges, and then the band.
  func parts(at frame: Int) -> SIMD8<Float> {
    SIMD8(lowHalf: ranges(at: frame), highHalf: band(at: frame) * Self.bandInTempo)
  }

  private func band(at frame: Int) -> SIMD4<Float> {
    band.indices.contains(frame) ? SIMD4<Float>(band[frame]) / 255 : .zero
  }

  private func ranges(at frame: Int) -> SIMD4<Float> {
    guard frames.indices.contains(frame) else { return .zero }
    return SIMD4<Float>(
      SIMD4<Int32>(truncatingIfNeeded: frames[frame].rises) &- SIMD4(truncatingIfNeeded: means[frame]))
      * scales
  }

  /// All the parts together.
  subscript(frame: Int) -> Float {
    ((ranges(at: frame) * Self.weights).sum() + (band(at: frame) * Self.bandInBeat).sum()) * scale
  }
}
