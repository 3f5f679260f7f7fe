import PhaseloopBase

/// A song's rises, less their local mean, and scaled so that every range has the same say. Outside the song they are 0.
struct Onsets {
  /// The mean is of this many frames to either side.
  private static let reach: Int = 20
  /// The beat is carried by the low ranges more than by the cymbals.
  private static let weights: SIMD4<Float> = [2, 1.5, 1, 0.5]
  /// Ranges that rise by less than about this are not scaled up, or a drone's ripple would count as a pulse.
  private static let faint: Float = 1
  /// A drone's ripple repeats too, but none of its frames has rises that add up to this.
  private static let leastOnset: Int = 60

  private let frames: [SongFeatures.Frame]
  private var means: [SIMD4<UInt8>] = []
  private var scales: SIMD4<Float> = .one
  private var scale: Float = 1

  init(_ features: SongFeatures) {
    frames = features.frames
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

  var count: Int { frames.count }

  /// Whether any note begins in a step of the tempo curve. A held chord only ripples.
  func isStruck(inStep step: Int) -> Bool {
    frames.dropFirst(step * TempoCurve.framesPerStep).prefix(TempoCurve.framesPerStep).contains {
      SIMD4<Int>(truncatingIfNeeded: $0.rises).wrappedSum() > Self.leastOnset
    }
  }

  func ranges(at frame: Int) -> SIMD4<Float> {
    guard frames.indices.contains(frame) else { return .zero }
    return SIMD4<Float>(
      SIMD4<Int32>(truncatingIfNeeded: frames[frame].rises) &- SIMD4(truncatingIfNeeded: means[frame]))
      * scales
  }

  /// All the ranges together.
  subscript(frame: Int) -> Float { (ranges(at: frame) * Self.weights).sum() * scale }
}
