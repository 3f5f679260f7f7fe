import PhaseloopBase

/// Turns each tick's samples into a `SoundFrame`. It remembers only the last few seconds.
package struct Analyzer: Sendable {
  /// How long to run before a moment to get the same frame there as a run from the start.
  package static let memory: Seconds = 6

  private struct Range: Sendable {
    /// The power of the last 25 ms, which holds a whole period of the lowest tones.
    var power: History = History(count: 3)
    var gain: AutomaticGain = AutomaticGain()
    var loudness: Float { power.mean.squareRoot() }
  }

  private let fixedGain: Float?
  private var offset: SIMD2<Double> = .zero
  private var bass: Filter = Filter(.low, hertz: 150)
  private var mid: (above: Filter, below: Filter) = (Filter(.high, hertz: 200), Filter(.low, hertz: 2000))
  private var treble: Filter = Filter(.high, hertz: 3000)
  /// Level, bass, mid and treble.
  private var meters: [Range] = Array(repeating: Range(), count: 4)
  private var bands: BandMeter = BandMeter()
  private var bandGain: AutomaticGain = AutomaticGain()
  private var peakGain: AutomaticGain = AutomaticGain()
  private var gate: NoiseGate = NoiseGate()
  private var beats: BeatDetector = BeatDetector()
  private var scope: Scope = Scope()
  private var mono: [Float] = Array(repeating: 0, count: Audio.blockLength)
  private var frame: SoundFrame = SoundFrame()

  /// Each tick a value falls to this share of itself: to a twentieth in 0.3 s.
  private static let fall: Float = 0.92
  /// A range that holds less than this share of the whole is not boosted to full.
  private static let leastShares: SIMD4<Float> = [1, 0.3, 0.25, 0.08]

  /// With a `gain`, a full-scale sine reads as that much. Without, gain is automatic.
  package init(gain: Double? = nil) { fixedGain = gain.map(Float.init) }

  package mutating func analyze(_ block: [Sample]) -> SoundFrame {
    let peaks: (whole: Float, low: Float) = measure(block)
    bands.hear(mono)
    bandGain.follow(bands.bands.max())
    peakGain.follow(peaks.whole)
    let isOpen: Bool =
      gate.isOpen(
        loudness: meters[0].loudness, upper: meters[2].loudness + meters[3].loudness, peak: peaks.whole,
        isTonal: bands.isTonal) || fixedGain != nil

    frame.meters *= Self.fall
    frame.bands *= Self.fall
    if beats.isBeat(low: peaks.low, whole: peaks.whole), isOpen { frame[.beat] = 1 }
    frame[.listening] = 1
    if isOpen {
      for index in meters.indices {
        let full: Float =
          fixedGain.map { 0.7071 / $0 }
          ?? max(meters[index].gain.reference, meters[0].gain.reference * Self.leastShares[index])
        frame.meters[index] = max(frame.meters[index], min(1, meters[index].loudness / full))
      }
      frame.bands = pointwiseMax(
        frame.bands, pointwiseMin(bands.bands * (fixedGain ?? 1 / bandGain.reference), .one))
    }
    var result: SoundFrame = frame
    result.gain = isOpen ? fixedGain ?? 1 / peakGain.reference : 0
    result.samples = block
    result.quantize()
    scope.trace(&result)
    return result
  }

  private mutating func measure(_ block: [Sample]) -> (whole: Float, low: Float) {
    var power: SIMD4<Double> = .zero
    var peaks: (whole: Double, low: Double) = (0, 0)
    for (index, sample) in block.enumerated() {
      // A microphone's constant offset is not sound.
      let whole = SIMD2<Double>(Double(sample.x), Double(sample.y)) / 32768 - offset
      offset += whole * 0.002 + 1e-20
      let low: SIMD2<Double> = bass.filter(whole)
      let middle: SIMD2<Double> = mid.below.filter(mid.above.filter(whole))
      let high: SIMD2<Double> = treble.filter(whole)
      power += SIMD4((whole * whole).sum(), (low * low).sum(), (middle * middle).sum(), (high * high).sum())
      peaks = (max(peaks.whole, abs(whole.x), abs(whole.y)), max(peaks.low, abs(low.x), abs(low.y)))
      mono[index] = Float(whole.x * 0.55 + whole.y * 0.45)
    }
    for index in meters.indices {
      meters[index].power.push(Float(power[index]) / Float(2 * Audio.blockLength))
      meters[index].gain.follow(meters[index].loudness)
    }
    return (Float(peaks.whole), Float(peaks.low))
  }
}
